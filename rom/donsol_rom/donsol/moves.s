; Turns presses into steps of the cursor and into moves, and notes what a move did for the files
; that show it. It saves nothing, so the demonstration and the tutorial play through it too.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "hero.inc"
.include "mood.inc"
.include "moves.inc"
.include "pad.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "sound.inc"

HEAVY_BLOW = 8                  ; in HP

.zeropage
cursor:         .res 1

.bss
move_outcome:   .res 1
move_news:      .res 1
move_card:      .res 1          ; that was picked
move_slot:      .res 1          ; where it lay
move_change:    .res 1          ; the HP gained or lost
move_hp_before: .res 1
move_dealt:     .res 1          ; not 0 if a new room followed
move_refusal:   .res 1          ; the Event of a run that was just refused, or 0
deck_before:    .res 1
depth_before:   .res 1
step:           .res 1
hp_after:       .res 1

.code

; For a game that was just dealt or loaded. Clobbers: A, X, Y
.proc moves_begin
    jsr select_first_card
.endproc
.assert * = moves_forget, error, "moves_begin falls through"

; Clobbers: A
.proc moves_forget
    lda #0
    sta move_outcome
    sta move_news
    sta move_change
    sta move_dealt
    rts
.endproc

; Acts on A, B, Left and Right in pad_pressed. Out: carry set if a move was made.
; Clobbers: A, X, Y
.proc moves_press
    lda #0
    sta move_refusal
    if_pressed PAD_A, pick
    if_pressed PAD_B, run
    jsr pad_step_across
    beq redraw_lines
    jsr step_cursor
    set_stale STALE_SPRITES
    play_effect EFFECT_MOVE
.endproc
.assert * = redraw_lines, error, "moves_press falls through"

; Out: carry clear.
.proc redraw_lines
    lda #CURSOR_LINES
    jsr page_redraw
    clc
    rts
.endproc

.proc refuse
    play_effect EFFECT_REFUSE
    always bne, redraw_lines
.endproc

.proc run
    jsr rules_may_run
    cmp #Event::RAN
    beq allowed
    sta move_refusal
    always bne, refuse
allowed:
    ldx #0
    ldy #Outcome::RAN
    jsr note_before
    jsr rules_run
    inc room_rests              ; a shuffle takes most of a frame
    jsr cards_sweep
    jmp enter_room
.endproc

.proc pick
    ldx cursor
    ldy room,x
    bmi refuse                  ; only a script can empty the slot under the cursor
    stx move_slot
    sty move_card
    jsr moves_foresee
    jsr note_before
    ldx cursor
    jsr rules_pick
    lda hp
    beq report                  ; the killer stays, and the cursor on it
    jsr cards_picked
    lda deck_count
    cmp deck_before
    bne enter_room
    lda #1
    jsr step_cursor
    jmp report
.endproc

.proc enter_room
    inc move_dealt
    jsr select_first_card
.endproc
.assert * = report, error, "enter_room falls through"

; Out: carry set.
.proc report
    jsr find_news
    sta move_news
    jsr choose_effect
    sta sound_effect
    jsr mood_play
    jsr motion_start
    lda #STATE_LINES
    jsr page_redraw
    sec
    rts
.endproc

; In: X = the HP that the move will change, Y = its Outcome. Clobbers: A
.proc note_before
    stx move_change
    sty move_outcome
    lda #0
    sta move_dealt
    lda hp
    sta move_hp_before
    lda deck_count
    sta deck_before
    jsr mood_depth
    sta depth_before
    rts
.endproc

; Out: A = the News. Clobbers: X
.proc find_news
    lda move_dealt
    beq no_arrival
    jsr mood_has_donsol
    lda #News::DONSOL
    bcs done
no_arrival:
    lda move_hp_before
    cmp #LOW_HP + 1
    bcc no_new_danger
    jsr mood_is_in_danger
    lda #News::DANGER
    bcs done
no_new_danger:
    jsr mood_depth
    eor depth_before
    .assert News::NONE = 0, error, "it is what equal depths leave in A"
    beq done
    lda #News::DEEPER
done:
    rts
.endproc

; Out: A = the move's sound. Clobbers: X, Y
.proc choose_effect
    lda #EFFECT_START
    ldx xp
    cpx #CARD_COUNT
    beq done
    ldx move_outcome
    lda effects - 1,x
    ldy move_change
    cpy #HEAVY_BLOW
    bcc done
    cpx #Outcome::HIT
    beq heavy
    cpx #Outcome::PIERCED
    bne done
heavy:
    lda #EFFECT_CRUSH
done:
    rts
.endproc

; Clobbers: A, X, Y
.proc select_first_card
    lda #ROOM_SIZE - 1
    sta cursor
    lda #1
.endproc
.assert * = step_cursor, error, "select_first_card falls through"

; Goes round to the next card. With no other card, four steps end where they began.
; In: A = 1 or -1. Clobbers: A, X, Y
.proc step_cursor
    sta step
    ldx cursor
    ldy #ROOM_SIZE
next_slot:
    txa
    clc
    adc step
    and #ROOM_SIZE - 1
    tax
    lda room,x
    bpl found
    dey
    bne next_slot
found:
    stx cursor
    rts
.endproc

; Asks the rules, and takes it back.
; In: Y = a card. Out: Y = the Outcome, X = the HP gained or lost. Clobbers: A
.proc moves_foresee
    .repeat ::HERO_SIZE, byte
        lda hp + byte
        pha
    .endrepeat
    jsr hero_face
    lda hp
    sta hp_after
    .repeat ::HERO_SIZE, byte
        pla
        sta hp + HERO_SIZE - 1 - byte
    .endrepeat
    sec
    sbc hp_after
    bcs lost
    eor #$FF
    adc #1
lost:
    tax
    beq unchanged
    lda outcomes_with_change - Event::HEALED,y
    tay
    rts
unchanged:
    lda outcomes_without - Event::HEALED,y
    tay
    rts
.endproc

; Out: Z set if it is won or lost. Clobbers: A
.proc moves_game_is_over
    lda hp
    beq done
    lda xp
    cmp #CARD_COUNT
done:
    rts
.endproc

.rodata
.macro outcome_bytes a0, a1, a2, a3, a4, a5, a6, a7
    .ifnblank a0
        .byte Outcome::a0
        outcome_bytes a1, a2, a3, a4, a5, a6, a7
    .endif
.endmacro
; By Event:       HEALED      WASTED  EQUIPPED  HIT  BLOCKED  BROKE  RAN  DIED
outcomes_with_change:
    outcome_bytes HEALED,     WASTED, EQUIPPED, HIT, PIERCED, BROKE, RAN, DIED
outcomes_without:
    outcome_bytes NOT_NEEDED, WASTED, EQUIPPED, HIT, HELD,    BROKE, RAN, DIED

; By Outcome, from RAN on.
effects:
    .byte EFFECT_RUN, EFFECT_WASTE, EFFECT_WASTE, EFFECT_EQUIP, EFFECT_BLOCK
    .byte EFFECT_HEAL, EFFECT_HIT, EFFECT_PIERCE, EFFECT_BREAK, EFFECT_SLAIN
.assert * - effects = Outcome::COUNT - 1, error, "one for each outcome"
