; The sprite list, which the NMI copies to the PPU. Sprites stay until they are cleared.

.include "sprites.inc"

.export sprites_init, sprites_oam

OFF_SCREEN = $FF
FIRST = 4                       ; sprite 0 is kept free for timing a split screen

.zeropage
sprite_x: .res 1                ; in screen pixels
sprite_y: .res 1
end:      .res 1                ; the offset of the first unused sprite
saved_y:  .res 1

.segment "OAM"
sprites_oam: .res 256

.code

; Clobbers: A, X
.proc sprites_init
    lda #OFF_SCREEN
    sta sprites_oam
    lda #0                      ; as if all 64 were in use
    sta end
.endproc
.assert * = sprites_clear, error, "sprites_init falls through"

; Clobbers: A, X
.proc sprites_clear
    ldx end
    lda #OFF_SCREEN
    bne check                   ; always
hide:
    .repeat 4
        dex
    .endrepeat
    sta sprites_oam,x
check:
    cpx #FIRST
    bne hide
    stx end
    rts
.endproc

; Does nothing when all sprites are in use.
; In: A = tile, X = attributes, sprite_x, sprite_y. Clobbers: A, X
.proc sprite_add
    sty saved_y
    ldy end
    beq done
    sta sprites_oam+1,y
    txa
    sta sprites_oam+2,y
    lda sprite_x
    sta sprites_oam+3,y
    ldx sprite_y
    dex                         ; the PPU draws a sprite one line below its Y
    txa
    sta sprites_oam,y
    tya
    clc
    adc #4
    sta end
done:
    ldy saved_y
    rts
.endproc
