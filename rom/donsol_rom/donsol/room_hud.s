; The numbers and gauges above the cards.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "deck.inc"
.include "hero.inc"
.include "mood.inc"
.include "room.inc"
.include "rules.inc"
.include "text.inc"
.include "vram.inc"

NUMBERS_ROW = 3
SP_COLUMN = 13
XP_COLUMN = 23
HP_NUMBER_COLUMN = HP_COLUMN + 5
HUD_HP_AT = NAMETABLE + NUMBERS_ROW * ROW + HP_NUMBER_COLUMN
HUD_SP_AT = NAMETABLE + NUMBERS_ROW * ROW + SP_COLUMN + 5
HUD_XP_AT = NAMETABLE + NUMBERS_ROW * ROW + XP_COLUMN + 5
cell_units UNUSED, PAINT_UNITS, GAUGE_TILES, 1
NUMBERS_UNITS = 3 * VRAM_ENTRY_UNITS + 3 * 2 + PAINT_UNITS
GAUGE_UNITS = GAUGE_TILES + VRAM_ENTRY_UNITS + PAINT_UNITS

; The first cell of each row of the picture "gauges", which runs from empty to full.
.enum Gauge
    HP   = 0
    SICK = 4
    SP   = 8
    XP   = 12
.endenum

.zeropage
steps: .res 1
gauge: .res 1

.bss
hud_hp:     .res 1              ; the steps of these two gauges, which lag behind after a move
hud_shield: .res 1
.assert hud_shield = hud_hp + 1, error, "`approach` takes either by its index"

.segment "MORECODE"             ; the fixed bank is left to the music

; Clobbers: A, X, Y
.proc hud_draw_numbers
    lda room_stale
    .assert STALE_NUMBERS = 1, error, "LSR puts it in the carry"
    lsr
    bcc done
    lda #NUMBERS_UNITS
    jsr vram_has_room
    bcc draw
done:
    rts
draw:
    dec room_stale
    store_address HUD_HP_AT, vram_address
    lda hp
    jsr queue_number
    ldy hp
    cpy #LOW_HP + 1
    bcs hp_drawn
    jsr redden_hp
hp_drawn:
    store_address HUD_XP_AT, vram_address
    lda xp
    jsr queue_number
    store_address HUD_SP_AT, vram_address
    lda shield
    always bpl, queue_number
.endproc

; In: Y = the HP, X = the index in the queue that follows its number.
.proc redden_hp
    .assert LOW_HP < 10, error, "it is one digit"
    lda art_hud_red + '0' - ' ',y
    sta vram_queue-1,x
    ldx art_hud_red_palettes
    bmi done
    lda #HP_NUMBER_COLUMN
    sta cell_column
    lda #NUMBERS_ROW
    sta cell_row
    lda #1
    sta cell_columns
    sta cell_rows
    jmp cell_paint
done:
    rts
.endproc

; In: A = 0 to 99, vram_address. Out: X = the index in the queue that follows.
.proc queue_number
    pha
    ldy #2
    jsr vram_row
    pla
    ldy #'0'
    sec
count_tens:
    iny
    sbc #10
    bcs count_tens
    adc #10 + '0'
    pha
    dey
    tya
    cmp #'0'
    bne put_tens
    lda #' '
put_tens:
    jsr put_character
    pla
.endproc
.assert * = put_character, error, "queue_number falls through"

.proc put_character
    tay
    lda art_font - ' ',y
    sta vram_queue,x
    inx
    rts
.endproc

; Moves the gauges on by one frame, whether or not there is time to draw them. Clobbers: A, X, Y
.proc hud_drain
    ldx #0
    lda hp
    jsr approach
    inx
    lda shield
    asl
.endproc
.assert * = approach, error, "hud_drain falls through"

; A gauge covers a quarter of the way in each frame, so even a full one is empty in nine.
; In: A = the steps that it is due to show, X = 0 for HP or 1 for the shield.
.proc approach
    cmp hud_hp,x
    beq done
    ldy motion_age
    cpy #PICK_FRAMES
    bcs store
    sec
    sbc hud_hp,x
    bmi quarter                 ; shifting rounds down, which is away from 0 only for a loss
    clc
    adc #3
quarter:
    .repeat 2
        cmp #$80
        ror
    .endrepeat
    clc
    adc hud_hp,x
store:
    sta hud_hp,x
    lda room_stale
    ora gauge_parts,x
    sta room_stale
done:
    rts
.endproc

; Clobbers: A, X, Y
.proc hud_draw_gauges
    unless_stale STALE_HP_GAUGE, shield_gauge
    ldy #Gauge::HP
    lda potion_sick
    beq well
    ldy #Gauge::SICK
well:
    lda hud_hp
    ldx #HP_COLUMN
    jsr draw_gauge
    bcs done
    set_fresh STALE_HP_GAUGE
shield_gauge:
    unless_stale STALE_SP_GAUGE, xp_gauge
    lda hud_shield
    ldy #Gauge::SP
    ldx #SP_COLUMN
    jsr draw_gauge
    bcs done
    set_fresh STALE_SP_GAUGE
xp_gauge:
    unless_stale STALE_XP_GAUGE, done
    ldx xp
    lda xp_steps,x
    ldy #Gauge::XP
    ldx #XP_COLUMN
    jsr draw_gauge
    bcs done
    set_fresh STALE_XP_GAUGE
done:
    rts
.endproc

; In: A = the steps that are full, X = the column, Y = the Gauge.
; Out: carry set if it does not fit this frame.
.proc draw_gauge
    sta steps
    lda #GAUGE_UNITS
    jsr vram_has_room
    bcs done
    sty gauge
    stx cell_column
    lda #GAUGES_ROW
    sta cell_row
    jsr vram_seek
    ldy #GAUGE_TILES
    sty cell_columns
    jsr vram_row
next_tile:
    lda steps
    cmp #STEPS_A_TILE
    bcc partly_full
    lda #STEPS_A_TILE
partly_full:
    pha
    ora gauge
    tay
    lda art_gauges,y
    sta vram_queue,x
    pla
    eor #$FF
    sec
    adc steps
    sta steps
    inx
    cpx vram_length
    bne next_tile

    ldy gauge
    ldx art_gauges_palettes + STEPS_A_TILE,y
    lda #1
    sta cell_rows
    jsr cell_paint
    clc
done:
    rts
.endproc

.rodata
gauge_parts: .byte STALE_HP_GAUGE, STALE_SP_GAUGE
xp_steps:
    .repeat CARD_COUNT + 1, points
        .byte points * GAUGE_TILES * STEPS_A_TILE / CARD_COUNT
    .endrepeat
