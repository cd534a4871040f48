; Draws the room: the four cards and the cursor. The HUD goes first, since it matters most.

.include "nes.inc"
.include "art.inc"
.include "cells.inc"
.include "deck.inc"
.include "sprites.inc"

.export room_draw, room_load
.export CARDS_AT, CARD_PITCH
.import display_load, hud_draw, hud_reset
.importzp cursor

; With one tile between cards, no two share an attribute block, so each has its own palette.
; The row is then 27 tiles wide, and half a tile of scroll centres it.
FIRST_COLUMN = 3
CARD_PITCH   = ART_CARDS_COLUMNS + 1
CARD_ROW     = 10
CARDS_AT     = NAMETABLE + CARD_ROW * ROW + FIRST_COLUMN
SCROLL_X     = 4

CARD_TILES   = ART_CARDS_COLUMNS * ART_CARDS_ROWS
EMPTY_CELL   = CARD_COUNT + 1   ; after the cards come the back and the empty slot
NOT_DRAWN    = $FE

.zeropage
shown:        .res ROOM_SIZE    ; the card that each slot has on the screen
shown_cursor: .res 1
slot:         .res 1

.code

.proc room_load
    lda #NOT_DRAWN
    sta shown_cursor
    ldx #ROOM_SIZE - 1
forget:
    sta shown,x
    dex
    bpl forget
    jsr hud_reset
    lda #<art_room
    ldx #>art_room
    ldy #SCROLL_X
    jmp display_load
.endproc

.proc room_draw
    jsr hud_draw
    lda cursor
    cmp shown_cursor
    beq cards
    sta shown_cursor
    jsr draw_cursor
cards:
    ldx #0
next_slot:
    lda room,x
    cmp shown,x
    bne draw_card               ; one card fills most of a vblank
    inx
    cpx #ROOM_SIZE
    bne next_slot
    rts
.endproc

; In: A = a card or EMPTY, X = its slot.
.proc draw_card
    stx slot
    tay
    bpl look_up
    ldy #EMPTY_CELL
look_up:
    lda cells_low,y
    sta cell_tiles
    lda cells_high,y
    sta cell_tiles+1
    lda art_cards_palettes,y
    sta cell_palette
    lda slot_columns,x
    sta cell_column
    lda #CARD_ROW
    sta cell_row
    lda #ART_CARDS_COLUMNS
    sta cell_columns
    lda #ART_CARDS_ROWS
    sta cell_rows
    jsr cell_draw
    bcs put_off
    ldx slot
    lda room,x
    sta shown,x
put_off:
    rts
.endproc

; The four tiles of the picture "cursor" go around the corners of the card.
.proc draw_cursor
    jsr sprites_clear
    ldy #3
next_corner:
    ldx cursor
    lda slot_columns,x
    asl
    asl
    asl
    adc corner_x,y
    sta sprite_x
    lda corner_y,y
    sta sprite_y
    sprite_add_from art_cursor
    dey
    bpl next_corner
    rts
.endproc

.rodata
slot_columns:
    .repeat ROOM_SIZE, number
        .byte FIRST_COLUMN + number * CARD_PITCH
    .endrepeat

OUTSET = 4
LEFT   = <(-SCROLL_X - OUTSET)
RIGHT  = ART_CARDS_COLUMNS * 8 - SCROLL_X + OUTSET - 8
TOP    = CARD_ROW * 8 - OUTSET
BOTTOM = (CARD_ROW + ART_CARDS_ROWS) * 8 + OUTSET - 8
corner_x: .byte LEFT, RIGHT, LEFT, RIGHT
corner_y: .byte TOP, TOP, BOTTOM, BOTTOM

cells_low:
    .repeat ART_CARDS_COUNT, number
        .byte <(art_cards + number * CARD_TILES)
    .endrepeat
cells_high:
    .repeat ART_CARDS_COUNT, number
        .byte >(art_cards + number * CARD_TILES)
    .endrepeat
