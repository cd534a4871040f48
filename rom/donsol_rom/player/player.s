; Plays a cartridge's music with nothing else of it. An NSF player calls player_init and sound_tick
; itself. As a ROM, it waits for `donsol music` to store a request.

.include "nes.inc"
.include "player.inc"
.include "sound.inc"

.export player_end, player_has_started, player_init

.segment "HEADER"
.byte "NES", $1A, 2, 0

.bss
player_request: .res 1          ; a song, from 1
player_region:  .res 1

.code

; In: A = a song, from 0: the tunes come first, and then the effects. X = the Region.
.proc player_init
    pha
    jsr sound_init
    pla
    cmp #PLAYER_TUNES
    bcs effect
    adc #1
    sta sound_tune
    rts
effect:
    sbc #<(PLAYER_TUNES - 1)
    sta sound_effect
    rts
.endproc

.segment "STARTUP"
player_end:

.proc reset
    sei
    lda #APUFRAME_NO_IRQ
    sta APUFRAME
    .repeat 2
    :   bit PPUSTATUS
        bpl :-
    .endrepeat
wait:
    ldy player_request
    beq wait
    dey
    tya
    ldx player_region
    jsr player_init
    bit PPUSTATUS
    lda #CTRL_NMI
    sta PPUCTRL
.endproc

player_has_started:
    jmp player_has_started

.proc nmi
    jsr sound_tick
    rti
.endproc

.segment "VECTORS"
.addr nmi, reset, reset
