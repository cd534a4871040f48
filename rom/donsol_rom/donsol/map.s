; The map of one difficulty's numbered dungeons, a page of doors at a time, with its records.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "deck.inc"
.include "display.inc"
.include "doors.inc"
.include "fields.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"
.include "sprites.inc"
.include "text.inc"
.include "vram.inc"

BANNER_COLUMN = 6
BANNER_ROW = 2
FIGURES_ROW = 4                 ; of the first, and they are four apart
MORE_X = 92                     ; the arrows that show that there are further pages
MORE_ABOVE_Y = 40
MORE_BELOW_Y = 174
POINTER_UP = 2
POINTER_DOWN = 3

; What there is to draw, in order: the banner's palette and its tiles, the hints, and the figures.
HINTS_STEP = 2
FIGURE_COUNT = 6
STEP_COUNT = HINTS_STEP + 1 + FIGURE_COUNT

cell_units BANNER_DRAW, BANNER_PAINT, ART_BANNERS_COLUMNS, ART_BANNERS_ROWS
.assert BANNER_DRAW <= VRAM_UNIT_LIMIT, error, "it would never be drawn"
.assert MAP_SIZE .mod DOOR_COUNT = 0, error, "the map is whole pages"

.bss
page_start: .res 1              ; the first door's place on the map, from 0
next_step:  .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

; Selects the dungeon that was played last, or else the first that is still to be cleared.
.proc map_enter
    set_screen Screen::MAP, update, draw
    play_effect EFFECT_CHOOSE
    load_screen art_map
    jsr load_difficulty
    ldy dungeon
    dey
    bpl select
    load_address map_results
    ldy #MAP_SIZE
    jsr doors_first_uncleared
select:
    tya
    jsr find_page
    stx page_start
.endproc
.assert * = show_page, error, "map_enter falls through"

.proc show_page
    ldx #0
    ldy page_start
next_door:
    lda difficulty
    sta door_difficulties,x
    lda map_results,y
    sta door_results,x
    iny
    tya
    sta door_numbers,x
    sta door_labels,x
    inx
    cpx #DOOR_COUNT
    bne next_door
    jsr doors_open
    ldy #POINTER_UP
    add_sprite art_pointers, MORE_X, MORE_ABOVE_Y
    ldy #POINTER_DOWN
    add_sprite art_pointers, MORE_X, MORE_BELOW_Y
    rts
.endproc

; In: A = a place on the map. Out: door_selected, X = the start of its page.
.proc find_page
    tay
    sec
next_page:
    sta door_selected
    sbc #DOOR_COUNT
    bcs next_page
    tya
    sec
    sbc door_selected
    tax
    rts
.endproc

.proc load_difficulty
    lda #0
    sta next_step
    lda difficulty
    jmp records_load_map
.endproc

.proc update
    if_pressed PAD_A | PAD_START, enter
    if_pressed PAD_B, leave
    if_pressed PAD_SELECT, next_difficulty
    lda page_start
    clc
    adc door_selected
    tax
    ldy #MAP_SIZE
    jsr doors_step
    jsr find_page
    cpx page_start
    stx page_start
    bne turn_page
    rts

next_difficulty:
    play_effect EFFECT_MOVE
    lda #1
    jsr difficulty_step
    jsr progress_note_options
    jsr load_difficulty
turn_page:
    jmp show_page
enter:
    jmp doors_enter
leave:
    jmp title_enter
.endproc

.proc draw
    jsr doors_draw
next:
    ldx next_step
    cpx #STEP_COUNT
    beq done
    lda step_units,x
    jsr vram_has_room
    bcs done
    inc next_step
    jsr draw_step
    jmp next
done:
    rts
.endproc

; In: X = the step.
.proc draw_step
    lda #0
    sta text_length
    cpx #HINTS_STEP
    bcc draw_banner
    beq draw_hints
    text_area SIDE_COLUMN, SIDE_WIDTH
    txa
    sbc #HINTS_STEP + 1         ; the carry is set
    pha
    tax
    jsr print_figure
    pla
    asl
    asl
    adc #FIGURES_ROW
    jmp text_draw
.endproc

.proc draw_hints
    text_area WIDE_COLUMN, WIDE_WIDTH
    ldx difficulty
    inx
    txa
    and #Difficulty::COUNT - 1
    sta said_difficulty
    jsr say_map_hints
    lda #HINTS_ROW
    jmp text_draw
.endproc

; In: X = 0 to paint it, or 1 for its tiles. Together they may be more than the queue holds.
.proc draw_banner
    lda #BANNER_COLUMN
    sta cell_column
    lda #BANNER_ROW
    sta cell_row
    ldy difficulty
    choose_cell art_banners, ART_BANNERS_COLUMNS, ART_BANNERS_ROWS
    txa
    beq paint
    jmp cell_draw
paint:
    ldy difficulty
    ldx art_banners_palettes,y
    jmp cell_paint
.endproc

; In: X = which, from the top: cleared, wins, losses, streak, best streak, best score.
.proc print_figure
    dex
    bmi print_cleared
    cpx #FIGURE_COUNT - 2
    bne count
    ldx difficulty
    lda best_scores,x
    jmp text_add_number
count:
    .assert best_streaks - wins = 3 * 2 * 4, lderror, "four tables of four words, in this order"
    txa
    asl
    asl
    ora difficulty
    asl
    tax
    lda wins,x
    sta text_word
    lda wins+1,x
    sta text_word+1
    jmp text_add_word
.endproc

.proc print_cleared
    ldx #MAP_SIZE - 1
    lda #0
next_door:
    ldy map_results,x
    cpy #CARD_COUNT + 1
    adc #0
    dex
    bpl next_door
    jmp text_add_number
.endproc

.rodata
step_units:
    .byte BANNER_PAINT, BANNER_DRAW, WIDE_WIDTH + TEXT_EXTRA_UNITS
    .res FIGURE_COUNT, SIDE_WIDTH + TEXT_EXTRA_UNITS
