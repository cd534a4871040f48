; The four slots. A move changes the state at once. The cards that it touched then flash in their
; places, and after that each slot closes up.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "display.inc"
.include "page.inc"
.include "rules.inc"
.include "screens.inc"
.include "sprites.inc"
.include "table.inc"
.include "text.inc"
.include "vram.inc"

SLOTS_ROW = 5
SLOTS_COLUMN = 2
SEAT_ROWS = 5
TABLE_SCROLL = 8                ; centres 15 cards that each lie on a block of attributes
PLACES = MOST_SEATS * SEAT_BYTES
cell_units DRAW_UNITS, PAINT_UNITS, ART_CARDS_COLUMNS, ART_CARDS_ROWS

.zeropage
next_place:  .res 1             ; the places from here on may be out of date
flash_left:  .res 1             ; frames
seat:        .res 1
card:        .res 1
copies:      .res 1

.bss
wanted: .res PLACES             ; a Cell for each place
shown:  .res PLACES

.code

; Clobbers: A, X, Y
.proc table_load
    load_screen art_table
    lda #TABLE_SCROLL
    sta display_scroll_x
    text_area SLOTS_COLUMN, 2 * SLOT_SIZE
    ldx #PLACES - 1
    lda #Cell::BLANK
clear:
    sta shown,x
    dex
    bpl clear
    lda #0
.endproc
.assert * = table_flash, error, "table_load falls through"

; Shows the state, with the last move's cards flashing first.
; In: A = for how many frames, or 0. Clobbers: A, X, Y
.proc table_flash
    sta flash_left
    lda #0
    sta next_place
    sta seat
    tay
next_seat:
    lda #1
    sta card
next_type:
    tya
    and #<~(SEAT_BYTES - 1)
    ora card
    tax
    lda held,x
    sta copies
    lda card
    cmp last_card
    bne plain
    jsr list_moved_card
    jmp listed
plain:
    jsr list_copies
listed:
    inc card
    lda card
    cmp #DEATH + 1
    bne next_type

    ldx seat
    lda #Cell::GAP
    cpx seats
    bcc fill
    lda #Cell::BLANK
fill:
    sta wanted,y
    iny
    tax
    tya
    and #SEAT_BYTES - 1
    beq filled
    txa
    jmp fill
filled:
    lda #Cell::BLANK            ; the 16th place is off the screen
    sta wanted-1,y
    inc seat
    cpy #PLACES
    bne next_seat
    rts
.endproc

; In: A = `card`, which the last move was made with, and as list_copies.
.proc list_moved_card
    ldx last_event
    cpx #Event::DREW_DEATH
    beq death
    ldx flash_left
    beq list_copies
    ldx last_event
    beq drawn
    jsr list_copies
    ldx seat
    lda lost,x
    sta copies
    lda last_event
    clc
    adc #Cell::FIRE - Event::PLAYED
    always bne, list_copies
drawn:
    ldx seat
    cpx last_seat
    bne list_copies
    dec copies
    jsr list_copies
    inc copies
    lda #Cell::BACK
    always bne, list_copies
death:
    ldx seat
    cpx last_seat
    bne list_copies
    inc copies
.endproc
.assert * = list_copies, error, "list_moved_card falls through"

; In: A = a Cell, `copies`, Y = an index into `wanted`. Out: Y is past them, `copies` = 0.
.proc list_copies
    ldx copies
    beq done
next_copy:
    sta wanted,y
    iny
    dec copies
    bne next_copy
done:
    rts
.endproc

.proc table_draw
    jsr page_draw
    ldx next_place
    cpx #PLACES
    bcc cards
    lda flash_left
    beq done
    inc main_busy
    dec flash_left
    bne done
    lda #0
    jmp table_flash
cards:
    inc main_busy
find:
    lda wanted,x
    cmp shown,x
    beq up_to_date
    stx next_place
    lda #DRAW_UNITS + PAINT_UNITS
    jsr vram_has_room
    bcs done
    jsr draw_card
    ldx next_place
up_to_date:
    inx
    cpx #PLACES
    bne find
    stx next_place
    lda flash_left
    beq table_place_cursor
done:
    rts
.endproc

; Puts the cursor on the first copy of the selected card. Clobbers: A, X, Y
.proc table_place_cursor
    lda screen
    cmp #Screen::HOW_TO         ; there the sprites are the menu's
    beq done
    jsr sprites_clear
    lda screen
    cmp #Screen::PLAYING
    bne done
    ldx turn
    lda seat_kinds,x
    bne done
    ldy cursor
    beq done
    lda seat_rows,x
    asl
    asl
    asl
    sta sprite_y
    lda #0
    sta sprite_x
count_lower:
    dey
    beq place
    tya
    jsr rules_own_index
    lda held,x
    clc
    adc sprite_x
    sta sprite_x
    always bpl, count_lower
place:
    lda sprite_x
    .repeat 4
        asl
    .endrepeat
    adc #SLOTS_COLUMN * 8 - TABLE_SCROLL
    sta sprite_x
    add_sprite art_cursor
done:
    rts
.endproc

; In: X = a place.
.proc draw_card
    txa
    and #SEAT_BYTES - 1
    asl
    adc #SLOTS_COLUMN
    sta cell_column
    txa
    .repeat 4
        lsr
    .endrepeat
    tay
    lda seat_rows,y
    sta cell_row
    lda wanted,x
    sta shown,x
    pha
    tay
    choose_cell art_cards, ART_CARDS_COLUMNS, ART_CARDS_ROWS
    jsr cell_draw
    pla
    tay
    ldx art_cards_palettes,y
    jmp cell_paint
.endproc

.rodata
seat_rows:
    .repeat MOST_SEATS, number
        .byte SLOTS_ROW + number * SEAT_ROWS
    .endrepeat
