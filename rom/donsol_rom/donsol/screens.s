; Hands each frame to the current screen.

.include "screens.inc"

.export game_draw, game_init, game_update
.import code_entry_update, ending_update, play_update, room_draw
.import title_draw, title_enter, title_update

.zeropage
screen: .res 1

.code

game_init = title_enter

.proc game_update
    lda screen
    bpl dispatch                ; always
.endproc

.proc game_draw
    lda screen
    clc
    adc #Screen::COUNT
.endproc
.assert * = dispatch, error, "game_draw falls through"

; In: A = an index into the routines. RTS goes to the byte after the address that it pulls.
.proc dispatch
    asl
    tax
    lda routines+1,x
    pha
    lda routines,x
    pha
    rts
.endproc

.rodata
routines:
    .addr title_update-1, play_update-1, ending_update-1, ending_update-1, code_entry_update-1
    .addr title_draw-1, room_draw-1, room_draw-1, room_draw-1, title_draw-1
.assert * - routines = 4 * Screen::COUNT, error, "each screen updates and draws"
