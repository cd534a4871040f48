; Reads art from the switched banks. Between far_open and far_close, RODATA is out of reach.

.include "far.inc"

DATA_BANK = 0

.zeropage
far: .res 2

.code

; In: A, X = a table of far addresses, Y = an offset in it.
; Out: `far` points to the data. Clobbers: A, X, Y
.proc far_open
    sta far
    stx far+1
    lda (far),y
    pha
    iny
    lda (far),y
    tax
    iny
    lda (far),y
    tay
    stx far+1
    pla
    sta far
    tya
    sta bank_numbers,y          ; the ROM drives the bus too, so it has to hold the same byte
    rts
.endproc

; Clobbers: A
.proc far_close
    lda #DATA_BANK
    sta bank_numbers + DATA_BANK
    rts
.endproc

bank_numbers: .byte 0, 1, 2, 3, 4, 5, 6
