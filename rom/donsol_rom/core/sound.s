; The sound driver, which the NMI runs. The game asks for a sound by storing its number in
; sound_tune or sound_effect: one store, so an interrupt never sees half a request.
;
; A tune has tracks for both pulses and the triangle. An effect has tracks for the noise and for
; the second pulse, which it borrows. A track is notes of three bytes (pitch, length, envelope),
; then END or LOOP. An envelope is a volume register's value for each frame, then HOLD.

.include "nes.inc"
.include "bounds.inc"
.include "sound.inc"

END = $FE
LOOP = $FF
HOLD = 0                        ; music_envelopes begins with one
NO_REQUEST = 0
ALL_CHANNELS = %1111
SWEEP_OFF = $08                 ; with 0, the sweep unit would mute the low notes

; Offsets into the arrays below.
TUNE_PULSE1   = 0
TUNE_PULSE2   = 2
TUNE_TRIANGLE = 4
EFFECT_PULSE2 = 6
EFFECT_NOISE  = 8
VOICES_END    = 10

.zeropage
sound_tune:   .res 1
sound_effect: .res 1
sound_region: .res 1
tempo:        .res 2            ; steps a minute
clock:        .res 2            ; loses the tempo in each frame; a step is due when it runs out
pointer:      .res 2
track:        .res VOICES_END   ; the address of the next note
track_start:  .res VOICES_END
progress:     .res VOICES_END
wait     = progress             ; steps or frames until the next note; 0 once the track has ended
envelope = progress + 1

.code

; In: X = the Region. Clobbers: A
.proc sound_init
    stx sound_region
    lda #ALL_CHANNELS
    sta APUSTATUS
    lda #SWEEP_OFF
    sta PULSE1+1
    sta PULSE2+1
    rts
.endproc

; Clobbers: A, X, Y
.proc sound_tick
    lda sound_tune
    beq tune_started
    jsr start_tune
tune_started:
    lda sound_effect
    beq effect_started
    jsr start_effect
effect_started:

    .repeat 2, number
        lda wait + EFFECT_PULSE2 + 2 * number
        beq :+
        ldx #EFFECT_PULSE2 + 2 * number
        jsr advance
    :
    .endrepeat

    sec
    lda clock
    sbc tempo
    sta clock
    lda clock+1
    sbc tempo+1
    sta clock+1
    bcs shape
    jsr step_tune

.macro shape_volume voice, register
    ldx envelope + voice
    lda music_envelopes,x
    beq :+
    inc envelope + voice
    sta register
:
.endmacro
shape:
    shape_volume TUNE_PULSE1, PULSE1
    shape_volume TUNE_PULSE2, PULSE2
    shape_volume TUNE_TRIANGLE, TRIANGLE
    shape_volume EFFECT_PULSE2, PULSE2
    shape_volume EFFECT_NOISE, NOISE
    rts
.endproc

; In: A = the tune, from 1.
.proc start_tune
    asl
    asl
    asl
    tay
    ldx #TUNE_PULSE1
next_voice:
    at_most 3
    lda music_tunes-8,y
    sta track,x
    sta track_start,x
    lda music_tunes-7,y
    sta track+1,x
    sta track_start+1,x
    lda #1
    sta wait,x
    iny
    iny
    inx
    inx
    cpx #EFFECT_PULSE2
    bne next_voice
    lda music_tunes-8,y
    sta tempo
    lda music_tunes-7,y
    sta tempo+1
    lda #NO_REQUEST
    sta sound_tune
    sta clock
    sta clock+1
    rts
.endproc

; In: A = the effect, from 1.
.proc start_effect
    asl
    asl
    tay
    .repeat 4, byte
        lda music_effects-4+byte,y
        sta track+EFFECT_PULSE2+byte
    .endrepeat
    lda #1
    sta wait + EFFECT_PULSE2
    sta wait + EFFECT_NOISE
    lda #NO_REQUEST
    sta sound_effect
    sta envelope + TUNE_PULSE2
    rts
.endproc

; Winding the clock by the frames in a minute keeps the tempo the same at 50 and 60 Hz.
; In: carry clear.
.proc step_tune
    ldx sound_region
    lda clock
    adc frames_a_minute_low,x
    sta clock
    lda clock+1
    adc frames_a_minute_high,x
    sta clock+1
    ldx #TUNE_TRIANGLE
next_voice:
    at_most 3
    lda wait,x
    beq ended
    jsr advance
ended:
    dex
    dex
    bpl next_voice
    rts
.endproc

; In: X = a voice that is playing. Clobbers: A, Y
.proc advance
    dec wait,x
    bne done
    lda (track,x)
    cmp #END
    beq done
    bcc note
    lda track_start,x
    sta track,x
    lda track_start+1,x
    sta track+1,x
note:
    lda track,x
    sta pointer
    clc
    adc #3
    sta track,x
    lda track+1,x
    sta pointer+1
    adc #0
    sta track+1,x
    ldy #1
    lda (pointer),y
    sta wait,x

    cpx #TUNE_PULSE2
    bne strike
    lda wait + EFFECT_PULSE2
    beq strike
done:
    rts
.endproc

; In: X = a voice, `pointer` = its note. Clobbers: A, Y
.proc strike
    ldy #2
    lda (pointer),y
    sta envelope,x
    ldy #0
    lda (pointer),y
    cpx #EFFECT_NOISE
    beq noise
    ldy sound_region
    adc first_pitch,y           ; the carry is clear
    tay
    lda music_periods_high,y
    pha
    lda music_periods_low,y
    ldy channels,x
    sta PULSE1+2,y
    pla
    sta PULSE1+3,y
    rts
noise:
    sta NOISE+2
    sta NOISE+3                 ; any value starts it
    rts
.endproc

.segment "MUSIC"
channels:             .word 0, PULSE2 - PULSE1, TRIANGLE - PULSE1, PULSE2 - PULSE1
; For each Region. A Dendy has PAL's frames, and nearly NTSC's CPU clock.
frames_a_minute_low:  .lobytes 3606, 3000, 3000
frames_a_minute_high: .hibytes 3606, 3000, 3000
first_pitch:          .byte 0, MUSIC_PITCHES, 0
