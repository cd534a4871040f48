; Who sits where. A computer's name and face go with its level and its seat.

.include "nes.inc"
.include "rules.inc"
.include "table.inc"
.include "text.inc"

.zeropage
seat: .res 1

.code

; Such as "GRUB: GOBLIN *". In: X = a seat. Clobbers: A, X, Y
.proc seat_print
    jsr seat_print_name
    print ": "
    ldx seat
.endproc
.assert * = seat_print_kind, error, "seat_print falls through"

; With a star for each level. In: X = a seat. Clobbers: A, X, Y
.proc seat_print_kind
    lda seat_kinds,x
    print_from kinds
    rts
.endproc

; In: X = a seat. Out: Z set if it is the only person's. Clobbers: A, Y
.proc seat_is_you
    stx seat
    lda seat_kinds,x
    bne done
    ldy seats
next_seat:
    dey
    bmi alone
    cpy seat
    beq next_seat
    lda seat_kinds,y
    bne next_seat
    lda #1
done:
    rts
alone:
    lda #0
    rts
.endproc

; Four characters at the most. In: X = a seat. Clobbers: A, X, Y
.proc seat_print_name
    jsr seat_is_you
    bne named
    print "YOU"
    rts
named:
    lda seat_kinds,x
    asl
    asl
    .assert MOST_SEATS = 4, error, "this multiplies by four"
    ora seat
    print_from names
    rts
.endproc

; In: X = a seat. Clobbers: A, X, Y
.proc score_print
    lda scores_low,x
    sta text_word
    lda scores_high,x
    sta text_word+1
    jmp text_add_word
.endproc

.macro four_names first, second, third, fourth
    string first
    string second
    string third
    string fourth
.endmacro

.rodata
names:
    four_names "P1", "P2", "P3", "P4"
    four_names "NOG", "GRUB", "SNIK", "MUD"
    four_names "GARM", "BRAK", "REX", "ASH"
    four_names "ORM", "YSA", "VEIL", "RIME"
kinds:
    string "PERSON"
    string {"GOBLIN ", STAR}
    string {"IMP ", STAR, STAR}
    string {"FROST MAGE ", STAR, STAR, STAR}
