; Brings the console from power-on or Reset to a known state.

.include "nes.inc"

.export reset
.import display_init, main, sprites_init

.code

.proc reset
    sei
    cld
    ldx #$FF
    txs
    inx
    stx PPUCTRL                 ; a Famicom's Reset button leaves the PPU running
    stx PPUMASK
    stx DMC_FREQ
    stx APUSTATUS
    lda #APUFRAME_NO_IRQ
    sta APUFRAME
    bit PPUSTATUS               ; the vblank flag may power on set

    txa
clear_ram:
    .repeat 8, page
        sta page * $100,x
    .endrepeat
    inx
    bne clear_ram

    ; The PPU ignores writes until its first vblank has ended.
first_vblank:
    bit PPUSTATUS
    bpl first_vblank
    jsr sprites_init
second_vblank:
    bit PPUSTATUS
    bpl second_vblank

    jsr display_init
    jmp main
.endproc
