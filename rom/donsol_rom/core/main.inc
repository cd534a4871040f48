; The main loop and the current screen. See main.s.

.globalzp main_busy, main_draw, main_update, ready, screen

; Clobbers: A
.macro set_screen number, update, draw
    lda #number
    sta screen
    store_address update, main_update
    store_address draw, main_draw
.endmacro
