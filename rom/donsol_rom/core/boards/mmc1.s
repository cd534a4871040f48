; MMC1, mapper 1, on an SGROM board, or SNROM with a battery.
; Each register takes five writes, of one bit each.

.include "board.inc"

CONTROL = $8000
TILE_BANK = $A000
PROGRAM_BANK = $E000
START_AFRESH = $80              ; forgets the bits so far, and fixes the last bank
LAYOUT = %01111                 ; 8 KB of tiles, 16 KB switched at $8000, horizontal mirroring

header 1, 0, 8

; In: A. Clobbers: A, and the carry
.macro send register
    .repeat 4
        sta register
        lsr
    .endrepeat
    sta register
.endmacro

.code

.proc board_reset
    lda #START_AFRESH
    sta CONTROL
    lda #LAYOUT
    send CONTROL
    send TILE_BANK              ; A is 0 by now
    jmp reset
.endproc

.proc board_switch
    tya
    send PROGRAM_BANK
    rts
.endproc

.proc far_close
    lda #0
    .repeat 5
        sta PROGRAM_BANK
    .endrepeat
    rts
.endproc
