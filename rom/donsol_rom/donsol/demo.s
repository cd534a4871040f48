; What an idle title shows: the first rooms of one deal, played through moves.s. Nothing is saved,
; and the options are left alone: with no run in it, the game is the same on every difficulty.

.include "nes.inc"
.include "deal_code.inc"
.include "mood.inc"
.include "moves.inc"
.include "pad.inc"
.include "progress.inc"
.include "random.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"

DEMO_CODE = $D0000034
BEAT_FRAMES = 45                ; for which the picture rests between two presses
LAST_LOOK_FRAMES = 180

.bss
rest_left: .res 1

.code

.proc demo_enter
    deal_fixed DEMO_CODE
    lda #BEAT_FRAMES
    sta rest_left
    set_screen Screen::DEMO, update, room_draw
    jsr mood_play
    jsr room_load
    jmp room_text_open
.endproc

.proc update
    lda pad_held
    jsr random_stir
    lda pad_pressed
    bne interrupt
    lda ready
    beq done
    dec rest_left
    beq next_press
done:
    rts
.endproc

; Start begins a game, as on the title, but never in place of one that is under way.
.proc interrupt
    cmp #PAD_START
    bne leave
    jsr progress_is_under_way
    bcs leave
    jmp title_play
.endproc

.proc leave
    jmp title_enter
.endproc

.proc next_press
    jsr moves_game_is_over      ; with other rules, it may be
    beq leave
    ldx xp
    cpx #PICK_COUNT
    beq leave
    ldy #PAD_RIGHT
    lda picks,x
    cmp cursor
    bne press
    ldy #PAD_A
press:
    sty pad_pressed
    jsr moves_press
    lda #BEAT_FRAMES
    ldx xp
    cpx #PICK_COUNT
    bne rest
    lda #LAST_LOOK_FRAMES
rest:
    sta rest_left
    rts
.endproc

.rodata
; The slots, room by room. They show each kind of blow, and end as a Donsol arrives.
picks: .byte 1, 0, 2, 3,  0, 1, 3, 2,  1, 0, 3, 2,  3, 0, 1, 2,  1, 0, 3, 2
PICK_COUNT = * - picks
