; The screens that are mostly read: how to play, the credits, and the pause.

.include "nes.inc"
.include "art.inc"
.include "cells.inc"
.include "flows.inc"
.include "guide.inc"
.include "ladder.inc"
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

.proc learn_enter
    open_menu Screen::LEARN, learn, title_enter, title_enter
    load_page_screen
    rts
.endproc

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
    print "PAGE "
    ldx lesson
    inx
    txa
    jsr text_add_number
    print {" OF ", '0' + LESSON_COUNT}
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

; Which game this is.
.proc print_game
    lda guide_step
    bne guided
    lda rung
    beq code
    jsr ladder_print_rung
    print ", "
code:
    print "DEAL "
    jmp code_print
guided:
    print "YOUR FIRST GAME"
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
    heading "- THE GOAL -"
    line  9, "SCORE POINTS BY MATCHING"
    line 11, "CARDS. ON YOUR TURN: DRAW,"
    line 13, "PLAY, ICE OR SKIP."
    line 15, "WHEN DEATH IS DRAWN, THE"
    line 17, "HIGHEST SCORE WINS."
    end_page
drawing:
    heading "- DRAW -"
    line  9, "TAKE A CARD FROM THE PILE."
    line 11, "YOUR ROW HOLDS 15. DEATH IS"
    line 13, "IN THE RED HALF OF THE PILE."
    line 15, "CARDS STILL HELD AT THE END"
    line 17, "SCORE NOTHING."
    end_page
playing:
    heading "- PLAY -"
    line  9, "PLAY A CARD THAT MATCHES"
    line 11, "ANOTHER, IN ANY ROW. BOTH"
    line 13, "BURN. YOU SCORE ITS NUMBER."
    line 15, "IF SEVERAL MATCH, CHANCE"
    line 17, "PICKS THE ONE THAT BURNS."
    end_page
icing:
    heading "- ICE -"
    line  9, "HOLD THREE ALIKE TO ICE ONE."
    line 11, "IT DESTROYS ALL THAT MATCH,"
    line 13, "IN EVERY ROW, AND GOES TOO."
    line 15, "EACH MATCH SCORES DOUBLE:"
    line 17, "THREE SIXES MAKE 12 + 12."
    end_page
skipping:
    heading "- SKIP -"
    line  9, "LET YOUR TURN PASS."
    line 11, "WHEN EVERYONE HAS SKIPPED,"
    line 13, "THE NEXT PLAYER MUST MOVE."
    line 15, ""
    line 17, ""
    end_page
controls:
    heading "- THE BUTTONS -"
    line  9, "LEFT, RIGHT: PICK A CARD"
    line 11, "UP, DOWN: PICK A MOVE"
    line 13, "A: MAKE THE MOVE"
    line 15, "B, SELECT: HURRY THE RIVALS"
    line 17, "START: PAUSE"
    end_page

.define LESSONS goal, drawing, playing, icing, skipping, controls
lessons_low:  .lobytes LESSONS
lessons_high: .hibytes LESSONS
.assert * - lessons_high = LESSON_COUNT, error, "LESSON_COUNT is out of date"
lesson_portraits: .byte 9, DEATH, 7, 6, 2, 11

learn:
    button 19, "PLAY THE FIRST GAME", guide_enter
    button 21, "READ THE RULES", how_to_enter
    button 23, "NOT NOW", title_enter
    line    5, "- HOW TO PLAY -"
    line    9, "GRUB THE GOBLIN WILL PLAY"
    line   11, "A SHORT GAME WITH YOU, AND"
    line   13, "EACH MOVE IS EXPLAINED."
    end_page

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
    line  3, "- PAUSED -"
    line  5, print_game
    line  8, "PLAY BURNS TWO ALIKE, AND"
    line 10, "SCORES THEIR NUMBER ONCE."
    line 13, "ICE NEEDS THREE ALIKE, AND"
    line 15, "EACH MATCH SCORES DOUBLE."
    line 18, "DEATH ENDS THE GAME."
    end_page
