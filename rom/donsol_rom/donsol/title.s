; The title screen and its menu.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "display.inc"
.include "pad.inc"
.include "page.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"
.include "sprites.inc"
.include "text.inc"

.export game_init
.import random_stir

DUNGEON_ITEM = 1
BRAZIER_FLAME = 1
BRAZIER_X = 24
BRAZIER_Y = 128

.code

game_init = title_enter

; The options stay as they were, and a typed code is forgotten.
.proc title_enter
    jsr code_forget
    lda #TUNE_TITLE
    jsr theme_play
    load_screen art_title
    ldy #BRAZIER_FLAME
    add_sprite art_flames, BRAZIER_X, BRAZIER_Y
    ldy #BRAZIER_FLAME
    add_sprite art_flames, 256 - 16 - BRAZIER_X
    jsr sprites_keep
    text_area 9, 14
.endproc
.assert * = title_show_menu, error, "title_enter falls through"

.proc title_show_menu
    set_screen Screen::TITLE, update, page_draw
    open_page menu
    rts
.endproc

.proc update
    lda pad_held
    jsr random_stir
    lda page_item
    cmp #DUNGEON_ITEM
    bne act
    jsr pad_repeat
act:
    jsr page_update
    bcc done
    if_pressed PAD_START, title_start_game
done:
    rts
.endproc

.proc title_start_game
    jsr dungeon_choose_code
    jmp play_enter
.endproc

.proc change_difficulty
    clc
    adc difficulty
    and #Difficulty::COUNT - 1
    sta difficulty
    rts
.endproc

.proc print_dungeon
    jsr code_is_given
    bne given
    lda dungeon
    bne proven
    print "RANDOM DEAL"
    rts
given:
    jmp code_print
proven:
    print "DUNGEON "
    lda dungeon
    jmp text_add_number
.endproc

.rodata
menu:
    choice 15, difficulty_print, change_difficulty
    choice 17, print_dungeon, dungeon_step
    button 19, "OPTIONS", options_enter
    button 21, "HOW TO PLAY", how_to_enter
    button 23, "CREDITS", credits_enter
    line   25, best_print
    end_page
