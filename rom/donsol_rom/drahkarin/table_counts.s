; How full each slot is, such as "12/15". It stands under the seat's face.
; Two seats have room to say it in the font, and table_text.s does.

.include "nes.inc"
.include "art.inc"
.include "cells.inc"
.include "rules.inc"
.include "table.inc"
.include "vram.inc"

.assert ART_COUNTS_COUNT > SLOT_SIZE, error, "the picture `counts` needs a cell for each count"
cell_units DRAW_UNITS, PAINT_UNITS, ART_COUNTS_COLUMNS, ART_COUNTS_ROWS

.bss
counts_left: .res 1             ; the seats below this one are out of date

.code

; Draws as many as fit. Clobbers: A, X, Y
.proc counts_draw
    lda counts_left
    beq done
    lda seats
    cmp #2
    beq done
    lda #DRAW_UNITS + PAINT_UNITS
    jsr vram_has_room
    bcs done
    dec counts_left
    ldx counts_left
    jsr table_seat_y
    .repeat 3
        lsr
    .endrepeat
    adc #ART_CARDS_ROWS
    sta cell_row
    lda #PLATE_COLUMN
    sta cell_column
    ldy seat_offsets,x
    lda held,y
    pha
    tay
    choose_cell art_counts, ART_COUNTS_COLUMNS, ART_COUNTS_ROWS
    jsr cell_draw
    pla
    tay
    ldx art_counts_palettes,y
    jsr cell_paint
    jmp counts_draw
done:
    rts
.endproc
