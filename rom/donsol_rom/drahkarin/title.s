; The title screen.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "display.inc"
.include "pad.inc"
.include "page.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"
.include "text.inc"

.export game_init
.import random_stir

.code

; One person against the computer.
.proc game_init
    lda #2
    sta seats
    sta decks
    lda #Kind::LEVEL_1
    .repeat ::MOST_SEATS - 1, seat
        sta seat_kinds + 1 + seat
    .endrepeat
.endproc
.assert * = title_enter, error, "game_init falls through"

; The set-up stays as it was, and a typed code is forgotten.
.proc title_enter
    set_screen Screen::TITLE, update, page_draw
    jsr code_forget
    lda #TUNE_TITLE
    jsr theme_play
    load_screen art_title
    text_area 9, 14
    open_page menu
    rts
.endproc

.proc update
    lda pad_held
    jsr random_stir
    jmp page_update
.endproc

.proc title_start_game
    jsr code_choose
    jmp play_enter
.endproc

.rodata
menu:
    button 20, "PLAY", title_start_game
    button 22, "SET-UP", setup_enter
    button 24, "HOW TO PLAY", how_to_enter
    button 26, "CREDITS", credits_enter
    end_page
