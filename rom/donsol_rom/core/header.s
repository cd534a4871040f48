; The iNES header and the CPU's vectors.

.import nmi, reset

.segment "HEADER"
    .byte "NES", $1A
    .byte 8                     ; 16 KB banks of program
    .byte 0                     ; tiles are in RAM
    .byte $20                   ; mapper 2; horizontal mirroring, so a screen wraps sideways
    .byte 0

.segment "VECTORS"
    .addr nmi, reset, irq

.code

; Nothing enables an IRQ, so only a stray BRK arrives here.
.proc irq
    rti
.endproc
