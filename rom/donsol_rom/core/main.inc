; The main loop and the current screen. See main.s.

.if .not .definedmacro(set_screen)

.globalzp main_busy, main_chore, main_draw, main_has_chore, main_update, ready, screen

; Has the routine called at the start of the next frame, in place of a press. Clobbers: A
.macro book_chore routine
    store_address routine, main_chore
    sta main_has_chore          ; no routine is in the zero page
.endmacro

; Clobbers: A
.macro set_screen number, update, draw
    lda #number
    sta screen
    store_address update, main_update
    store_address draw, main_draw
.endmacro

.endif
