; The screens that are only read: how to play, the credits, and the pause.

.include "nes.inc"
.include "art.inc"
.include "flows.inc"
.include "pad.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"

LESSON_COUNT = 6

.zeropage
lesson: .res 1

.code

; The lessons lie under a slot with one card of each type.
.proc how_to_enter
    set_screen Screen::HOW_TO, update_how_to, table_draw
    lda seats
    pha
    ldx #MOST_SEATS * SEAT_BYTES - 1
fill_slots:
    lda #0
    cpx #TYPES + 1
    bcs store
    lda #1
store:
    sta held,x
    dex
    bpl fill_slots
    sta seats
    lda #0
    sta last_card
    sta lesson
    jsr table_load
    pla
    sta seats
    text_area 2, 28
    lda #0
    sta display_scroll_x        ; the menu's pointers expect none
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
    lda lessons_low,y
    ldx lessons_high,y
    jmp page_open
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

.rodata
.macro heading text
    choice 26, print_lesson_number, turn_lesson
    line 11, text
.endmacro

goal:
    heading "- THE HOARD -"
    line 14, "EACH CARD IS WORTH ITS"
    line 16, "NUMBER. ON YOUR TURN: DRAW,"
    line 18, "PLAY, ICE OR SKIP."
    line 20, "WHEN DEATH IS DRAWN, THE"
    line 22, "HIGHEST SCORE WINS."
    end_page
drawing:
    heading "- DRAW -"
    line 14, "TAKE THE TOP CARD. A SLOT"
    line 16, "HOLDS 15. DEATH LIES IN THE"
    line 18, "BOTTOM HALF OF THE PILE."
    line 20, "CARDS STILL HELD AT THE END"
    line 22, "SCORE NOTHING."
    end_page
playing:
    heading "- PLAY -"
    line 14, "A CARD NEEDS ANOTHER COPY"
    line 16, "ON THE BOARD, EVEN YOURS."
    line 18, "IT AND ONE COPY, CHOSEN AT"
    line 20, "RANDOM, ARE REMOVED. YOU"
    line 22, "SCORE ITS NUMBER ONCE."
    end_page
icing:
    heading "- ICE -"
    line 14, "WITH THREE OF A KIND, ONE"
    line 16, "DESTROYS EVERY OTHER COPY"
    line 18, "ON THE BOARD AND LEAVES TOO."
    line 20, "YOU SCORE TWICE ITS NUMBER"
    line 22, "FOR EACH THAT IT DESTROYED."
    end_page
skipping:
    heading "- SKIP -"
    line 14, "DO NOTHING. AFTER A FULL"
    line 16, "ROUND OF SKIPS, THE NEXT"
    line 18, "PLAYER HAS TO MOVE."
    line 20, ""
    line 22, ""
    end_page
controls:
    heading "- THE PADS -"
    line 14, "LEFT, RIGHT: CHOOSE A CARD"
    line 16, "UP, DOWN: CHOOSE THE MOVE"
    line 18, "A: MAKE IT"
    line 20, "B, SELECT: HURRY COMPUTERS"
    line 22, "EITHER PAD WORKS."
    end_page

.define LESSONS goal, drawing, playing, icing, skipping, controls
lessons_low:  .lobytes LESSONS
lessons_high: .hibytes LESSONS
.assert * - lessons_high = LESSON_COUNT, error, "LESSON_COUNT is out of date"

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
    choice 23, theme_print_switch, theme_switch
    button 25, "QUIT TO TITLE", title_enter
    line  4, "- PAUSED -"
    line  7, "PLAY: A CARD AND ONE OTHER"
    line  9, "COPY GO, FOR ITS NUMBER."
    line 12, "ICE THREE OF A KIND: TWICE"
    line 14, "THAT FOR EACH OTHER COPY."
    line 17, "DEATH ENDS THE GAME."
    end_page
