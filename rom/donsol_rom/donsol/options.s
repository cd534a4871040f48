; The options, the entry of a code and the question before erasing, in place of the title's menu.

.include "nes.inc"
.include "flows.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound_test.inc"

CODE_ROW = 19

.code

.proc options_enter
    open_flow update_options, Screen::OPTIONS, options, title_start_game, back
    rts
.endproc

.proc update_options
    if_pressed PAD_SELECT, sounds
    jmp flow_menu
sounds:
    open_sound_test Screen::SOUND_TEST, title_enter
    rts
.endproc

.proc type_code
    open_code_entry Screen::CODE_ENTRY, code_page, CODE_ROW, title_start_game, back
    rts
.endproc

.proc ask_to_erase
    open_menu Screen::ERASE, erase_page, back, back
    rts
.endproc

.proc erase
    jsr progress_erase
    jsr progress_restore_options
    jsr code_forget
.endproc
.assert * = back, error, "erase falls through"

.proc back
    play_effect EFFECT_CHOOSE
    jmp title_show_menu
.endproc

.proc switch_redeal
    lda free_redeal
    eor #1
    sta free_redeal
    jmp progress_note_options
.endproc

.proc print_redeal
    lda free_redeal
    print_from redeal_states
    rts
.endproc

.rodata
options:
    button 15, "TYPE A CODE", type_code
    choice 17, print_redeal, switch_redeal
    choice 19, theme_print_switch, progress_switch_music
    button 21, "ERASE SAVE", ask_to_erase
    button 23, "BACK", back
    line   25, "SELECT: SOUNDS"
    end_page

erase_page:
    button 21, "NO, KEEP", back
    button 23, "YES, ERASE", erase
    line   15, "ERASE GAME"
    line   17, "AND RECORDS"
    line   19, ""
    line   25, ""
    end_page

code_page:
    line CODE_ROW, code_print
    line 15, "DEAL CODE"
    line 17, ""
    line 21, ""
    line 23, "START: PLAY"
    line 25, "B: CANCEL"
    end_page

redeal_states:
    string "REDEAL OFF"
    string "REDEAL ON"
