; The options and the entry of a code, which take the place of the title's menu.

.include "nes.inc"
.include "deal_code.inc"
.include "pad.inc"
.include "page.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"
.include "text.inc"

.import random_stir

CODE_ROW = 19

.code

.proc options_enter
    set_screen Screen::OPTIONS, update_options, page_draw
    open_page options
    rts
.endproc

.proc update_options
    lda pad_held
    jsr random_stir
    jsr page_update
    bcc done
    if_pressed PAD_START, start
    if_pressed PAD_B, back
done:
    rts
.endproc

.proc type_code
    set_screen Screen::CODE_ENTRY, update_code, page_draw
    open_page code_page
    lda #CODE_ROW
    jmp code_entry_open
.endproc

.proc update_code
    if_pressed PAD_START, start
    if_pressed PAD_A, back
    if_pressed PAD_B, cancel
    jmp code_entry_update
cancel:
    jsr code_forget
.endproc
.assert * = back, error, "update_code falls through"

.proc back
    play_effect EFFECT_CHOOSE
    jmp title_show_menu
.endproc

.proc start
    jmp title_start_game
.endproc

.proc switch_redeal
    lda free_redeal
    eor #1
    sta free_redeal
    rts
.endproc

.proc print_redeal
    lda free_redeal
    print_from redeal_states
    rts
.endproc

.rodata
options:
    button 17, "TYPE A CODE", type_code
    choice 19, print_redeal, switch_redeal
    choice 21, theme_print_switch, theme_switch
    button 23, "BACK", title_show_menu
    line   15, ""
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
