; Draws cells of a compiled sheet on the screen. See cells.s.

.global cell_draw, cell_paint
.globalzp cell_column, cell_columns, cell_row, cell_rows, cell_tiles

; Defines two constants: the most that drawing a cell, and painting it, take of the VRAM queue.
.macro cell_units draw, paint, columns, rows
    draw = columns * (rows + VRAM_ENTRY_UNITS)
    paint = (rows + 6) / 4 * ((columns + 6) / 4 + VRAM_ENTRY_UNITS)
.endmacro

; Points cell_tiles at cell Y of a sheet, and sets its size. Clobbers: A, Y
.macro choose_cell sheet, columns, rows
    lda #columns
    sta cell_columns
    lda #rows
    sta cell_rows
    .ifnblank sheet
        tya
        asl
        tay
        lda sheet,y
        sta cell_tiles
        lda sheet+1,y
        sta cell_tiles+1
    .endif
.endmacro
