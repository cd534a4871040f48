; The VRAM queue. Each entry is charged its drain time as it is added, and one that would not fit
; is refused, so vblank cannot overrun. The caller tries again in the next frame.
;
; An entry is: PPUCTRL, address high, address low, length, then the bytes.

.include "nes.inc"
.include "vram.inc"

.export vram_drain
.exportzp vram_length

HEADER_SIZE = 4

.zeropage
vram_address: .res 2            ; where the next entry goes
vram_length:  .res 1            ; bytes in the queue
vram_units:   .res 1            ; their cost

.segment "QUEUE"
vram_queue: .res 2 * VRAM_UNIT_LIMIT
.assert <vram_queue = 0, lderror, "indexing the queue must not cross a page"

.code

; In: A = units. Out: carry clear if they fit, A = the units then spent.
.proc vram_has_room
    clc
    adc vram_units
    bcs done
    cmp #VRAM_UNIT_LIMIT + 1
done:
    rts
.endproc

; Adds an entry that runs down from vram_address. See vram_row.
.proc vram_column
    ldx #CTRL_NORMAL | CTRL_STEP_DOWN
    bne add_entry               ; always
.endproc

; Adds an entry that runs right from vram_address. The caller stores its bytes at vram_queue,x.
; In: Y = length, 1 to 100. Out: carry set if refused, or else X = index. Clobbers: A
.proc vram_row
    ldx #CTRL_NORMAL
.endproc
.assert * = add_entry, error, "vram_row falls through"

; In: X = PPUCTRL for the entry, and as vram_row.
.proc add_entry
    tya
    clc
    adc #VRAM_ENTRY_UNITS
    jsr vram_has_room
    bcs refused
    sta vram_units

    txa
    ldx vram_length
    sta vram_queue,x
    lda vram_address+1
    sta vram_queue+1,x
    lda vram_address
    sta vram_queue+2,x
    tya
    sta vram_queue+3,x
    txa
    adc #HEADER_SIZE            ; the carry is clear, and the queue is too short to set it
    tax
    adc vram_queue-1,x
    sta vram_length
refused:
    rts
.endproc

.segment "VBLANK"

; Writes the queue to the PPU and empties it. Clobbers: A, X, Y
.proc vram_drain
    ldx #0
    cpx vram_length
    beq done
next_entry:
    lda vram_queue,x
    sta PPUCTRL
    lda vram_queue+1,x
    sta PPUADDR
    lda vram_queue+2,x
    sta PPUADDR
    ldy vram_queue+3,x
next_byte:
    lda vram_queue+HEADER_SIZE,x
    sta PPUDATA
    inx
    dey
    bne next_byte
    txa
    clc
    adc #HEADER_SIZE
    tax
    cpx vram_length
    bne next_entry
    .assert >* = >next_entry, lderror, "a branch across a page would cost more than was charged"
    sty vram_length
    sty vram_units
done:
    rts
.endproc
