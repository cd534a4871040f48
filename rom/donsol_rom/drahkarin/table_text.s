; The table's words: the seats and their scores, the last move, and what each move would score.

.include "nes.inc"
.include "bounds.inc"
.include "deal_code.inc"
.include "page.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"
.include "text.inc"

.export score_print

.zeropage
heading_seat: .res 1

.code

; Such as "P2 LEVEL 1". In: X = a seat. Clobbers: A, X, Y
.proc seat_print
    lda seat_kinds,x
    pha
    jsr print_name
    pla
    print_from kinds
    rts
.endproc

; In: X = a seat.
.proc print_name
    txa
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

.repeat MOST_SEATS, seat
    .proc .ident(.sprintf("print_heading%d", seat))
        ldx #seat
        always bpl, print_heading
    .endproc
.endrepeat

; In: X = a seat.
.proc print_heading
    cpx seats
    bcs done
    stx heading_seat
    lda #' '
    cpx turn
    bne mark
    lda #'>'
mark:
    jsr text_add_character
    ldx heading_seat
    jsr seat_print
    lda #19
    jsr text_pad
    print "SCORE "
    ldx heading_seat
    jsr score_print
    lda text_width
    jmp text_pad
done:
    rts
.endproc

.proc print_pile
    print " PILE "
    lda pile_count
    jsr text_add_number
    lda #21
    jsr text_pad
    jmp code_print
.endproc

.proc print_news
    lda refusal
    beq not_refused
    print_from refusals - 2 * Event::REFUSED_FULL
    rts
not_refused:
    ldx last_seat
    jsr print_name
    ldx last_event
    inx
    txa
    print_from verbs
    lda last_card
    print_from card_names
    lda last_points
    sta text_word
    ldx last_points+1
    stx text_word+1
    ora text_word+1
    beq done
    print " +"
    jmp text_add_word
done:
    rts
.endproc

.proc print_choices
    lda screen
    cmp #Screen::PLAYING
    bne done
    ldx turn
    lda seat_kinds,x
    beq person
    lda fast
    print_from hurry_hints
done:
    rts

person:
    lda cursor
    sta move_card
    lda #Action::DRAW
    sta move_action
next_action:
    lda #' '
    ldx move_action
    cpx action
    bne mark
    lda #'>'
mark:
    jsr text_add_character
    lda move_action
    print_from actions
    jsr rules_judge
    lda points
    sta text_word
    ldx points+1
    stx text_word+1
    ora text_word+1
    beq next_field
    jsr text_add_word
next_field:
    ldx move_action
    lda field_ends,x
    jsr text_pad
    inc move_action
    lda move_action
    cmp #Action::COUNT
    bne next_action
    lda #'^'
    jmp text_add_character
.endproc

.rodata
; The first two follow the cursor.
table_page:
    line 26, print_choices
    line 24, print_news
    .repeat MOST_SEATS, seat
        line 4 + 5 * seat, .ident(.sprintf("print_heading%d", seat))
    .endrepeat
    line 2, print_pile
    end_page

field_ends: .byte 6, 15, 23, 29
actions:
    string "DRAW"
    string "PLAY "
    string "ICE "
    string "SKIP"
hurry_hints:
    string "B:HURRY   SELECT:FAST"
    string "B:HURRY   SELECT:SLOW"
names:
    string "P1 "
    string "P2 "
    string "P3 "
    string "P4 "
kinds:
    string "PERSON"
    string "LEVEL 1"
    string "LEVEL 2"
; For NO_EVENT, and then by Event.
verbs:
    string "BEGINS"
    string "DRAWS "
    string "PLAYS "
    string "ICES "
    string "SKIPS"
    string "DRAWS "
refusals:
    string "YOUR SLOT IS FULL"
    string "YOU HOLD NO CARD"
    string "NO OTHER COPY ON THE BOARD"
    string "ICING TAKES THREE OF A KIND"
    string "ALL HAVE SKIPPED: NOW MOVE"
card_names:
    string ""
    string "BLUE EGG"
    string "GREEN EGG"
    string "RED EGG"
    string "BLUE DRAGON"
    string "GREEN DRAGON"
    string "CYAN DRAGON"
    string "RED DRAGON"
    string "PURPLE DRAGON"
    string "YELLOW DRAGON"
    string "WHITE DRAGON"
    string "BLACK DRAGON"
    string "DEATH"
