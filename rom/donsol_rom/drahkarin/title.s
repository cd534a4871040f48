; The title screen.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "display.inc"
.include "ladder.inc"
.include "pad.inc"
.include "page.inc"
.include "progress.inc"
.include "random.inc"
.include "save.inc"
.include "screens.inc"
.include "sound.inc"
.include "text.inc"

.code

; The set-up is the saved one, and a typed code is forgotten.
.proc title_enter
    set_screen Screen::TITLE, update, page_draw
    jsr progress_leave_game
    lda #TUNE_TITLE
    jsr theme_play
    load_screen art_title
    text_area 9, 14
    jsr progress_is_under_way
    bcs under_way
    open_page play_menu
    rts
under_way:
    open_page continue_menu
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
    lda save_read_only
    beq done
    print " UNSAVED"
done:
    rts
.endproc

; A new cartridge offers its first game.
.proc print_learn
    jsr progress_is_fresh
    beq fresh
    print "HOW TO PLAY"
    rts
fresh:
    print {STAR, " FIRST GAME ", STAR}
    rts
.endproc

.proc print_ladder
    print "LADDER "
    lda rungs_won
    jsr text_add_number
    print {"/", '0' + RUNGS}
    rts
.endproc

; Every new game that could replace one under way comes through here.
.proc title_start_game
    jsr progress_is_under_way
    bcc begin
    jmp replace_enter
begin:
    jsr code_choose
    jmp progress_begin_game
.endproc

.rodata
.macro end_menu
    button 21, print_ladder, ladder_enter
    button 23, print_learn, learn_enter
    button 25, "RECORDS", records_enter
    button 27, "CREDITS", credits_enter
    end_page
.endmacro

play_menu:
    button 17, print_play, title_start_game
    button 19, "SET-UP", setup_enter
    end_menu

continue_menu:
    button 17, "CONTINUE", progress_continue
    button 19, "NEW GAME", setup_enter
    end_menu
