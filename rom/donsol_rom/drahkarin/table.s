; The table as a whole. A move changes the state at once, and the picture follows over a few frames.

.include "nes.inc"
.include "art.inc"
.include "display.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"

.zeropage
seats_above: .res 1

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

; All but the cards, which change when the move's motion reaches them. Clobbers: A, X
.proc table_show_move
    lda #ALL_FIELDS
    sta pile_is_stale
    jsr words_redraw
.endproc
.assert * = table_show_selection, error, "table_show_move falls through"

; The portrait is of the card under the cursor, or else of the last move's. Clobbers: A, X
.proc table_show_selection
    lda #SELECTION_FIELDS
    sta figures_are_stale
    jsr words_redraw
    lda log_cards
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
    jsr pile_picture_draw
    jmp portrait_draw
.endproc

; In: X = a seat. Out: A = the top of its stacks, in pixels. Clobbers: Y
.proc table_stack_y
    ldy seats
    lda #GRID_ROW * 8
    stx seats_above
    clc
add_seat:
    dec seats_above
    bmi done
    adc seat_pitches - 2,y
    jmp add_seat
done:
    rts
.endproc

.rodata
seat_pitches: .byte 64, 48, 32  ; with two, three and four seats
