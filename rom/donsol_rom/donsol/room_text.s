; The room's lines: what the selected card will do, what the last move did, what would break the
; shield, and the hints.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "fields.inc"
.include "hero.inc"
.include "moves.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"

text_needs "ROOM", "CARDS", 3
text_needs "ROOM", "PREVIEWS", Outcome::COUNT - Outcome::WASTED
text_needs "ROOM", "REFUSALS", Event::COUNT - Event::REFUSED_RAN_LAST
text_needs "ROOM", "REPORTS", Outcome::COUNT

.segment "MORECODE"             ; the fixed bank is left to the music

; Clobbers: A, X, Y
.proc room_text_open
    lda #0
    sta move_refusal
    open_page room_page
    rts
.endproc

; Clobbers: A, X, Y
.proc room_print_card
    ldx cursor
    ldy room,x
    bmi empty
    sty said_card
    lda #0
    cpy #FIRST_SHIELD
    adc #0
    cpy #FIRST_MONSTER
    adc #0
    jmp say_from_room_cards
empty:
    rts
.endproc

; Clobbers: A, X, Y
.proc room_print_preview
    jsr moves_game_is_over
    beq over
    lda move_refusal
    bne refused
    ldx cursor
    ldy room,x
    bmi done
    sty said_card
    jsr moves_foresee
    stx said_change
    tya
    cmp #Outcome::EQUIPPED
    bne explain
    ldx shield
    beq explain
    jmp say_room_replaces
explain:
    sec
    sbc #Outcome::WASTED
    jmp say_from_room_previews
done:
    rts
refused:
    sec
    sbc #Event::REFUSED_RAN_LAST
    jmp say_from_room_refusals
over:
    lda hp
    beq died
    jmp say_room_won
died:
    jmp say_room_died
.endproc

; News gives way to the reason why a move hurt or did nothing.
.proc print_report
    lda move_card
    sta said_card
    lda move_change
    sta said_change
    lda move_outcome
    cmp #Outcome::RAN
    beq harmless
    cmp #Outcome::EQUIPPED
    bcc explain
    cmp #Outcome::HIT
    bcs explain
harmless:
    ldx move_news
    cpx #News::DEEPER
    beq deeper
    cpx #News::DONSOL
    beq donsol
explain:
    jmp say_from_room_reports
deeper:
    jmp say_room_deeper
donsol:
    jmp say_room_donsol
.endproc

; Clobbers: A, X, Y
.proc room_print_shield
    lda shield
    beq done
    lda shield_wear
    bne worn
    jmp say_room_new_shield
worn:
    jmp say_room_worn_shield
done:
    rts
.endproc

.proc print_hints
    lda screen
    cmp #Screen::DEMO
    beq demonstration
    jsr moves_game_is_over
    beq over
    jmp say_room_hints
demonstration:
    jmp say_room_demo
over:
    jmp say_room_over
.endproc

.rodata
room_page:
    line NAME_ROW, room_print_card
    line PREVIEW_ROW, room_print_preview
    line REPORT_ROW, print_report
    line SHIELD_ROW, room_print_shield
    line HINTS_ROW, print_hints
    end_page
