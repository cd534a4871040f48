; The sound driver, which the NMI runs. The game asks for a sound by storing its number in
; sound_tune or sound_effect: one store, so an interrupt never sees half a request.
;
; Six voices read notes: a tune has one for each channel, and an effect borrows the second pulse
; and the noise. A voice that strikes a note hands it to its channel, which shapes it in each frame.
;
; A pattern is notes of three bytes (pitch, length, sound), then END. An effect's track is one
; pattern. A tune's is a chain of links, each the address of a pattern and then of the next link, so
; a loop is a link that leads back.
;
; The build works out vibratos, arpeggios and slides, and stores each as a sound: a Bend, then the
; volume register's value for each frame, then HOLD, and then any further Bends.
;
; The routines are macros, one copy for each voice, since that is what fits the `core` budget.

.include "nes.inc"
.include "bounds.inc"
.include "sound.inc"

END = $FF
HOLD = 0
NO_REQUEST = 0
ALL_CHANNELS = %1111
SWEEP_OFF = $08                 ; with 0, the sweep unit would mute the low notes
CHANNELS = 4

.struct Bend                    ; the pitch in one frame. Its last byte's offset stands for it.
    next      .byte             ; the next frame's Bend, or 0 if the pitch stays
    detune    .byte             ; signed, in steps of the period
    semitones .byte
.endstruct

; The voices. The first four are the channels too.
.enum Voice
    FIRST_PULSE
    SECOND_PULSE
    BASS
    DRUMS
    EFFECT_PULSE
    EFFECT_NOISE
    COUNT
.endenum

.zeropage
sound_tune:   .res 1
sound_effect: .res 1
sound_region: .res 1
first_pitch:  .res 1            ; of this region's periods
tempo:        .res 2            ; steps a minute
clock:        .res 2            ; loses the tempo in each frame; a step is due when it runs out
tracks:       .res 2 * Voice::COUNT     ; the address of the next note
waits:        .res Voice::COUNT ; steps or frames until then; 0 once an effect has ended
links:        .res 2 * CHANNELS
sounds:       .res 2 * CHANNELS
pitches:      .res CHANNELS
volumes:      .res CHANNELS     ; offsets into the sound, or 0 before the first note
bends:        .res CHANNELS
high_periods: .res CHANNELS     ; as last written; negative for a note that has yet to start

; Reads the note at the voice's track, and moves past it. If `borrower` is given and is playing,
; the note is lost. In: A = its pitch, Y = 0, carry clear. Clobbers: A, X, Y
.macro strike voice, channel, borrower
    .local lost, same_page
    .ifnblank borrower
        ldx waits + borrower
        bne lost
    .endif
    .if channel <> Voice::DRUMS
        adc first_pitch
    .endif
    sta pitches + channel
    ldy #2
    .assert Bend::semitones = 2, error, "Y is also the first Bend"
    sty bends + channel
    lda (tracks + 2 * voice),y
    tax
    lda music_sounds_low,x
    sta sounds + 2 * channel
    lda music_sounds_high,x
    sta sounds + 2 * channel + 1
    iny
    sty volumes + channel
    lda #$FF
    sta high_periods + channel
lost:
    ldy #1
    lda (tracks + 2 * voice),y
    sta waits + voice
    lda tracks + 2 * voice
    adc #3
    sta tracks + 2 * voice
    bcc same_page
    inc tracks + 2 * voice + 1
same_page:
.endmacro

.macro step_effect voice, channel
    .local done
    lda waits + voice
    beq done
    dec waits + voice
    bne done
    ldy #0
    lda (tracks + 2 * voice),y
    cmp #END
    beq done
    strike voice, channel
done:
.endmacro

.macro step_tune voice, borrower
    .local note, done
    dec waits + voice
    bne done
    ldy #0
    lda (tracks + 2 * voice),y
    bpl note
    lda (links + 2 * voice),y
    sta tracks + 2 * voice
    iny
    lda (links + 2 * voice),y
    sta tracks + 2 * voice + 1
    iny
    lda (links + 2 * voice),y
    tax
    iny
    lda (links + 2 * voice),y
    sta links + 2 * voice + 1
    stx links + 2 * voice
    ldy #0
    lda (tracks + 2 * voice),y
note:
    clc
    strike voice, voice, borrower
done:
.endmacro

.macro shape_volume channel, registers
    .local done
    ldy volumes + channel
    beq done
    lda (sounds + 2 * channel),y
    beq done
    inc volumes + channel
    sta registers
done:
.endmacro

; Writing the period's high byte restarts a pulse's wave, with a click. So that is done only when it
; has to be, and a detune stops at the ends of the low byte.
.macro shape_pitch channel, registers
    .local sharp, store, done
    ldy bends + channel
    beq done
    lda (sounds + 2 * channel),y
    clc
    adc pitches + channel
    tax
    dey
    clc
    lda (sounds + 2 * channel),y
    bmi sharp
    adc music_periods_low,x
    bcc store
    lda #$FF
    always bcs, store
sharp:
    adc music_periods_low,x
    bcs store
    lda #0
store:
    sta registers + 2
    dey
    lda (sounds + 2 * channel),y
    sta bends + channel
    lda music_periods_high,x
    cmp high_periods + channel
    beq done
    sta high_periods + channel
    sta registers + 3
done:
.endmacro

.code

; In: X = the Region. Clobbers: A
.proc sound_init
    stx sound_region
    lda first_pitches,x
    sta first_pitch
    lda #ALL_CHANNELS
    sta APUSTATUS
    lda #SWEEP_OFF
    sta PULSE1+1
    sta PULSE2+1
    rts
.endproc

; Clobbers: A, X, Y
.proc sound_tick
    lda sound_effect
    beq effects
    asl
    asl
    tay
    .repeat 4, byte
        lda music_effects-4+byte,y
        sta tracks + 2 * Voice::EFFECT_PULSE + byte
    .endrepeat
    ldx #1
    stx waits + Voice::EFFECT_PULSE
    stx waits + Voice::EFFECT_NOISE
    dex
    .assert NO_REQUEST = 0, error, "X is that now"
    stx sound_effect
effects:
    step_effect Voice::EFFECT_PULSE, Voice::SECOND_PULSE
    step_effect Voice::EFFECT_NOISE, Voice::DRUMS
.endproc
.assert * = start_tune, error, "sound_tick falls through"

.proc start_tune
    ldy sound_tune
    beq count_time
    .repeat 2 * ::CHANNELS, byte
        lda music_tunes - 1 + byte * MUSIC_TUNE_COUNT,y
        sta links + byte
    .endrepeat
    .repeat 2, byte
        lda music_tunes - 1 + (2 * ::CHANNELS + byte) * MUSIC_TUNE_COUNT,y
        sta tempo + byte
    .endrepeat
    lda #<end_of_pattern        ; so that each voice turns to its first link at once
    ldx #>end_of_pattern
    ldy #1
    .repeat ::CHANNELS, voice
        sta tracks + 2 * voice
        stx tracks + 2 * voice + 1
        sty waits + voice
    .endrepeat
    dey
    sty sound_tune
    sty clock
    sty clock+1
.endproc
.assert * = count_time, error, "start_tune falls through"

; Winding the clock by the frames in a minute keeps the tempo the same at 50 and 60 Hz.
.proc count_time
    sec
    lda clock
    sbc tempo
    sta clock
    lda clock+1
    sbc tempo+1
    sta clock+1
    bcc step
    jmp shape
step:
    ldx sound_region
    lda clock
    adc frames_a_minute_low,x
    sta clock
    lda clock+1
    adc frames_a_minute_high,x
    sta clock+1
    step_tune Voice::FIRST_PULSE
    step_tune Voice::SECOND_PULSE, Voice::EFFECT_PULSE
    step_tune Voice::BASS
    step_tune Voice::DRUMS, Voice::EFFECT_NOISE
.endproc
.assert * = shape, error, "count_time falls through"

.proc shape
    shape_pitch Voice::FIRST_PULSE, PULSE1
    shape_volume Voice::FIRST_PULSE, PULSE1
    shape_pitch Voice::SECOND_PULSE, PULSE2
    shape_volume Voice::SECOND_PULSE, PULSE2
    shape_pitch Voice::BASS, TRIANGLE
    shape_volume Voice::BASS, TRIANGLE
    shape_volume Voice::DRUMS, NOISE
    ldy bends + Voice::DRUMS
    beq done
    lda (sounds + 2 * Voice::DRUMS),y
    clc
    adc pitches + Voice::DRUMS
    and #$0F
    sta NOISE+2
    dey
    dey
    lda (sounds + 2 * Voice::DRUMS),y
    sta bends + Voice::DRUMS
    lda high_periods + Voice::DRUMS
    bpl done
    inc high_periods + Voice::DRUMS
    sta NOISE+3                 ; any value starts it
done:
    rts
.endproc

.segment "MUSIC"
end_of_pattern:       .byte END
; For each Region. A Dendy has PAL's frames, and nearly NTSC's CPU clock.
frames_a_minute_low:  .lobytes 3606, 3000, 3000
frames_a_minute_high: .hibytes 3606, 3000, 3000
first_pitches:        .byte 0, MUSIC_PITCHES, 0
