; Whole screens, which load with rendering off.

.include "nes.inc"
.include "art.inc"

.export display_init, display_load, display_show
.exportzp display_mask, display_scroll_x
.import attributes, nmi_wait, sprites_clear

.zeropage
display_mask:     .res 1        ; the NMI copies these two to the PPU
display_scroll_x: .res 1
display_source:   .res 2

.code

; Loads the palette and starts the NMI. Call it early in a vblank: with rendering off, the PPU
; shows each colour as it is addressed. Clobbers: A, X
.proc display_init
    lda #>PALETTE
    sta PPUADDR
    ldx #<PALETTE
    stx PPUADDR
next_colour:
    lda art_palette,x
    sta PPUDATA
    inx
    cpx #32
    bne next_colour
    lda #CTRL_NORMAL
    sta PPUCTRL
    rts
.endproc

; Darkens the picture at the next vblank and loads a screen, with no sprites. The main loop turns
; the picture back on.
; In: A, X = the low and high byte of a compiled screen's address, Y = horizontal scroll.
; Clobbers: A, X, Y
.proc display_load
    sta display_source
    stx display_source+1
    lda #0
    sta display_mask
    sty display_scroll_x
    jsr nmi_wait

    lda #>NAMETABLE
    sta PPUADDR
    ldy #<NAMETABLE
    sty PPUADDR
    ldx #4
next_byte:
    lda (display_source),y
    sta PPUDATA
    iny
    bne next_byte
    inc display_source+1
    dex
    bne next_byte

    dec display_source+1
    ldy #<ATTRIBUTES
next_attribute:
    lda (display_source),y
    sta attributes,x
    inx
    iny
    bne next_attribute
    jmp sprites_clear
.endproc

; Clobbers: A
.proc display_show
    lda #MASK_SHOW_ALL
    sta display_mask
    rts
.endproc
