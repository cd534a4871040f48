; Draws one cell of a compiled sheet, such as a card: its tiles and its palette in one vblank.

.include "nes.inc"
.include "cells.inc"
.include "vram.inc"

.export attributes

.zeropage
cell_tiles:   .res 2            ; the address of its tile numbers, in reading order
cell_palette: .res 1
cell_column:  .res 1            ; its top left corner, in tiles
cell_row:     .res 1
cell_columns: .res 1            ; its size, in tiles
cell_rows:    .res 1

last_column:  .res 1
last_row:     .res 1
column:       .res 1
row:          .res 1
count:        .res 1
fill:         .res 1

.bss
attributes:   .res 64           ; a copy of the PPU's, since four blocks share each byte

.code

; In: the cell_ variables. Out: carry set if it does not fit this frame. Clobbers: A, X, Y
.proc cell_draw
    clc
    lda cell_column
    adc cell_columns
    sta last_column
    dec last_column
    lda cell_row
    adc cell_rows
    sta last_row
    dec last_row

    jsr cost
    jsr vram_has_room
    bcs done
    jsr queue_tiles
    jsr paint_attributes
    jsr queue_attributes
    clc
done:
    rts
.endproc

; Out: A = the queue units that the cell takes. Clobbers: X, Y
.proc cost
    jsr attribute_span
    tya
    clc
    adc #VRAM_ENTRY_UNITS
    ldx cell_columns
add_column:
    adc cell_rows
    adc #VRAM_ENTRY_UNITS
    dex
    bne add_column
    rts
.endproc

; The whole rows of attribute bytes that the cell touches.
; Out: count = the index of the first byte, Y = how many. Clobbers: A
.proc attribute_span
    lda cell_row
    jsr attribute_row
    sta count
    lda last_row
    jsr attribute_row
    adc #8
    sec
    sbc count
    tay
    rts
.endproc

; In: A = a row of tiles. Out: A = the index of its first attribute byte, carry clear.
.proc attribute_row
    and #%11100
    asl
    rts
.endproc

; Columns, not rows: a card is taller than wide, so that takes fewer entries.
.proc queue_tiles
    lda cell_row
    lsr
    lsr
    lsr
    ora #>NAMETABLE
    sta vram_address+1
    lda cell_row
    .repeat 5
        asl
    .endrepeat
    ora cell_column
    sta vram_address

    lda #0
    sta column
next_column:
    ldy cell_rows
    sty count
    jsr vram_column
    ldy column
next_tile:
    lda (cell_tiles),y
    sta vram_queue,x
    inx
    tya
    adc cell_columns            ; the carry stays clear: a cell that fits has under 100 tiles
    tay
    dec count
    bne next_tile
    inc vram_address
    inc column
    lda column
    cmp cell_columns
    bne next_column
    rts
.endproc

; Gives the cell's palette to each 16x16 block that it touches.
.proc paint_attributes
    ldx cell_palette
    lda palette_in_all_blocks,x
    sta fill
    lda cell_row
    and #<~1
    sta row
next_row:
    lda row
    jsr attribute_row
    sta count
    lda cell_column
    and #<~1
next_block:
    sta column
    lsr
    lsr                         ; the carry says that it is a right-hand block
    ora count
    tax
    lda row
    and #%10
    adc #0
    tay
    lda attributes,x
    eor fill
    and other_blocks,y
    eor fill
    sta attributes,x

    lda column
    adc #2
    cmp last_column
    bcc next_block
    beq next_block
    inc row
    inc row
    lda last_row
    cmp row
    bcs next_row
    rts
.endproc

.proc queue_attributes
    jsr attribute_span
    lda count
    ora #<ATTRIBUTES
    sta vram_address
    lda #>ATTRIBUTES
    sta vram_address+1
    jsr vram_row
    lda count
    sty count
    tay
next_byte:
    lda attributes,y
    sta vram_queue,x
    inx
    iny
    dec count
    bne next_byte
    rts
.endproc

.rodata
palette_in_all_blocks: .byte %00000000, %01010101, %10101010, %11111111
other_blocks:          .byte %11111100, %11110011, %11001111, %00111111
