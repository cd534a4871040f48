; The four cards. Each goes through stages until it shows what `room` holds.
;
; The deck's faces take far more tiles than the PPU has. So each slot has a share of them, and a
; face's own tiles are copied there while the card lies face down.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "deck.inc"
.include "display.inc"
.include "far.inc"
.include "room.inc"
.include "vram.inc"

CARD_TILES = ART_CARDS_COLUMNS * ART_CARDS_ROWS
cell_units CARD_UNITS, PAINT_UNITS, ART_CARDS_COLUMNS, ART_CARDS_ROWS
PAINTED_CARD_UNITS = CARD_UNITS + PAINT_UNITS
.assert PAINTED_CARD_UNITS <= VRAM_UNIT_LIMIT, error, "a card has to fit one vblank"

; Each is the offset of its row in `stages`.
.enum Stage
    FACE         = 0
    PICKED       = 4
    SWEPT        = 8
    TURNING_AWAY = 12           ; from here on, the slot's tiles are not on the screen
    EDGE         = 16
    GONE         = 20
    BACK         = 24
    NARROW_BACK  = 28           ; from here on, the face's tiles have to be in place
    TURNING_UP   = 32
.endenum

; The cells of the picture "backs".
.enum Cell
    BACK
    GAP
    NARROW_BACK                 ; from here on, they keep the palette that the slot has
    NARROW_FACE
    EDGE
.endenum

.zeropage
stage:       .res ROOM_SIZE
hold:        .res ROOM_SIZE     ; frames until the next stage
loading:     .res ROOM_SIZE     ; the card whose tiles the slot has, or is getting
tiles_done:  .res ROOM_SIZE
slot:        .res 1
next:        .res 1
unfinished:  .res 1
queued:      .res 2

.code

; For a room whose picture has just been loaded. Clobbers: A, X
.proc cards_reset
    ldx #ROOM_SIZE - 1
    lda #EMPTY
next_slot:
    sta loading,x
    dex
    bpl next_slot
.endproc
.assert * = cards_sweep, error, "cards_reset falls through"

; Deals every card anew, even one that lands where it was. Clobbers: A, X
.proc cards_sweep
    ldx #ROOM_SIZE - 1
next_slot:
    lda #Stage::SWEPT
    jsr interrupt
    dex
    bpl next_slot
    rts
.endproc

; Turns the card under the cursor away. Clobbers: A, X
.proc cards_picked
    ldx cursor
    lda #Stage::PICKED
.endproc
.assert * = interrupt, error, "cards_picked falls through"

; In: A = a stage, X = a slot. Clobbers: A
.proc interrupt
    sta stage,x
    lda #0
    sta hold,x
    set_stale STALE_CARDS
    rts
.endproc

; Moves on the cards that are due, as far as the queue has room. Clobbers: A, X, Y
.proc cards_draw
    unless_stale STALE_CARDS, done
    ldx cursor
    lda stage,x
    cmp #Stage::PICKED
    bne in_order
    jsr move_on
in_order:
    ldx #0
    stx unfinished
next_slot:
    jsr move_on
    inx
    cpx #ROOM_SIZE
    bne next_slot
    lda unfinished
    bne done
    set_fresh STALE_CARDS
done:
    rts
.endproc

; In: X = a slot. Clobbers: A, Y
.proc move_on
    ldy stage,x
    lda room,x
    bmi emptied
    cpy #Stage::FACE
    bne dealing
    cmp loading,x
    beq done
dealing:
    lda display_mask            ; a deal is not wasted on a dark screen
    beq emptied_for_now
    lda after_when_dealt,y
    always bpl, due
emptied_for_now:
    inc unfinished
emptied:
    cpy #Stage::GONE
    beq done
    lda after_when_empty,y
due:
    inc unfinished
    ldy hold,x
    beq try
    dec hold,x
done:
    rts

try:
    sta next
    tay
    beq needs_tiles
    cmp #Stage::NARROW_BACK
    bcc draw
needs_tiles:
    jsr tiles_missing
    bne done
draw:
    stx slot
    jsr draw_next_stage
    ldx slot
    rts
.endproc

; In: X = a slot that holds a card. Out: Z set if all its tiles are in place, and A = how many are
; to come if it is the one loading. Clobbers: Y
.proc tiles_missing
    lda room,x
    cmp loading,x
    bne done
    tay
    lda art_cards_tile_counts,y
    sbc tiles_done,x
done:
    rts
.endproc

; In: `slot`, and `next` = a stage. Clobbers: A, X, Y
.proc draw_next_stage
    ldy next
    lda stage_cells,y
    cmp #Cell::NARROW_BACK
    lda #CARD_UNITS
    bcs check_room
    lda #PAINTED_CARD_UNITS
check_room:
    jsr vram_has_room
    bcs done

    sty stage,x
    lda stage_holds,y
    sta hold,x
    lda slot_columns,x
    sta cell_column
    lda #CARDS_ROW
    sta cell_row
    cpy #Stage::FACE
    beq draw_face
    lda stage_cells,y
    tay
    pha
    choose_cell art_backs, ART_CARDS_COLUMNS, ART_CARDS_ROWS
    jsr cell_draw
    pla
    cmp #Cell::NARROW_BACK
    bcs done
    tay
    ldx art_backs_palettes,y
    jmp cell_paint
done:
    rts
.endproc

; In: X = `slot`.
.proc draw_face
    lda map_offsets,x
    pha
    choose_cell , ART_CARDS_COLUMNS, ART_CARDS_ROWS
    jsr open_face
    pla
    clc
    adc far
    sta cell_tiles
    lda far+1
    adc #0
    sta cell_tiles+1
    jsr cell_draw
    jsr far_close
    ldx slot
    ldy room,x
    ldx art_cards_palettes,y
    jmp cell_paint
.endproc

; Fills what is left of the queue with tiles for the leftmost card that lacks some.
; Clobbers: A, X, Y
.proc cards_upload
    unless_stale STALE_CARDS, done
    ldx #0
next_slot:
    lda room,x
    bmi skip
    ldy stage,x
    cpy #Stage::TURNING_AWAY
    bcc skip
    cmp loading,x
    beq under_way
    sta loading,x
    lda #0
    sta tiles_done,x
under_way:
    jsr tiles_missing
    beq skip
    stx slot
    jsr upload
    bcs done
    ldx slot
skip:
    inx
    cpx #ROOM_SIZE
    bne next_slot
done:
    rts
.endproc

; In: A = how many tiles are missing, X = `slot`. Out: carry set if the queue was full.
.proc upload
    tay
    lda first_tiles,x
    clc
    adc tiles_done,x
    jsr times_tile_bytes
    sta vram_address
    stx vram_address+1
    jsr vram_tiles
    bcc copy
    rts
copy:
    stx queued
    lda #>vram_queue
    sta queued+1
    tya
    pha
    jsr open_face

    ldy slot
    lda tiles_done,y
    jsr times_tile_bytes
    adc #ROOM_SIZE * CARD_TILES ; the tiles follow the maps
    bcc offset_found
    inx
offset_found:
    clc
    adc far
    sta far
    txa
    adc far+1
    sta far+1

    pla
    tay
    .repeat 4
        lsr
    .endrepeat
    ldx slot
    adc tiles_done,x
    sta tiles_done,x
next_bytes:
    .repeat 8
        dey
        lda (far),y
        sta (queued),y
    .endrepeat
    tya
    bne next_bytes
    clc
    jmp far_close
.endproc

; In: `slot`. Out: `far` = its card: a map of tiles for each slot, then the tiles.
.proc open_face
    ldx slot
    lda room,x
    asl
    adc room,x
    .assert FAR_SIZE = 3, error, "this multiplies by three"
    tay
    load_address art_cards
    jmp far_open
.endproc

; In: A. Out: A, X = 16 times that, low and high; carry clear.
.proc times_tile_bytes
    pha
    .repeat 4
        lsr
    .endrepeat
    tax
    pla
    .repeat 4
        asl
    .endrepeat
    clc
    rts
.endproc

.rodata
; For each Stage: the next for a slot that holds a card, the next for an empty one, its Cell, and
; the frames for which it is held.
.macro stage_row dealt, empty, cell, frames
    .byte Stage::dealt, Stage::empty, Cell::cell, frames
.endmacro
stages:
    stage_row BACK,         GONE,         BACK,        0    ; FACE
    stage_row TURNING_AWAY, TURNING_AWAY, BACK,        0    ; PICKED
    stage_row BACK,         GONE,         BACK,        0    ; SWEPT
    stage_row BACK,         EDGE,         NARROW_FACE, 3    ; TURNING_AWAY
    stage_row BACK,         GONE,         EDGE,        2    ; EDGE
    stage_row BACK,         GONE,         GAP,         0    ; GONE
    stage_row NARROW_BACK,  GONE,         BACK,        5    ; BACK
    stage_row TURNING_UP,   EDGE,         NARROW_BACK, 1    ; NARROW_BACK
    stage_row FACE,         EDGE,         NARROW_FACE, 1    ; TURNING_UP
after_when_dealt = stages
after_when_empty = stages + 1
stage_cells      = stages + 2
stage_holds      = stages + 3

slot_columns:
    .repeat ROOM_SIZE, number
        .byte CARDS_COLUMN + number * CARD_PITCH
    .endrepeat
first_tiles:
    .repeat ROOM_SIZE, number
        .byte ART_CARDS_FIRST_TILE + number * ART_CARDS_SLOT_TILES
    .endrepeat
map_offsets:
    .repeat ROOM_SIZE, number
        .byte number * CARD_TILES
    .endrepeat
