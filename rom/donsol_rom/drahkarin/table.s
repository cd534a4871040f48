; The table as a whole. A move changes the state at once, and the picture follows over a few frames.

.include "nes.inc"
.include "art.inc"
.include "display.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"

.code

; Clobbers: A, X, Y
.proc table_load
    load_screen art_table
    jsr motion_stop
    jsr cards_redraw_all
    jsr figures_open
    lda #PORTRAIT_COLUMN
    jsr portrait_open
.endproc
.assert * = table_show_move, error, "table_load falls through"

; All but the cards, which change when the move's motion reaches them. Clobbers: A, X, Y
.proc table_show_move
    lda #ALL_FIELDS
    sta pile_is_stale
    jsr words_redraw
    lda seats
    sta counts_left
.endproc
.assert * = table_show_selection, error, "table_show_move falls through"

; The portrait is of the card under the cursor, or else of the move that matters most.
; Clobbers: A, X, Y
.proc table_show_selection
    lda #SELECTION_FIELDS
    sta figures_are_stale
    jsr words_redraw
    jsr news_headline
    lda log_cards,x
    ldx action
    .assert Action::PLAY = 1 && Action::ICE = 2, error, "they are a range"
    dex
    cpx #2
    bcs store
    lda cursor
    .assert PORTRAIT_BACK = 0, error, "it stands for no card"
store:
    sta portrait_wanted
    rts
.endproc

; What is most urgent comes first, as each takes what is left of the queue.
.proc table_draw
    jsr figures_draw
    jsr motion_draw
    jsr cards_draw
    jsr words_draw
    jsr counts_draw
    jsr pile_picture_draw
    jmp portrait_draw
.endproc

; In: A = a card. Out: A = the left of its column, in pixels of the screen.
.proc table_stack_x
    .repeat 4
        asl
    .endrepeat
    adc #(GRID_COLUMN - 2) * 8 - TABLE_SCROLL
    rts
.endproc

; In: X = a seat. Out: A = the top of its row, in pixels. Clobbers: Y
.proc table_seat_y
    lda seat_tops,x
    ldy seats
    cpy #2
    bne done
    lda seat_tops_for_two,x
done:
    rts
.endproc

; In: X = a seat. Out: A = the top of its front cards, in pixels. Clobbers: Y
.proc table_stack_y
    jsr table_seat_y
    cpy #2
    bne done
    clc
    adc #16                     ; a second copy shows behind
done:
    rts
.endproc

.macro tops pitch
    .repeat ::MOST_SEATS, seat
        .byte GRID_ROW * 8 + pitch * seat
    .endrepeat
.endmacro

.rodata
seat_tops:         tops 32
seat_tops_for_two: tops 48
