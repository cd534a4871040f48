; The how-to-play pages, shown in the room with real cards.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "hero.inc"
.include "pad.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"
.include "text.inc"

LESSON_COUNT = 9

.zeropage
lesson:  .res 1
example: .res 2

.code

.proc how_to_enter
    set_screen Screen::HOW_TO, update, room_draw
    jsr room_load
    lda #0
.endproc
.assert * = show_lesson, error, "how_to_enter falls through"

; In: A = its number.
.proc show_lesson
    sta lesson
    sta xp
    asl
    tax
    lda lessons,x
    sta example
    lda lessons+1,x
    sta example+1
    ldy #0
    .repeat ::ROOM_SIZE + ::HERO_SIZE, byte
        lda (example),y
        .if byte < ::ROOM_SIZE
            sta room + byte
        .else
            sta hp + byte - ROOM_SIZE
        .endif
        iny
    .endrepeat
    tya
    ldx example+1
    clc
    adc example
    bcc open
    inx
open:
    jmp page_open
.endproc

.proc update
    if_pressed PAD_B | PAD_START, leave
    lda #PAD_A
    bit pad_pressed
    .assert PAD_A = 1, error, "the mask for A is also its step"
    bne turn
    jsr pad_step_across
    beq done
turn:
    clc
    adc lesson
    bmi done
    cmp #LESSON_COUNT
    beq leave
    ldx #EFFECT_MOVE
    stx sound_effect
    always bne, show_lesson
leave:
    jmp title_enter
done:
    rts
.endproc

.proc print_footer
    print "< "
    ldx lesson
    inx
    txa
    jsr text_add_number
    print {"/", '0' + LESSON_COUNT, " >   B:BACK"}
    rts
.endproc

.rodata
HEARTS = 0 * 13 - 2             ; add the rank, from 2 to 14
DIAMONDS = 1 * 13 - 2
SPADES = 2 * 13 - 2
CLUBS = 3 * 13 - 2
DONSOL = 52

; A lesson is a room, a hero (hp, shield, wear, sickness), and a page.
.macro words first, second, third
    line 20, first
    line 22, second
    line 24, third
    line 26, print_footer
    end_page
.endmacro

goal:
    .byte HEARTS + 7, DIAMONDS + 12, SPADES + 13, CLUBS + 4,  21, 0, 0, 0
    words "FOUR CARDS MAKE A ROOM.", "PICK THEM WITH A. LIVE", "THROUGH ALL 54 TO WIN."
monsters:
    .byte CLUBS + 11, SPADES + 12, CLUBS + 13, SPADES + 14,  12, 0, 0, 0
    words "% & MONSTERS TAKE YOUR HP.", "A NUMBER HITS FOR ITSELF,", "J 11, Q 13, K 15, A 17."
potions:
    .byte HEARTS + 3, HEARTS + 10, HEARTS + 11, HEARTS + 14,  15, 0, 0, 1
    words "# POTIONS HEAL, UP TO 21.", "ONE MAKES YOU SICK: ANOTHER", "STRAIGHT AFTER IS WASTED."
shields:
    .byte DIAMONDS + 5, DIAMONDS + 11, DIAMONDS + 13, DIAMONDS + 14,  21, 5, 0, 0
    words "$ A SHIELD TAKES ITS VALUE", "OFF EACH HIT. A NEW ONE", "REPLACES THE ONE YOU HOLD."
wear:
    .byte DIAMONDS + 5, SPADES + 9, CLUBS + 8, CLUBS + 9,  17, 5, 9, 0
    words "SP 9 5: THIS 5 STOPPED A 9.", "NOW IT HOLDS AGAINST AN 8,", "BUT A 9 OR MORE BREAKS IT."
running:
    .byte DONSOL, CLUBS + 14, CLUBS + 12, DONSOL + 1,  21, 0, 0, 0
    words "A DONSOL HITS FOR 21. RUN", "WITH B: THE ROOM GOES BACK", "AND THE DECK IS SHUFFLED."
easy:
    .byte HEARTS + 2, SPADES + 11, HEARTS + 12, DIAMONDS + 8,  21, 0, 0, 0
    words "NORMAL: CLEAR A ROOM BEFORE", "YOU RUN AGAIN. EASY: OR", "JUST ITS MONSTERS."
hard:
    .byte HEARTS + 13, DIAMONDS + 3, EMPTY, HEARTS + 6,  21, 0, 0, 0
    words "HARD: RUN ONLY FROM A ROOM", "WITH NO MONSTER LEFT.", "EXPERT: NEVER."
options:
    .byte SPADES + 10, CLUBS + 10, SPADES + 7, CLUBS + 6,  21, 0, 0, 0
    words "NOT EVERY DEAL CAN BE WON,", "BUT EACH NUMBERED DUNGEON", "ON THE TITLE SCREEN CAN."

lessons: .addr goal, monsters, potions, shields, wear, running, easy, hard, options
.assert * - lessons = 2 * LESSON_COUNT, error, "LESSON_COUNT is out of date"
