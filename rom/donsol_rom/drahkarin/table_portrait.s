; The large picture of a card. There is room for the tiles of only one, so the old one is blanked,
; and the new one then comes in from the left: in each frame eight tiles, and the column that they
; complete. The build stores a cell as its tile numbers and then its tiles, both column by column.

.include "nes.inc"
.include "art.inc"
.include "cells.inc"
.include "far.inc"
.include "table.inc"
.include "vram.inc"

COLUMNS = ART_PORTRAITS_COLUMNS
ROWS = ART_PORTRAITS_ROWS
NONE = $FF
cell_units BLANK_UNITS, PAINT_UNITS, COLUMNS, ROWS
STEP_UNITS = ROWS * (VRAM_TILE_UNITS + 1) + 2 * VRAM_ENTRY_UNITS

.zeropage
portrait_wanted: .res 1
shown:           .res 1         ; or coming in
left_column:     .res 1         ; of the screen
columns_done:    .res 1
tiles_left:      .res 1
tiles_at:        .res 2         ; in the PPU
offset:          .res 2         ; of the next tile, from the start of the stored cell
source:          .res 2

.code

; For a screen that has just been loaded. In: A = the column for it. Clobbers: A
.proc portrait_open
    sta left_column
    lda #NONE
    sta shown
    rts
.endproc

; Clobbers: A, X, Y
.proc portrait_draw
    lda portrait_wanted
    cmp shown
    bne begin
    lda columns_done
    cmp #COLUMNS
    beq done
    lda #STEP_UNITS
    jsr vram_has_room
    bcs done
    lda shown
    asl
    adc shown
    .assert FAR_SIZE = 3, error, "this multiplies by three"
    tay
    load_address art_portraits
    jsr far_open
    jsr copy_tiles
    jsr draw_column
    jmp far_close
done:
    rts
.endproc

.proc begin
    lda #BLANK_UNITS + PAINT_UNITS
    jsr vram_has_room
    bcs done
    ldy portrait_wanted
    sty shown
    lda art_portraits_tile_counts,y
    sta tiles_left
    lda #0
    sta columns_done
    store_address BACKGROUND_TILES + ART_PORTRAITS_FIRST_TILE * TILE_BYTES, tiles_at
    store_address COLUMNS * ROWS, offset
    lda left_column
    sta cell_column
    lda #PANEL_ROW
    sta cell_row
    choose_cell , COLUMNS, ROWS
    ldx art_portraits_palettes,y
    jsr cell_paint
    jmp blank
done:
    rts
.endproc

.proc blank
    ldx left_column
    lda #PANEL_ROW
    jsr vram_seek
    .repeat ::COLUMNS
        jsr blank_column
    .endrepeat
    rts
.endproc

.proc blank_column
    ldy #ROWS
    jsr vram_column
    lda art_font
next_tile:
    sta vram_queue,x
    inx
    dey
    bne next_tile
    inc vram_address
    rts
.endproc

; A column's worth, or what is left. In: `far` = the stored cell.
.proc copy_tiles
    lda tiles_left
    beq done
    ldy #ROWS
    sec
    sbc #ROWS
    bcs counted
    ldy tiles_left
    lda #0
counted:
    sta tiles_left
    clc
    lda far
    adc offset
    sta source
    lda far+1
    adc offset+1
    sta source+1
    lda tiles_at
    sta vram_address
    lda tiles_at+1
    sta vram_address+1
    jsr vram_tiles
    stx vram_address            ; the queue is one page, so an index into it makes a pointer
    lda #>vram_queue
    sta vram_address+1
    dey
next_byte:
    lda (source),y
    sta (vram_address),y
    dey
    bpl next_byte
    ldx #tiles_at
    jsr add_a_column_of_tiles
    ldx #offset
    jmp add_a_column_of_tiles
done:
    rts
.endproc

; In: X = the address of a word in the zero page.
.proc add_a_column_of_tiles
    clc
    lda 0,x
    adc #ROWS * TILE_BYTES
    sta 0,x
    bcc done
    inc 1,x
done:
    rts
.endproc

; In: `far` = the stored cell.
.proc draw_column
    lda columns_done
    .repeat 3
        asl
    .endrepeat
    .assert ROWS = 8, error, "this multiplies by eight"
    adc far
    sta cell_tiles
    lda far+1
    adc #0
    sta cell_tiles+1
    lda left_column
    adc columns_done
    sta cell_column
    inc columns_done
    lda #PANEL_ROW
    sta cell_row
    choose_cell , 1, ROWS
    jmp cell_draw
.endproc
