; The questions before a game under way is replaced, and before an unreadable save is erased.
; The safe answer is selected, and B gives it too.

.include "nes.inc"
.include "art.inc"
.include "fields.inc"
.include "flows.inc"
.include "progress.inc"
.include "screens.inc"
.include "setup.inc"

EXPLANATION_ROW = 5

.segment "MORECODE"             ; the fixed bank is left to the music

; In: the new game's options and code.
.proc replace_enter
    open_menu Screen::REPLACE, replace_page, title_enter, title_enter
    play_effect EFFECT_CHOOSE
    load_page_screen
    rts
.endproc

.proc replace
    jsr dungeon_choose_code
    jmp progress_begin_game
.endproc

.proc print_cost
    lda saved_xp
    beq done
    jmp say_replace_cost
done:
    rts
.endproc

.proc unreadable_enter
    open_menu Screen::UNREADABLE, unreadable_page, title_enter, title_enter
    load_page_screen
    rts
.endproc

.proc erase_unreadable
    jsr progress_erase_unreadable
    jmp title_enter
.endproc

; In: A = the row.
.proc print_explanation
    sec
    sbc #EXPLANATION_ROW
    lsr
    jmp say_from_unreadable_page
.endproc

.rodata
replace_page:
    button 19, say_replace_keep, title_enter
    button 21, say_replace_replace, replace
    line    8, say_replace_heading
    line   12, say_replace_warning
    line   14, print_cost
    end_page

unreadable_page:
    button 21, say_unreadable_keep, title_enter
    button 23, say_unreadable_erase, erase_unreadable
    .repeat TEXT_UNREADABLE_LINES, number
        line EXPLANATION_ROW + 2 * number, print_explanation
    .endrepeat
    end_page
