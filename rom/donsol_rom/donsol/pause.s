; The pause screen with the rules, and the credits, which share its picture.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "flows.inc"
.include "progress.inc"
.include "screens.inc"

RULES_PAGES = 5
RULES_LINES = 6

.zeropage
rules_page: .res 1

.code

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
    print "RULES "
    ldx rules_page
    inx
    txa
    jsr text_add_number
    print {"/", '0' + RULES_PAGES}
    rts
.endproc

.repeat RULES_LINES, number
    .proc .ident(.sprintf("print_rule%d", number))
        lda #number
        always bpl, print_rule
    .endproc
.endrepeat

; In: A = a line of the page of rules.
.proc print_rule
    ldx rules_page
    clc
    adc first_rules,x
    print_from rules
    rts
.endproc

.rodata
pause:
    button 20, "RESUME", play_resume
    choice 22, print_rules_number, turn_rules
    choice 24, theme_print_switch, progress_switch_music
    button 26, "QUIT TO TITLE", quit
    line    4, "- PAUSED -"
    .repeat RULES_LINES, number
        line 7 + 2 * number, .ident(.sprintf("print_rule%d", number))
    .endrepeat
    end_page

first_rules: .byte 0, RULES_LINES, 2 * RULES_LINES, 3 * RULES_LINES, 4 * RULES_LINES
rules:
    string "LIVE THROUGH 54 CARDS."
    string "# POTIONS HEAL YOU."
    string "$ SHIELDS SOFTEN HITS."
    string "%& MONSTERS HURT: J 11,"
    string "Q 13, K 15, A 17, AND"
    string "A DONSOL 21."

    string "# HEALS UP TO 21 HP."
    string "J TO A ARE WORTH 11."
    string "A POTION MAKES YOU SICK:"
    string "THE NEXT IS WASTED, UNLESS"
    string "YOU FIRST PICK A SHIELD"
    string "OR A MONSTER."

    string "$ TAKES ITS VALUE OFF A"
    string "HIT. J TO A ARE WORTH 11."
    string "ONCE USED, IT STOPS ONLY"
    string "MONSTERS WEAKER THAN THE"
    string "LAST. ANY OTHER BREAKS IT"
    string "AND HITS IN FULL."

    string "B RUNS TO ANOTHER ROOM."
    string "NORMAL: NOT TWICE IN A ROW"
    string "EASY: AGAIN IF NO MONSTER"
    string "HARD: ONLY IF NO MONSTER"
    string "EXPERT: NEVER"
    string "REDEAL: FREE UNTIL A PICK"

    string "YOUR SCORE IS YOUR XP."
    string "A WIN ADDS 3 FOR EACH HP"
    string "THAT YOU HAVE LEFT, AND A"
    string "BONUS OF 120, LESS ALL THE"
    string "HP THAT YOU LOST ON THE"
    string "WAY, HEALED OR NOT."
.assert * - rules = 2 * RULES_PAGES * RULES_LINES, error, "each page has all its lines"

credits:
    line  5, "* DONSOL *"
    line  8, "A CARD GAME BY"
    line 10, "JOHN ETERNAL"
    line 13, "EARLIER VIDEO GAMES BY"
    line 15, "HUNDRED RABBITS"
    line 19, "THIS INDEPENDENT VERSION"
    line 21, "HAS ITS OWN CODE, ART AND"
    line 23, "MUSIC, UNDER THE MIT"
    line 25, "LICENCE"
    end_page
