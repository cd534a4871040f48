; The stacks on the felt. A move touches one type of card, so the unit of drawing is that type's
; column: up to eight blocks of 16×16 pixels, each with its own palette.
;
; A card is a block and a half tall. The other half is a black shelf, which runs under the whole
; row and counts the copies. With two seats, a second copy shows its upper block behind the first.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "rules.inc"
.include "table.inc"
.include "vram.inc"

BLOCKS = 8
ROWS = 2 * BLOCKS
COLUMN_UNITS = 2 * (ROWS + VRAM_ENTRY_UNITS) + BLOCKS * (1 + VRAM_ENTRY_UNITS)

; What a block is to its seat, and the cell of the picture "felt" that it shows with no card.
.enum Part
    UPPER  = 0
    LOWER  = 1
    BEHIND = 3
.endenum

.zeropage
flash_cell: .res 1              ; shown in place of the stacks that the last move hit, or 0
next_card:  .res 1              ; the columns from this one down to end_card are out of date
end_card:   .res 1
card:       .res 1
cell:       .res 1              ; of the picture "cards"
copies:     .res 1
block:      .res 1
source:     .res 2

.bss
tiles:      .res 2 * ROWS       ; the left column, and then the right

.code

; Clobbers: A
.proc cards_redraw_all
    lda #TYPES
    sta next_card
    lda #0
    sta end_card
    rts
.endproc

; Any that are still waiting are drawn too. In: A = a card. Clobbers: A, X
.proc cards_redraw_column
    ldx next_card
    cpx end_card
    beq alone
    jmp cards_redraw_all
alone:
    sta next_card
    tax
    dex
    stx end_card
    rts
.endproc

; Clobbers: A, X, Y
.proc cards_draw
    lda next_card
    cmp end_card
    beq done
    sta card
    lda #COLUMN_UNITS
    jsr vram_has_room
    bcs done
    dec next_card
    lda card
    asl
    adc #GRID_COLUMN - 2
    sta cell_column
    choose_cell , 2, 2
    ldx seats
    lda last_blocks - 2,x
    sta block
next_block:
    lda block
    asl
    adc #GRID_ROW
    sta cell_row
    jsr compose_block
    jsr cell_paint
    dec block
    bpl next_block
    ldx seats
    lda last_blocks - 2,x
    asl
    adc #2
    sta cell_rows
    lda #1
    sta cell_columns
    store_address tiles, cell_tiles
    jsr cell_draw
    inc cell_column
    store_address tiles + ROWS, cell_tiles
    jmp cell_draw
done:
    rts
.endproc

; Fills the block's part of `tiles`. Out: X = its palette.
.proc compose_block
    ldy block
    lda seats
    cmp #2
    bne find_stack
    tya
    ora #BLOCKS
    tay
find_stack:
    ldx block_seats,y
    jsr choose_stack
    ldx block_parts,y
    lda copies
    cmp copies_needed,x
    bcc empty
    cpx #Part::LOWER
    beq card_end
    jsr find_card
    ldy #0
    jsr copy_row
    inx
    ldy #1
    jsr copy_row
    jmp card_palette
card_end:
    jsr find_card
    ldy #2
    jsr copy_row
    jsr write_count
card_palette:
    ldy cell
    ldx art_cards_palettes,y
    rts
empty:
    txa
    jmp compose_felt
.endproc

; In: X = a seat. Out: cell, copies. Clobbers: A, X
.proc choose_stack
    lda card
    cmp log_cards
    bne as_held
    lda lost,x
    beq as_held
    lda flash_cell
    beq as_held
    sta cell
    lda #1
    always bne, store
as_held:
    lda card
    sta cell
    ora seat_offsets,x
    tax
    lda held,x
store:
    sta copies
    rts
.endproc

; Out: source = the cell's tiles, X = the block's index in `tiles`.
.proc find_card
    lda cell
    asl
    tay
    lda art_cards,y
    sta source
    lda art_cards+1,y
    sta source+1
    lda block
    asl
    tax
    rts
.endproc

; In: Y = a row of the card, and as find_card left them. Clobbers: A, Y
.proc copy_row
    lda (source),y
    sta tiles,x
    .repeat ::ART_CARDS_ROWS
        iny
    .endrepeat
    lda (source),y
    sta tiles+ROWS,x
    rts
.endproc

; Nothing for one copy, then "X2" to "X9", then "10" and up. In: X = the index of the row above.
.proc write_count
    ldy #0
    lda copies
    cmp #2
    bcc alone
    ldy #'X' - ' '
    cmp #10
    bcc digit
    ldy #'1' - ' '
    sbc #10
digit:
    ora #'0' - ' '
    always bne, store
alone:
    tya
store:
    pha
    lda art_small,y
    sta tiles+1,x
    pla
    tay
    lda art_small,y
    sta tiles+ROWS+1,x
    rts
.endproc

; In: A = a Part. Out: X = its palette.
.proc compose_felt
    sta cell
    asl
    tay
    lda art_felt,y
    sta source
    lda art_felt+1,y
    sta source+1
    lda block
    asl
    tax
    .repeat 4, tile
        ldy #tile
        lda (source),y
        sta tiles + tile / 2 * ROWS + (tile & 1),x
    .endrepeat
    ldy cell
    ldx art_felt_palettes,y
    rts
.endproc

.rodata
last_blocks:   .byte 5, 5, BLOCKS - 1   ; with two, three and four seats
copies_needed: .byte 1, 1, 0, 2         ; for each Part to show a card

; These have a row for three or four seats, and then one for two.
block_seats:
    .byte 0, 0, 1, 1, 2, 2, 3, 3
    .byte 0, 0, 0, 1, 1, 1
block_parts:
    .repeat MOST_SEATS
        .byte Part::UPPER, Part::LOWER
    .endrepeat
    .repeat 2
        .byte Part::BEHIND, Part::UPPER, Part::LOWER
    .endrepeat
