; The journey: one page of doors that get steadily harder, with a floor for each difficulty.
; It saves nothing of its own. A door is won once the map of its difficulty says so.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "deck.inc"
.include "display.inc"
.include "doors.inc"
.include "fields.inc"
.include "hero.inc"
.include "medals.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "save.inc"
.include "screens.inc"
.include "sound.inc"
.include "text.inc"

.export journey_medals

HEADING_ROW = 2
GOAL_ROW = 4
SUN_COLUMN = 24
SUN_ROW = 22
.assert JOURNEY_SIZE = DOOR_COUNT && FLOOR_SIZE = DOORS_A_FLOOR, error, "the journey is one page"

.bss
journey_medals: .res Medal::GOLD + 1    ; how many doors have each Medal
unwon = journey_medals + Medal::NONE
door:           .res 1
floor:          .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

; After a game behind one of its doors. The first win of the last of them leads to the finale.
.proc journey_continue
    jsr load
    lda unwon
    bne show
    lda hp
    beq show
    lda best_before
    cmp #CARD_COUNT
    bcs show
    jmp finale_enter
.endproc

.proc journey_enter
    jsr load
.endproc
.assert * = show, error, "journey_enter falls through"

; Selects the first door that is still to be won.
.proc show
    jsr progress_restore_options ; the tutorial has had others
    set_screen Screen::JOURNEY, update, doors_draw
    lda #TUNE_TITLE
    jsr theme_play
    load_screen art_journey
    jsr draw_fixed_text
    jsr draw_sun
    load_address door_results
    ldy #JOURNEY_SIZE
    jsr doors_first_uncleared
    sty door_selected
    jmp doors_open
.endproc

; Fills in the doors, and counts their medals. Reading a map takes a good part of a frame.
.proc load
    ldx #Medal::GOLD
    lda #0
    sta door
clear:
    sta journey_medals,x
    dex
    bpl clear
    sta floor
next_floor:
    jsr next_frame
    lda floor
    jsr records_load_map
next_door:
    ldx door
    lda floor
    sta door_difficulties,x
    lda journey_dungeons,x
    sta door_numbers,x
    tay
    lda map_results-1,y
    sta door_results,x
    jsr door_medal
    inc journey_medals,x
    ldx door
    inc door
    lda door
    sta door_labels,x
    ldx floor
    cmp floor_ends,x
    bne next_door
    inc floor
    cmp #JOURNEY_SIZE
    bne next_floor
    jmp next_frame
.endproc

; The picture is still dark, and text_draw waits whenever the queue is full.
.proc draw_fixed_text
    text_area WIDE_COLUMN, WIDE_WIDTH
    jsr text_end_line
    lda #JOURNEY_SIZE
    sec
    sbc unwon
    sta said_total
    jsr say_journey_heading
    lda #HEADING_ROW
    jsr text_draw
    jsr print_goal
    lda #GOAL_ROW
    jsr text_draw
    jsr say_journey_hints
    lda #HINTS_ROW
    jsr text_draw

    text_area SIDE_COLUMN, SIDE_WIDTH
    .repeat Difficulty::COUNT, level
        lda #level
        jsr say_from_levels_difficulties
        lda #DOORS_ROW + level * DOOR_PITCH + 1
        jsr text_draw
    .endrepeat
    rts
.endproc

.proc draw_sun
    lda #SUN_COLUMN
    sta cell_column
    lda #SUN_ROW
    sta cell_row
    ldy #0                      ; caged
    lda unwon
    bne chosen
    iny
chosen:
    lda art_sun_palettes,y
    pha
    choose_cell art_sun, ART_SUN_COLUMNS, ART_SUN_ROWS
    jsr cell_draw
    pla
    tax
    jmp cell_paint
.endproc

.proc print_goal
    lda unwon
    beq complete
    lda save_read_only
    bne not_saving
    jmp say_journey_goal
not_saving:
    jmp say_journey_not_saving
complete:
    jmp say_journey_complete
.endproc

.proc update
    lda unwon
    bne choose
    if_pressed PAD_START, finale
choose:
    if_pressed PAD_A | PAD_START, enter
    if_pressed PAD_B, leave
    if_pressed PAD_SELECT, map
    ldx door_selected
    ldy #JOURNEY_SIZE
    jsr doors_step
    sta door_selected
    rts
finale:
    jmp finale_enter
enter:
    jsr door_is_under_way
    beq continue
    jmp doors_enter
continue:
    play_effect EFFECT_CHOOSE
    jmp progress_continue
leave:
    jmp title_enter
map:
    jmp map_enter
.endproc

.rodata
floor_ends: .byte FLOOR_SIZE, 2 * FLOOR_SIZE, 3 * FLOOR_SIZE, JOURNEY_SIZE
