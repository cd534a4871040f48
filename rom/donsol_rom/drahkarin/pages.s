; The screens that are only read: how to play, the credits, and the pause.

.include "nes.inc"
.include "art.inc"
.include "cells.inc"
.include "flows.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"
.include "vram.inc"

LESSON_COUNT = 6
CARDS_COLUMN = 4
CARDS_ROW = 3
LESSON_PORTRAIT_COLUMN = 13
cell_units DRAW_UNITS, PAINT_UNITS, ART_CARDS_COLUMNS, ART_CARDS_ROWS

.zeropage
lesson:     .res 1
cards_left: .res 1

.code

; Each lesson lies between a row of all the cards and a portrait.
.proc how_to_enter
    set_screen Screen::HOW_TO, update_how_to, draw_how_to
    load_screen art_table
    text_area 2, 28
    lda #LESSON_PORTRAIT_COLUMN
    jsr portrait_open
    lda #DEATH
    sta cards_left
    lda #0
    sta lesson
.endproc
.assert * = turn_lesson, error, "how_to_enter falls through"

; In: A = 1 or -1. The lessons end at the title.
.proc turn_lesson
    clc
    adc lesson
    bmi done
    cmp #LESSON_COUNT
    beq leave
    sta lesson
    tay
    lda lesson_portraits,y
    sta portrait_wanted
    lda lessons_low,y
    ldx lessons_high,y
    jmp page_open
done:
    rts
.endproc

.proc draw_how_to
    jsr page_draw
    jsr portrait_draw
    ldy cards_left
    beq done
    lda #DRAW_UNITS + PAINT_UNITS
    jsr vram_has_room
    bcs done
    tya
    asl
    adc #CARDS_COLUMN - 2
    sta cell_column
    lda #CARDS_ROW
    sta cell_row
    choose_cell art_cards, ART_CARDS_COLUMNS, ART_CARDS_ROWS
    jsr cell_draw
    ldy cards_left
    dec cards_left
    ldx art_cards_palettes,y
    jmp cell_paint
done:
    rts
.endproc

.proc update_how_to
    jsr page_update
    bcc done
    if_pressed PAD_A | PAD_B | PAD_START, leave
done:
    rts
.endproc

.proc print_lesson_number
    ldx lesson
    inx
    txa
    jsr text_add_number
    print {"/", '0' + LESSON_COUNT}
    rts
.endproc

.proc leave
    jmp title_enter
.endproc

.proc credits_enter
    open_credits Screen::CREDITS, credits, title_enter
    rts
.endproc

.proc pause_enter
    open_pause Screen::PAUSE, pause, play_resume
    rts
.endproc

.proc quit
    jsr progress_set_aside
    jmp title_enter
.endproc

.rodata
.macro heading text
    choice 19, print_lesson_number, turn_lesson
    line  7, text
.endmacro

goal:
    heading "- THE HOARD -"
    line  9, "EACH CARD IS WORTH ITS"
    line 11, "NUMBER. ON YOUR TURN: DRAW,"
    line 13, "PLAY, ICE OR SKIP."
    line 15, "WHEN DEATH IS DRAWN, THE"
    line 17, "HIGHEST SCORE WINS."
    end_page
drawing:
    heading "- DRAW -"
    line  9, "TAKE THE TOP CARD. A SLOT"
    line 11, "HOLDS 15. DEATH LIES IN THE"
    line 13, "RED HALF OF THE PILE."
    line 15, "CARDS STILL HELD AT THE END"
    line 17, "SCORE NOTHING."
    end_page
playing:
    heading "- PLAY -"
    line  9, "A CARD NEEDS ANOTHER COPY"
    line 11, "ON THE BOARD, EVEN YOURS."
    line 13, "IT AND ONE COPY, CHOSEN AT"
    line 15, "RANDOM, ARE REMOVED. YOU"
    line 17, "SCORE ITS NUMBER ONCE."
    end_page
icing:
    heading "- ICE -"
    line  9, "WITH THREE OF A KIND, ONE"
    line 11, "DESTROYS EVERY OTHER COPY"
    line 13, "ON THE BOARD AND LEAVES TOO."
    line 15, "YOU SCORE TWICE ITS NUMBER"
    line 17, "FOR EACH THAT IT DESTROYED."
    end_page
skipping:
    heading "- SKIP -"
    line  9, "DO NOTHING. AFTER A FULL"
    line 11, "ROUND OF SKIPS, THE NEXT"
    line 13, "PLAYER HAS TO MOVE."
    line 15, ""
    line 17, ""
    end_page
controls:
    heading "- THE PADS -"
    line  9, "LEFT, RIGHT: CHOOSE A CARD"
    line 11, "UP, DOWN: CHOOSE THE MOVE"
    line 13, "A: MAKE IT"
    line 15, "B, SELECT: HURRY COMPUTERS"
    line 17, "EITHER PAD WORKS."
    end_page

.define LESSONS goal, drawing, playing, icing, skipping, controls
lessons_low:  .lobytes LESSONS
lessons_high: .hibytes LESSONS
.assert * - lessons_high = LESSON_COUNT, error, "LESSON_COUNT is out of date"
lesson_portraits: .byte 9, DEATH, 7, 6, 2, 11

credits:
    line  5, "* DRAHKARIN *"
    line  9, "DESIGNED IN 1993 BY"
    line 11, "ED T. TOTON III"
    line 16, "THIS INDEPENDENT VERSION"
    line 18, "HAS ITS OWN CODE, ART AND"
    line 20, "MUSIC, UNDER THE MIT"
    line 22, "LICENCE"
    end_page

pause:
    button 21, "RESUME", play_resume
    choice 23, theme_print_switch, progress_switch_music
    button 25, "QUIT TO TITLE", quit
    line  4, "- PAUSED -"
    line  7, "PLAY: A CARD AND ONE OTHER"
    line  9, "COPY GO, FOR ITS NUMBER."
    line 12, "ICE THREE OF A KIND: TWICE"
    line 14, "THAT FOR EACH OTHER COPY."
    line 16, "DEATH ENDS THE GAME."
    line 18, code_print
    end_page
