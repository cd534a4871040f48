; Draws cells of a compiled sheet on the screen. See cells.s.

.global cell_draw
.globalzp cell_column, cell_columns, cell_palette, cell_row, cell_rows, cell_tiles
