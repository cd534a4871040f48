; The questions before a game under way is replaced, and before an unreadable save is erased.
; The safe answer is selected, and B gives it too.

.include "nes.inc"
.include "art.inc"
.include "flows.inc"
.include "progress.inc"
.include "screens.inc"

.code

; In: the new game's set-up and code.
.proc replace_enter
    open_menu Screen::REPLACE, replace_page, title_enter, title_enter
    play_effect EFFECT_CHOOSE
    load_page_screen
    rts
.endproc

.proc replace
    jsr code_choose
    jmp progress_begin_game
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

.rodata
replace_page:
    button 19, "KEEP THE OLD GAME", title_enter
    button 21, "START A NEW GAME", replace
    line    8, "A GAME IS UNDER WAY."
    line   12, "A NEW ONE WOULD END IT."
    end_page

unreadable_page:
    unreadable_save_page title_enter, erase_unreadable
