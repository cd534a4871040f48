; The turns: the controls for a person, and the pace of the computers.

.include "nes.inc"
.include "bounds.inc"
.include "pad.inc"
.include "page.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"
.include "sprites.inc"
.include "table.inc"

.import next_frame

THINKING_FRAMES = 60
FAST_THINKING_FRAMES = 6
FLASH_FRAMES = 18
FAST_FLASH_FRAMES = 2
CURSOR_LINES = 2                ; of table_page

.zeropage
action:      .res 1
cursor:      .res 1             ; a card that the person holds, or 0 if there is none
refusal:     .res 1             ; the Event of a move that was just refused, or 0
last_event:  .res 1
last_seat:   .res 1
last_card:   .res 1             ; 0 if the move had none
last_points: .res 2
fast:        .res 1
waited:      .res 1             ; frames since the picture settled
step:        .res 1

.code

; In: deal_code and the set-up.
.proc play_enter
    lda #Screen::PLAYING
    sta screen
    play_effect EFFECT_START
    jsr pile_new
shuffle:
    jsr next_frame
    jsr pile_shuffle_some
    bne shuffle
    jsr next_frame
    jsr rules_deal
    ldx #NO_EVENT
    stx last_event
    inx
    stx last_seat
    stx last_card
    stx last_points
    stx last_points+1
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
    jsr table_load
    open_page table_page
    rts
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
    lda flash_frames,x
    always bne, compute
hurried:
    lda #FAST_FLASH_FRAMES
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
    lda action
    sta move_action
    lda cursor
    sta move_card
    ldx fast
    lda flash_frames,x
    jmp move
choose_action:
    clc
    adc action
    and #Action::COUNT - 1
    sta action
    jmp selection_changed
.endproc

; Coming from Draw or Skip, the first press only turns to the card. The action becomes the best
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
    jsr table_place_cursor
.endproc
.assert * = selection_changed, error, "choose_card falls through"

.proc selection_changed
    lda #0
    sta refusal
    play_effect EFFECT_MOVE
    lda #CURSOR_LINES
    jmp page_redraw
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

; In: A = the frames of the flash, move_action, move_card.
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
    lda #CURSOR_LINES
    jmp page_redraw

made:
    stx last_event
    lda step
    sta last_seat
    lda points
    sta last_points
    lda points+1
    sta last_points+1
    lda #0
    sta refusal
    sta waited
    cpx #Event::SKIPPED
    beq note_card
    lda move_card
note_card:
    sta last_card
    cpx #Event::DREW_DEATH
    bne go_on
    set_screen Screen::OVER, last_look, table_draw
    lda #TUNE_DEATH
    jsr theme_end_with
go_on:
    jsr begin_turn
    jsr sprites_clear
    lda #PAGE_WHOLE
    jsr page_redraw
    pla
    jmp table_flash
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
    cmp #THINKING_FRAMES + FLASH_FRAMES
    beq leave
    rts
leave:
    jmp death_enter
.endproc

.rodata
thinking_frames: .byte THINKING_FRAMES, FAST_THINKING_FRAMES
flash_frames:    .byte FLASH_FRAMES, FAST_FLASH_FRAMES
event_effects:
    .byte EFFECT_DRAW, EFFECT_PLAY, EFFECT_ICE, EFFECT_SKIP, EFFECT_DOOM
    .res Event::COUNT - Event::REFUSED_FULL, EFFECT_REFUSE
