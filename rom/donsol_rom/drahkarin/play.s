; The turns: the controls for a person, and the pace of the computers.

.include "nes.inc"
.include "bounds.inc"
.include "guide.inc"
.include "main.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"
.include "table.inc"

THINKING_FRAMES = 60
FAST_THINKING_FRAMES = 6
LAST_LOOK_FRAMES = 78

.zeropage
action:  .res 1
cursor:  .res 1                 ; a card that the person holds, or 0 if there is none
refusal: .res 1                 ; the Event of a move that was just refused, or 0
fast:    .res 1
waited:  .res 1                 ; frames since the picture settled
step:    .res 1

.bss
log_seats:        .res LOG_SIZE
log_events:       .res LOG_SIZE
log_cards:        .res LOG_SIZE ; 0 if the move had none
log_details_low:  .res LOG_SIZE
log_details_high: .res LOG_SIZE

.code

; Takes several frames. In: deal_code and the set-up. Clobbers: A, X, Y
.proc play_deal
    lda #Screen::PLAYING
    sta screen
    jsr pile_new
shuffle:
    jsr next_frame
    jsr pile_shuffle_some
    bne shuffle
    jsr next_frame
    jsr rules_deal
    ldx #LOG_SIZE - 1
clear_log:
    lda #NO_EVENT
    sta log_events,x
    lda #0
    sta log_seats,x
    sta log_cards,x
    sta log_details_low,x
    sta log_details_high,x
    dex
    bpl clear_log
    rts
.endproc

; For a game that has been dealt, or loaded.
.proc play_enter
    jsr begin_turn
.endproc
.assert * = play_resume, error, "play_enter falls through"

.proc play_resume
    set_screen Screen::PLAYING, update, table_draw
    lda #0
    sta refusal
    sta waited
    lda #TUNE_TABLE
    jsr theme_play
    jmp table_load
.endproc

.proc update
    if_pressed PAD_START, pause
    if_pressed PAD_SELECT, switch_pace
    ldx turn
    lda seat_kinds,x
    beq person
    if_pressed PAD_B, hurried
    lda ready
    beq done
    inc waited
    ldx fast
    lda waited
    cmp thinking_frames,x
    bcc done
    lda paces,x
    always bne, compute
hurried:
    lda #Pace::FAST
compute:
    pha
    jsr computer_choose
    pla
    jmp move
pause:
    jmp pause_enter
switch_pace:
    lda fast
    eor #1
    sta fast
    jmp selection_changed
done:
    rts
.endproc

.proc person
    if_pressed PAD_A, confirm
    jsr pad_step_down
    bne choose_action
    jsr pad_step_across
    bne choose_card
    rts
confirm:
    jsr guide_allows
    bne not_now
    jsr guide_note_move
    lda action
    sta move_action
    lda cursor
    sta move_card
    ldx fast
    lda paces,x
    jmp move
not_now:
    play_effect EFFECT_REFUSE
    rts
choose_action:
    clc
    adc action
    and #Action::COUNT - 1
    sta action
    jmp selection_changed
.endproc

; Coming from Draw or Skip, the first press brings the cursor out. The action becomes the best
; that it allows. In: A = 1 or -1.
.proc choose_card
    ldx action
    dex
    cpx #2                      ; PLAY or ICE
    bcs suggest
    jsr step_cursor
suggest:
    lda cursor
    sta move_card
    lda #Action::ICE
    sta move_action
    sta action
    jsr rules_judge
    bcc suggested
    dec action
suggested:
.endproc
.assert * = selection_changed, error, "choose_card falls through"

.proc selection_changed
    lda #0
    sta refusal
    play_effect EFFECT_MOVE
    jmp table_show_selection
.endproc

; Goes round to the next card that the seat holds. In: A = 1 or -1.
.proc step_cursor
    sta step
    lda #0
    jsr rules_own_index
    lda held,x
    beq store
    lda cursor
next:
    clc
    adc step
    and #SEAT_BYTES - 1
    beq next
    tay
    jsr rules_own_index
    tya
    ldy held,x
    beq next
store:
    sta cursor
    rts
.endproc

; In: A = the Pace of its motion, move_action, move_card.
.proc move
    pha
    ldx turn
    stx step
    jsr rules_move
    tax
    lda event_effects,x
    sta sound_effect
    cpx #Event::REFUSED_FULL
    bcc made
    stx refusal
    pla
    jmp table_show_selection

made:
    jsr log_move
    lda #0
    sta refusal
    sta waited
    cpx #Event::DREW_DEATH
    bne go_on
    set_screen Screen::OVER, last_look, table_draw
    lda #TUNE_DEATH
    jsr theme_end_with
go_on:
    jsr progress_note_move
    jsr begin_turn
    jsr table_show_move
    pla
    jmp motion_begin
.endproc

; In: X = its Event, step = its seat. Clobbers: A, Y
.proc log_move
    ldy #5 * LOG_SIZE - 1
    .assert log_details_high = log_seats + 4 * LOG_SIZE, error, "the five lists move as one"
age:
    lda log_seats-1,y
    sta log_seats,y
    dey
    bne age
    stx log_events
    lda step
    sta log_seats
    lda points
    sta log_details_low
    lda points+1
    sta log_details_high
    tya
    cpx #Event::SKIPPED
    beq note_card
    lda move_card
note_card:
    sta log_cards
    cpx #Event::PLAYED
    bne done
    ldy #MOST_SEATS
find_victim:                    ; a rival, or else the seat itself
    dey
    bmi own_copy
    cpy step
    beq find_victim
    lda lost,y
    beq find_victim
    always bne, note_victim
own_copy:
    ldy step
note_victim:
    sty log_details_low
done:
    rts
.endproc

; Selects Draw, and the seat's highest card.
.proc begin_turn
    lda #0
    sta action
    sta cursor
    lda #<-1
    jmp step_cursor
.endproc

.proc last_look
    if_pressed PAD_B | PAD_START, leave
    inc waited
    lda waited
    cmp #LAST_LOOK_FRAMES
    beq leave
    rts
leave:
    jmp death_enter
.endproc

.rodata
thinking_frames: .byte THINKING_FRAMES, FAST_THINKING_FRAMES
paces:           .byte Pace::SLOW, Pace::FAST
event_effects:
    .byte EFFECT_DRAW, EFFECT_PLAY, EFFECT_ICE, EFFECT_SKIP, EFFECT_DOOM
    .res Event::COUNT - Event::REFUSED_FULL, EFFECT_REFUSE
