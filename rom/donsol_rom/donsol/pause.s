; The pause screen with the rules, and the credits, which share its picture.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "fields.inc"
.include "flows.inc"
.include "progress.inc"
.include "screens.inc"
.include "setup.inc"

RULES_PAGES = TEXT_PAUSE_RULES_COUNT
RULES_ROW = 7
CREDITS_ROW = 5

.zeropage
rules_page: .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

.proc pause_enter
    open_pause Screen::PAUSE, pause, play_resume
    rts
.endproc

.proc credits_enter
    open_credits Screen::CREDITS, credits, title_enter
    rts
.endproc

.proc quit
    jsr progress_set_aside
    jmp title_enter
.endproc

.proc turn_rules
    clc
    adc rules_page
    bpl not_before
    lda #RULES_PAGES - 1
not_before:
    cmp #RULES_PAGES
    bcc store
    lda #0
store:
    sta rules_page
    rts
.endproc

.proc print_rules_number
    ldx rules_page
    inx
    stx said_number
    lda #RULES_PAGES
    sta said_total
    jmp say_pause_page
.endproc

; In: A = the row.
.proc print_rule
    sec
    sbc #RULES_ROW
    lsr
    .repeat ::TEXT_PAUSE_LINES
        adc rules_page
    .endrepeat
    jmp say_from_pause_rules
.endproc

; In: A = the row.
.proc print_credit
    sec
    sbc #CREDITS_ROW
    lsr
    jmp say_from_credits_page
.endproc

.rodata
pause:
    button 20, say_pause_resume, play_resume
    choice 22, print_rules_number, turn_rules
    choice 24, options_print_music, progress_switch_music
    button 26, say_pause_quit, quit
    line    4, setup_print
    .repeat TEXT_PAUSE_LINES, number
        line RULES_ROW + 2 * number, print_rule
    .endrepeat
    end_page

credits:
    .repeat TEXT_CREDITS_LINES, number
        line CREDITS_ROW + 2 * number, print_credit
    .endrepeat
    end_page
