; The controls during a game.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "pad.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"

.import room_page, unseen_open
.importzp room_refusal

LAST_LOOK_FRAMES = 150

.zeropage
cursor:       .res 1
unseen_shown: .res 1
frames_left:  .res 1

.code

; In: deal_code and the options.
.proc play_enter
    lda #0
    sta cursor
    jsr rules_start
    play_effect EFFECT_START
.endproc
.assert * = play_resume, error, "play_enter falls through"

.proc play_resume
    set_screen Screen::PLAYING, update, room_draw
    lda #TUNE_DUNGEON
    jsr theme_play
    jsr room_load
.endproc
.assert * = show_room_text, error, "play_resume falls through"

.proc show_room_text
    lda #0
    sta unseen_shown
    sta room_refusal
    open_page room_page
    rts
.endproc

.proc update
    lda pad_pressed
    beq done
    lda #0
    sta room_refusal
    lda unseen_shown
    beq act
    jsr show_room_text          ; any button closes the list, and all but Select also act
    if_pressed PAD_SELECT, done
act:
    if_pressed PAD_A, pick
    if_pressed PAD_B, run
    if_pressed PAD_START, pause
    if_pressed PAD_SELECT, show_unseen
    jsr pad_step_across
    beq redraw
    clc
    adc cursor
    and #ROOM_SIZE - 1
    sta cursor
    set_stale STALE_SPRITES
    play_effect EFFECT_MOVE
redraw:
    lda #CURSOR_LINES
    jmp page_redraw
pause:
    jmp pause_enter
show_unseen:
    inc unseen_shown
    play_effect EFFECT_CHOOSE
    jmp unseen_open
done:
    rts
.endproc

.proc run
    jsr rules_run
    cmp #Event::RAN
    beq ran
    sta room_refusal
    always bne, report
ran:
    inc room_rests              ; a shuffle takes most of a frame
    jsr cards_sweep
    lda #Event::RAN
.endproc
.assert * = report, error, "run falls through"

; In: A = the Event of a move.
.proc report
    tax
    lda event_effects - 1,x
    sta sound_effect
    lda #STATE_LINES
    jmp page_redraw
.endproc

.proc pick
    ldx cursor
    jsr rules_pick
    cmp #Event::REFUSED_EMPTY
    beq report
    pha
    jsr report
    jsr best_note
    pla
    cmp #Event::DIED
    beq died
    pha
    jsr cards_picked
    pla
    cmp #Event::WON
    beq won
    jmp effect_start

died:
    lda #Event::HIT
    jsr effect_start
    ldx #Screen::LOST
    ldy #TUNE_DEATH
    always bne, end_game
won:
    lda #Event::HEALED
    jsr effect_start
    ldx #Screen::WON
    ldy #TUNE_VICTORY
end_game:
    stx screen
    tya
    jsr theme_end_with
    store_address last_look, main_update
.endproc
.assert * = keep_looking, error, "pick falls through"

.proc keep_looking
    lda #LAST_LOOK_FRAMES
    sta frames_left
    rts
.endproc

; The room stays for a moment. A and B only prolong it, so that one pick too many skips nothing.
.proc last_look
    if_pressed PAD_A | PAD_B, keep_looking
    if_pressed PAD_START | PAD_SELECT, leave
    dec frames_left
    beq leave
    rts
leave:
    jmp ending_enter
.endproc

.rodata
; By Event, from HEALED on.
event_effects:
    .byte EFFECT_HEAL, EFFECT_WASTE, EFFECT_EQUIP, EFFECT_HIT, EFFECT_BLOCK, EFFECT_BREAK
    .byte EFFECT_RUN, EFFECT_SLAIN, EFFECT_START
    .byte EFFECT_REFUSE, EFFECT_REFUSE, EFFECT_REFUSE, EFFECT_REFUSE
.assert * - event_effects = Event::COUNT - 1, error, "one for each event"
