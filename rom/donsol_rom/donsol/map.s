; The map of one difficulty's numbered dungeons, with its records.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "deal_code.inc"
.include "deck.inc"
.include "display.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"
.include "text.inc"
.include "vram.inc"

DOORS_A_FLOOR = 10
DOORS_COLUMN = 2
DOORS_ROW = 6
BANNER_COLUMN = 6
BANNER_ROW = 2
FIGURES_COLUMN = 23
FIGURES_WIDTH = 7
FIGURES_ROW = 4                 ; of the first, and they are four apart
CAPTION_COLUMN = 2
CAPTION_WIDTH = 28
CAPTION_ROW = 26
HINTS_ROW = 27

; The cells of the picture "doors". Then come the same again, selected.
.enum Door
    SEALED
    FALLEN
    CLEARED
    COUNT
.endenum

; What there is to draw, in order: the banner's palette and its tiles, the figures, and the doors.
FIRST_FIGURE_STEP = 2
FIGURE_COUNT = 6
FIRST_DOOR_STEP = FIRST_FIGURE_STEP + FIGURE_COUNT
STEP_COUNT = FIRST_DOOR_STEP + MAP_SIZE

cell_units DOOR_DRAW, DOOR_PAINT, ART_DOORS_COLUMNS, ART_DOORS_ROWS
cell_units BANNER_DRAW, BANNER_PAINT, ART_BANNERS_COLUMNS, ART_BANNERS_ROWS
DOOR_UNITS = DOOR_DRAW + DOOR_PAINT
SELECTION_UNITS = 2 * DOOR_UNITS + CAPTION_WIDTH + VRAM_ENTRY_UNITS ; the caption has no ink
.assert .max(SELECTION_UNITS, BANNER_DRAW) <= VRAM_UNIT_LIMIT, error, "it would never be drawn"
NOWHERE = $FF

.bss
selected:  .res 1               ; from 0
shown:     .res 1               ; the door that the caption tells of, or NOWHERE
next_step: .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

; Selects the title's dungeon, or else the first that is still to be cleared.
.proc map_enter
    set_screen Screen::MAP, update, draw
    play_effect EFFECT_CHOOSE
    load_screen art_map
    jsr draw_hints
    jsr show_difficulty
    ldx dungeon
    dex
    bpl select
next_door:
    inx
    cpx #MAP_SIZE - 1
    beq select
    lda map_results,x
    cmp #CARD_COUNT + 1
    bcs next_door
select:
    stx selected
    rts
.endproc

.proc show_difficulty
    lda #0
    sta next_step
    lda #NOWHERE
    sta shown
    lda difficulty
    jmp records_load_map
.endproc

.proc update
    jsr pad_repeat
    if_pressed PAD_A | PAD_START, enter
    if_pressed PAD_B, leave
    if_pressed PAD_SELECT, next_difficulty
    jsr pad_step_across
    bne move
    jsr pad_step_down
    beq done
    asl
    lda #DOORS_A_FLOOR
    bcc move
    lda #<-DOORS_A_FLOOR
move:
    clc
    adc selected
    bpl not_before
    clc
    adc #MAP_SIZE
not_before:
    cmp #MAP_SIZE
    bcc moved
    sbc #MAP_SIZE
moved:
    sta selected
    play_effect EFFECT_MOVE
done:
    rts

next_difficulty:
    play_effect EFFECT_MOVE
    lda #1
    jsr difficulty_step
    jsr progress_note_options
    jmp show_difficulty
enter:
    jsr code_forget
    ldx selected
    inx
    stx dungeon
    jmp title_start_game
leave:
    jmp title_enter
.endproc

; The selection comes first, so that it keeps up with the pad while the rest is still being drawn.
.proc draw
    lda selected
    cmp shown
    beq next
    lda #SELECTION_UNITS
    jsr vram_has_room
    bcs done
    ldx shown
    bmi new_selection
    jsr draw_door
new_selection:
    ldx selected
    stx shown
    jsr draw_door
    jsr draw_caption
next:
    ldx next_step
    cpx #FIRST_FIGURE_STEP
    bcc draw_banner
    cpx #STEP_COUNT
    beq done
    .assert DOOR_UNITS >= FIGURES_WIDTH + VRAM_ENTRY_UNITS, error, "a figure takes no more"
    lda #DOOR_UNITS
    jsr vram_has_room
    bcs done
    inc next_step
    txa
    cmp #FIRST_DOOR_STEP
    bcc figure
    sbc #FIRST_DOOR_STEP
    tax
    jsr draw_door
    jmp next
figure:
    sbc #FIRST_FIGURE_STEP - 1  ; the carry is clear
    tax
    jsr draw_figure
    jmp next
done:
    rts
.endproc

; In: X = 0 to paint it, or 1 for its tiles. Together they may be more than the queue holds.
.proc draw_banner
    lda banner_units,x
    jsr vram_has_room
    bcs done
    lda #BANNER_COLUMN
    sta cell_column
    lda #BANNER_ROW
    sta cell_row
    ldy difficulty
    choose_cell art_banners, ART_BANNERS_COLUMNS, ART_BANNERS_ROWS
    inc next_step
    txa
    beq paint
    jmp cell_draw
paint:
    ldy difficulty
    ldx art_banners_palettes,y
    jmp cell_paint
done:
    rts
.endproc

; In: X = a dungeon, from 0.
.proc draw_door
    txa
    ldy #DOORS_ROW - ART_DOORS_ROWS
    sec
next_floor:
    .repeat ::ART_DOORS_ROWS
        iny
    .endrepeat
    sbc #DOORS_A_FLOOR
    bcs next_floor
    sty cell_row
    adc #DOORS_A_FLOOR
    .assert ART_DOORS_COLUMNS = 2, error, "ASL multiplies by it"
    asl
    adc #DOORS_COLUMN
    sta cell_column

    lda #Door::SEALED
    ldy map_results,x
    beq selection
    cpy #CARD_COUNT + 1
    .assert Door::CLEARED = Door::FALLEN + 1, error, "the carry chooses"
    adc #Door::FALLEN
selection:
    cpx selected
    bne chosen
    adc #Door::COUNT - 1        ; the carry is set
chosen:
    pha
    tay
    choose_cell art_doors, ART_DOORS_COLUMNS, ART_DOORS_ROWS
    jsr cell_draw
    pla
    tay
    ldx art_doors_palettes,y
    jmp cell_paint
.endproc

; In: the queue is empty.
.proc draw_hints
    text_area CAPTION_COLUMN, CAPTION_WIDTH
    lda #0
    sta text_length
    print {INK_MAP_HINT, "A:ENTER B:BACK SELECT:LEVEL"}
    lda #HINTS_ROW
    jmp text_draw
.endproc

.proc draw_caption
    text_area CAPTION_COLUMN, CAPTION_WIDTH
    lda #0
    sta text_length
    print "DUNGEON "
    ldx selected
    inx
    txa
    jsr text_add_number
    ldx selected
    ldy map_results,x
    beq untried
    dey
    tya
    pha
    cmp #CARD_COUNT
    bcs cleared
    print " - FELL AT "
    pla
    jsr text_add_number
    print " XP"
    jmp finish
cleared:
    print {" ", STAR, " BEST "}
    pla
    jsr text_add_number
    jmp finish
untried:
    print " - UNTRIED"
finish:
    lda #CAPTION_ROW
    jmp text_draw
.endproc

; In: X = which, from the top: cleared, wins, losses, streak, best streak, best score.
.proc draw_figure
    text_area FIGURES_COLUMN, FIGURES_WIDTH
    lda #0
    sta text_length
    txa
    pha
    jsr print_figure
    pla
    asl
    asl
    adc #FIGURES_ROW
    jmp text_draw
.endproc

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
banner_units: .byte BANNER_PAINT, BANNER_DRAW
