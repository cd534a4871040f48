; The pile, seen from the side. It has up to 16 layers, and the lower 8, in which Death lies, are red.

.include "nes.inc"
.include "art.inc"
.include "cells.inc"
.include "rules.inc"
.include "table.inc"
.include "vram.inc"

HALF = 8                        ; layers
FIRST_RED_CELL = HALF + 1
cell_units DRAW_UNITS, PAINT_UNITS, ART_PILE_COLUMNS, ART_PILE_ROWS

.zeropage
pile_is_stale: .res 1
zone:          .res 1
eighths:       .res 2

.code

; Rounded up, so the last white layer goes just as Death may be the next card.
; Out: A = 8 × pile_count / pile_death_zone. Clobbers: X
.proc pile_picture_layers
    jsr pile_death_zone
    sta zone
    lda #0
    sta eighths+1
    lda pile_count
    .repeat 3
        asl
        rol eighths+1
    .endrepeat
    sta eighths
    ldx #0
next_layer:
    lda eighths
    ora eighths+1
    beq done
    inx
    lda eighths
    sec
    sbc zone
    sta eighths
    bcs next_layer
    dec eighths+1
    bpl next_layer
done:
    txa
    rts
.endproc

; Clobbers: A, X, Y
.proc pile_picture_draw
    lda pile_is_stale
    beq done
    lda #2 * (DRAW_UNITS + PAINT_UNITS)
    jsr vram_has_room
    bcs done
    lda #0
    sta pile_is_stale
    jsr pile_picture_layers
    ldx #0
    cmp #HALF
    bcc split
    sbc #HALF
    tax
    lda #HALF
split:
    pha
    txa
    ldx #PILE_ROW
    jsr draw_half
    pla
    clc
    adc #FIRST_RED_CELL
    ldx #PILE_ROW + ART_PILE_ROWS
    jmp draw_half
done:
    rts
.endproc

; In: A = a cell, X = its row.
.proc draw_half
    stx cell_row
    pha
    tay
    lda #PILE_COLUMN
    sta cell_column
    choose_cell art_pile, ART_PILE_COLUMNS, ART_PILE_ROWS
    jsr cell_draw
    pla
    tay
    ldx art_pile_palettes,y
    jmp cell_paint
.endproc
