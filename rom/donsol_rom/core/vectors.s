; The CPU's vectors.

.include "settings.inc"

.import board_reset, nmi

.segment "VECTORS"
    .addr nmi, board_reset, irq

.code

.if TILE_ROM
    .import bands_irq
    irq = bands_irq
.else
    ; Nothing enables an IRQ, so only a stray BRK arrives here.
    .proc irq
        rti
    .endproc
.endif
