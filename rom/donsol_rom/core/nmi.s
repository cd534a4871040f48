; The vblank interrupt. It touches the PPU only when the main loop has handed it a whole frame.

.include "nes.inc"

.export nmi, nmi_wait
.import sprites_oam, vram_drain
.importzp display_mask, display_scroll_x

.zeropage
nmi_frame_ready: .res 1

.segment "VBLANK"

.proc nmi
    pha
    txa
    pha
    tya
    pha
    lda nmi_frame_ready
    beq done

    lda #0
    sta OAMADDR
    lda #>sprites_oam
    sta OAMDMA                  ; every frame, because OAM decays
    jsr vram_drain

    lda #CTRL_NORMAL            ; writing PPUADDR disturbed the scroll
    sta PPUCTRL
    lda display_scroll_x
    sta PPUSCROLL
    lda #0
    sta PPUSCROLL
    sta nmi_frame_ready
    lda display_mask
    sta PPUMASK
done:
    pla
    tay
    pla
    tax
    pla
    rti
.endproc

.code

; Hands the queue, the sprites and the display settings to the next NMI, and waits for it.
; Clobbers: A
.proc nmi_wait
    lda #1
    sta nmi_frame_ready
wait:
    lda nmi_frame_ready
    bne wait
    rts
.endproc
