; The title screen.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "display.inc"
.include "pad.inc"
.include "page.inc"
.include "progress.inc"
.include "screens.inc"
.include "sound.inc"
.include "text.inc"

.import random_stir

.code

; The set-up is the saved one, and a typed code is forgotten.
.proc title_enter
    set_screen Screen::TITLE, update, page_draw
    jsr progress_restore_setup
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
    jsr page_update
    bcc done
    jsr progress_is_under_way
    bcc done
    if_pressed PAD_B, continue
done:
    rts
continue:
    play_effect EFFECT_CHOOSE
    jmp progress_continue
.endproc

.proc print_play
    print "PLAY"
    jsr progress_is_under_way
    bcc done
    print "  B:RESUME"
done:
    rts
.endproc

.proc title_start_game
    jsr code_choose
    jmp progress_begin_game
.endproc

.rodata
menu:
    button 19, print_play, title_start_game
    button 21, "SET-UP", setup_enter
    button 23, "HOW TO PLAY", how_to_enter
    button 25, "RECORDS", records_enter
    button 27, "CREDITS", credits_enter
    end_page
