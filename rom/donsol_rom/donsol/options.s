; The options, the entry of a code, and the question before erasing.

.include "nes.inc"
.include "art.inc"
.include "fields.inc"
.include "flows.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound_test.inc"

CODE_ROW = 19
HELP_ROW = 20
text_needs "OPTIONS", "REDEAL", 2
text_needs "OPTIONS", "MUSIC", 2
text_needs "OPTIONS", "HELP", 6

.segment "MORECODE"             ; the fixed bank is left to the music

.proc options_enter
    load_page_screen
    open_flow update_options, Screen::OPTIONS, options, title_play, back
    rts
.endproc

.proc update_options
    if_pressed PAD_SELECT, sounds
    jsr pad_step_down
    beq work_menu
    lda #PAGE_WHOLE             ; the help follows the pointers
    jsr page_redraw
work_menu:
    jmp flow_menu
sounds:
    open_sound_test Screen::SOUND_TEST, title_enter
    rts
.endproc

.proc type_code
    load_page_screen
    open_code_entry Screen::CODE_ENTRY, code_page, CODE_ROW, title_play, back
    rts
.endproc

.proc ask_to_erase
    load_page_screen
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
    jmp title_return
.endproc

.proc switch_redeal
    lda free_redeal
    eor #1
    sta free_redeal
    jmp progress_note_options
.endproc

.proc print_redeal
    lda free_redeal
    jmp say_from_options_redeal
.endproc

; Clobbers: A, X, Y
.proc options_print_music
    lda music_off
    jmp say_from_options_music
.endproc

; In: A = the row.
.proc print_help
    .assert TEXT_OPTIONS_LINES = 2, error, "the carry chooses the line"
    cmp #HELP_ROW + 2
    lda page_item
    rol
    jmp say_from_options_help
.endproc

.rodata
options:
    button  7, say_options_code, type_code
    choice  9, print_redeal, switch_redeal
    choice 11, options_print_music, progress_switch_music
    button 13, say_options_erase, ask_to_erase
    button 15, say_options_credits, credits_enter
    button 17, say_options_back, back
    line HELP_ROW, print_help
    line HELP_ROW + 2, print_help
    line    4, say_options_heading
    line   25, say_options_hint
    end_page

erase_page:
    button 19, say_erase_keep, back
    button 21, say_erase_erase, erase
    line    8, say_erase_heading
    line   12, say_erase_what
    line   14, say_erase_warning
    end_page

code_page:
    line CODE_ROW, code_print
    line  6, say_code_heading
    line 11, say_code_digit
    line 13, say_code_place
    line 23, say_code_play
    line 25, say_code_cancel
    end_page
