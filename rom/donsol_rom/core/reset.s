; Brings the console from power-on or Reset to a known state.
; See https://www.nesdev.org/wiki/Init_code

.include "nes.inc"
.include "display.inc"
.include "far.inc"
.include "main.inc"
.include "sound.inc"

.export kept_signature, reset
.import main, sprites_init

KEPT_PAGE = $0700
SIGNATURE_SIZE = 4

.segment "KEPT"
kept_signature: .res SIGNATURE_SIZE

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
    .repeat >::KEPT_PAGE, page
        sta page * $100,x
    .endrepeat
    inx
    bne clear_ram

    ; The PPU ignores writes until its first vblank has ended.
first_vblank:
    bit PPUSTATUS
    bpl first_vblank
    jsr far_close
    jsr clear_kept_at_power_on
    jsr sprites_init
second_vblank:
    bit PPUSTATUS
    bpl second_vblank

    lda #CTRL_NORMAL
    sta PPUCTRL
    jsr time_one_frame
    jsr sound_init
    jsr display_init
    jmp main
.endproc

; RAM powers on as anything, and holds its contents through Reset.
.proc clear_kept_at_power_on
    ldx #SIGNATURE_SIZE - 1
compare:
    lda kept_signature,x
    cmp signature,x
    bne power_on
    dex
    bpl compare
    rts
power_on:
    lda #0
    tax
clear:
    sta KEPT_PAGE,x
    inx
    bne clear
    ldx #SIGNATURE_SIZE - 1
sign:
    lda signature,x
    sta kept_signature,x
    dex
    bpl sign
    rts
.endproc

.align 16                       ; keeps the loop below within a page, however long the code before it
; A frame is 29,780 cycles on NTSC, 33,247 on PAL and 35,464 on a Dendy: 10, 11 and 12 times
; 256 passes of an 11-cycle loop, and a part. Call it as vblank starts. Out: X = the Region.
.proc time_one_frame
    ldx #<-10
    ldy #0
count:
    iny
    bne same_round
    inx
same_round:
    lda nmi_count
    beq count
    .assert >* = >count, lderror, "a branch across a page would slow the count"
    cpx #Region::COUNT
    bcc done
    ldx #Region::NTSC           ; an emulator that is overclocked
done:
    rts
.endproc

.rodata
signature: .byte $6B, $E5, $70, $D4
