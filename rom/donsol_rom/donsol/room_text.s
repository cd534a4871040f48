; The lines under the cards: what the selected card will do, and whether the player may run.

.include "nes.inc"
.include "deck.inc"
.include "hero.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "text.inc"

.export room_page
.exportzp room_refusal
.import card_print_name

NAME_ROW = 20
PREVIEW_ROW = 22
STATUS_ROW = 24
SETUP_ROW = 26

.zeropage
room_refusal: .res 1            ; the Event of a run that was just refused, or 0
change:       .res 1

.code

.proc print_card
    ldx cursor
    lda room,x
    bmi empty
    pha
    jsr card_print_name
    pla
    pha
    ldx #0
    cmp #FIRST_SHIELD
    bcc kind_found
    inx
    cmp #FIRST_MONSTER
    bcc kind_found
    inx
kind_found:
    txa
    print_from kinds
    pla
    tax
    lda card_values,x
    jmp text_add_number
empty:
    rts
.endproc

.proc print_preview
    lda screen
    cmp #Screen::PLAYING
    beq playing
    print_from endings - 2 * Screen::LOST
    rts
playing:
    lda room_refusal
    bne explain
    ldx cursor
    ldy room,x
    bmi done
    jsr try_card
    tya
    ldx change
    bne explain_with_change
    cmp #Event::HEALED
    bne explain
    lda #Event::NONE
explain:
    print_from outcomes
done:
    rts

explain_with_change:
    cmp #Event::DIED
    beq explain
    print_from changes - 2 * Event::HEALED
    lda change
    jmp text_add_number
.endproc

; Asks the rules, and takes it back. In: Y = a card. Out: Y = the Event, `change` = the HP gained
; or lost, or for a new shield the value of the old.
.proc try_card
    .repeat ::HERO_SIZE, byte
        lda hp + byte
        pha
    .endrepeat
    jsr hero_face
    lda hp
    sta change
    .repeat ::HERO_SIZE, byte
        pla
        sta hp + HERO_SIZE - 1 - byte
    .endrepeat
    sec
    sbc change
    bcs lost
    eor #$FF
    adc #1
lost:
    cpy #Event::EQUIPPED
    bne store
    lda shield
store:
    sta change
    rts
.endproc

.proc print_status
    lda screen
    cmp #Screen::PLAYING
    beq playing
    print "PRESS START"
    rts
playing:
    jsr rules_may_run
    ldx #0
    cmp #Event::RAN
    bne status_found
    jsr rules_run_is_free
    ldx #1
    bcc status_found
    inx
status_found:
    txa
    print_from run_states
    lda potion_sick
    print_from sick_states
    rts
.endproc

.rodata
room_page:
    line NAME_ROW, print_card
    line PREVIEW_ROW, print_preview
    line STATUS_ROW, print_status
    line SETUP_ROW, setup_print
    line 21, ""                 ; the list of unseen cards takes these too
    line 23, ""
    end_page

kinds:
    string " - POTION "
    string " - SHIELD "
    string " - MONSTER "

; By Event, for a `change` of 0.
outcomes:
    string "WASTED: FULL HEALTH"
    string ""
    string "WASTED: POTION SICK"
    string "TAKE UP THE SHIELD"
    string ""
    string "SHIELD HOLDS, NO HARM"
    string ""
    string ""
    string "FATAL!"
    string ""
    string ""
    string "YOU RAN FROM THE LAST ROOM"
    string "A MONSTER BLOCKS THE WAY"
    string "NO RUNNING ON EXPERT"
.assert * - outcomes = 2 * Event::COUNT, error, "one for each event"

; By Event from HEALED on, followed by the `change`.
changes:
    string "HEAL "
    string ""
    string "REPLACES YOUR "
    string "LOSE "
    string "SHIELD HOLDS, LOSE "
    string "SHIELD BREAKS, LOSE "

endings:
    string "YOU HAVE FALLEN"
    string "THE DUNGEON IS CLEARED"

run_states:
    string "CANNOT RUN     "
    string "B:RUN          "
    string "B:REDEAL       "
sick_states:
    string " SELECT:DECK"
    string " POTION SICK"
