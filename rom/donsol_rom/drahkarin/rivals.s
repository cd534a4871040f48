; Who sits where. A computer's name and face go with its level and its seat.

.include "nes.inc"
.include "rules.inc"
.include "table.inc"
.include "text.inc"

.zeropage
seat: .res 1

.code

; Such as "GRUB LEVEL 1". In: X = a seat. Clobbers: A, X, Y
.proc seat_print
    jsr seat_print_name
    ldx seat
    lda seat_kinds,x
    print_from kinds
    rts
.endproc

; Four characters at the most. In: X = a seat. Clobbers: A, X, Y
.proc seat_print_name
    stx seat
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
    four_names " PERSON", " LEVEL 1", " LEVEL 2", " LEVEL 3"
