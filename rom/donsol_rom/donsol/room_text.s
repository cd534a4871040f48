; The room's lines: what the selected card will do, what the last move did, what the shield still
; stops, and the hints.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "hero.inc"
.include "mood.inc"
.include "moves.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "text.inc"

.import card_print_name

SHIELD_ROW = 5
NAME_ROW = 20
PREVIEW_ROW = 22
REPORT_ROW = 24
HINTS_ROW = 26
SETUP_ROW = 27
WEAKEST_MONSTER = 2
REPLACES = Outcome::COUNT       ; the preview of a shield in place of another

.zeropage
phrase: .res 2

.bss
number: .res 1
place:  .res 1                  ; in the phrase

; Adds the phrase that A selects from a table made with `string`. Clobbers: A, X, Y
.macro say_from table
    asl
    tay
    lda table,y
    ldx table+1,y
    jsr say
.endmacro

.segment "MORECODE"             ; the fixed bank is left to the music

; Clobbers: A, X, Y
.proc room_text_open
    lda #0
    sta move_refusal
    open_page room_page
    rts
.endproc

; Adds a phrase to the line. The font has no small letters, so these stand for what changes:
;   c  the name of the card that was picked    n  `number`
;   d  the name of the depth                   s  the shield's value
; In: A, X = the phrase. Clobbers: A, X, Y
.proc say
    sta phrase
    stx phrase+1
    ldy #0
next_character:
    lda (phrase),y
    beq done
    iny
    cmp #' '
    bcc change_ink
    cmp #'a'
    bcs fill_in
    jsr text_add_character
    jmp next_character
change_ink:
    sta text_ink
    always bcc, next_character
fill_in:
    sty place
    jsr say_what_changes
    ldy place
    always bne, next_character
done:
    rts
.endproc

; In: A = one of the small letters.
.proc say_what_changes
    cmp #'d'
    bcc card
    beq depth
    cmp #'s'
    lda number
    bcc print_number
    lda shield
print_number:
    jmp text_add_number
card:
    lda move_card
    jmp card_print_name
depth:
    jsr mood_depth
    print_from depths
    rts
.endproc

.proc print_card
    ldx cursor
    ldy room,x
    bmi empty
    lda card_values,y
    sta number
    tya
    pha
    jsr card_print_name
    pla
    ldx #0
    cmp #FIRST_SHIELD
    bcc kind_found
    inx
    cmp #FIRST_MONSTER
    bcc kind_found
    inx
kind_found:
    txa
    say_from kinds
empty:
    rts
.endproc

.proc print_preview
    jsr moves_game_is_over
    beq over
    lda move_refusal
    bne refused
    ldx cursor
    ldy room,x
    bmi done
    jsr moves_foresee
    stx number
    tya
    cmp #Outcome::EQUIPPED
    bne explain
    ldx shield
    beq explain
    lda #REPLACES
explain:
    say_from previews - 2 * Outcome::WASTED
done:
    rts
refused:
    ink GOLD
    lda move_refusal
    say_from refusals - 2 * Event::REFUSED_RAN_LAST
    rts
over:
    lda hp
    beq ending
    lda #1
ending:
    say_from endings
    rts
.endproc

.proc print_report
    ink REPORT
    lda move_change
    sta number
    lda move_outcome
    ldx move_news
    bne with_news
    say_from reports
    rts
with_news:
    say_from short_reports - 2 * Outcome::RAN
    print {" - ", INK_GOLD}
    lda move_news
    say_from news - 2 * News::DEEPER
    rts
.endproc

.proc print_shield
    ink SMALL
    lda shield
    beq done
    lda shield_wear
    sta number
    beq explain
    cmp #WEAKEST_MONSTER + 1
    lda #1
    adc #0
explain:
    say_from shield_states
done:
    rts
.endproc

.proc print_hints
    lda screen
    cmp #Screen::DEMO
    beq demonstration
    jsr moves_game_is_over
    beq over
    ink HINT
    jsr rules_may_run
    ldx #0
    cmp #Event::RAN
    bne run_found
    jsr rules_run_is_free
    ldx #1
    bcc run_found
    inx
run_found:
    txa
    print_from run_states
    lda potion_sick
    print_from sick_states
    rts
demonstration:
    print "DEMO - PRESS ANY BUTTON"
    rts
over:
    print "PRESS START"
    rts
.endproc

.proc print_setup
    lda screen
    cmp #Screen::DEMO
    beq done
    ink HINT
    jmp setup_print
done:
    rts
.endproc

.rodata
room_page:
    line NAME_ROW, print_card
    line PREVIEW_ROW, print_preview
    line REPORT_ROW, print_report
    line SHIELD_ROW, print_shield
    line HINTS_ROW, print_hints
    line SETUP_ROW, print_setup
    line 21, ""                 ; the list of unseen cards takes these too
    line 23, ""
    end_page

kinds:
    string " - POTION n"
    string " - SHIELD n"
    string " - MONSTER n"

; By Outcome from WASTED on, and then one more.
previews:
    string {INK_GOLD, "WASTED: POTION SICK"}
    string {INK_GOLD, "WASTED: FULL HEALTH"}
    string {INK_BLUE, "TAKE UP THE SHIELD"}
    string {INK_BLUE, "SHIELD HOLDS, NO HARM"}
    string {INK_GREEN, "HEAL n"}
    string {INK_RED, "LOSE n"}
    string {"SHIELD HOLDS, ", INK_RED, "LOSE n"}
    string {INK_RED, "SHIELD BREAKS, LOSE n"}
    string {INK_RED, "FATAL!"}
.assert * - previews = 2 * (REPLACES - Outcome::WASTED), error, "one for each outcome"
    string {INK_BLUE, "REPLACES YOUR s"}

; By Event.
refusals:
    string "YOU RAN FROM THE LAST ROOM"
    string "A MONSTER BLOCKS THE WAY"
    string "NO RUNNING ON EXPERT"

endings:
    string {INK_RED, "YOU HAVE FALLEN"}
    string {INK_GOLD, "THE DUNGEON IS CLEARED"}

; By Outcome.
reports:
    string "YOU ARE IN d"
    string "YOU RAN TO ANOTHER ROOM"
    string "c WAS WASTED"
    string "c WAS WASTED"
    string "c GUARDS YOU"
    string "YOU BLOCKED c"
    string "c HEALED n"
    string "c HIT YOU FOR n"
    string "YOU BLOCKED s AND LOST n"
    string {INK_GOLD, "SHIELD BROKE!", INK_REPORT, " YOU LOST n"}
    string "STRUCK DOWN BY c"
.assert * - reports = 2 * Outcome::COUNT, error, "one for each outcome"

; By Outcome from RAN on. A death brings no news.
short_reports:
    string "YOU RAN"
    string "WASTED"
    string "WASTED"
    string "SHIELD s"
    string "BLOCKED"
    string "HEALED n"
    string "LOST n"
    string "LOST n"
    string "LOST n"
.assert * - short_reports = 2 * (Outcome::DIED - Outcome::RAN), error, "one for each outcome"

; By News.
news:
    string "INTO d"
    string "DEATH IS NEAR!"
    string "A DONSOL RISES!"

depths:
    string "THE CELLARS"
    string "THE CAVES"
    string "THE CRYPT"
    string "THE ABYSS"

shield_states:
    string "STOPS ANY MONSTER"
    string "STOPS NO MORE MONSTERS"
    string "STOPS MONSTERS BELOW n"

run_states:
    string "CANNOT RUN     "
    string "B:RUN          "
    string "B:REDEAL       "
sick_states:
    string " SELECT:DECK"
    string {INK_PLAIN, " POTION SICK"}
