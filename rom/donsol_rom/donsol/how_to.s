; The how-to-play pages, shown in the room with real cards.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "fields.inc"
.include "hero.inc"
.include "moves.inc"
.include "pad.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"

LESSON_COUNT = TEXT_LESSONS_PAGES_COUNT
LESSON_SIZE = ROOM_SIZE + HERO_SIZE

.zeropage
lesson: .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

.proc how_to_enter
    set_screen Screen::HOW_TO, update, room_draw
    jsr moves_forget
    jsr room_load
    inc cursor_is_hidden
    lda #0
    sta xp
.endproc
.assert * = show_lesson, error, "how_to_enter falls through"

; In: A = its number.
.proc show_lesson
    sta lesson
    lda #0
    clc
    .repeat ::LESSON_SIZE
        adc lesson
    .endrepeat
    tax
    .repeat ::ROOM_SIZE, slot
        lda lessons + slot,x
        sta room + slot
    .endrepeat
    .repeat ::HERO_SIZE, byte
        lda lessons + ROOM_SIZE + byte,x
        sta hp + byte
    .endrepeat
    open_page lesson_page
    rts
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

; In: A = the row.
.proc print_line
    sec
    sbc #NAME_ROW
    lsr
    .repeat ::TEXT_LESSONS_LINES
        adc lesson
    .endrepeat
    jmp say_from_lessons_pages
.endproc

.proc print_footer
    ldx lesson
    inx
    stx said_number
    lda #LESSON_COUNT
    sta said_total
    jmp say_lessons_footer
.endproc

.rodata
lesson_page:
    line NAME_ROW, print_line
    line PREVIEW_ROW, print_line
    line REPORT_ROW, print_line
    line SHIELD_ROW, room_print_shield
    line HINTS_ROW, print_footer
    end_page

HEARTS = 0 * 13 - 2             ; add the rank, from 2 to 14
DIAMONDS = 1 * 13 - 2
SPADES = 2 * 13 - 2
CLUBS = 3 * 13 - 2
HURT = MAX_HP * 2 / 3

; What each page of text.toml shows: a room, and a hero's HP, shield, wear and sickness.
lessons:
    .byte HEARTS + 7, DIAMONDS + 12, SPADES + 13, CLUBS + 4,           MAX_HP, 0, 0, 0
    .byte CLUBS + 7, SPADES + 12, CLUBS + 13, SPADES + 14,             HURT, 0, 0, 0
    .byte HEARTS + 3, HEARTS + 10, HEARTS + 11, HEARTS + 14,           HURT, 0, 0, 1
    .byte DIAMONDS + 5, DIAMONDS + 11, DIAMONDS + 13, DIAMONDS + 14,   MAX_HP, 5, 0, 0
    .byte SPADES + 4, CLUBS + 8, SPADES + 9, CLUBS + 10,               HURT, 5, 9, 0
    .byte FIRST_DONSOL, CLUBS + 14, CLUBS + 12, FIRST_DONSOL + 1,      MAX_HP, 0, 0, 0
    .byte HEARTS + 2, SPADES + 11, HEARTS + 12, DIAMONDS + 8,          MAX_HP, 0, 0, 0
    .byte HEARTS + 2, EMPTY, HEARTS + 12, DIAMONDS + 8,                MAX_HP, 0, 0, 0
    .byte HEARTS + 13, DIAMONDS + 3, EMPTY, HEARTS + 6,                MAX_HP, 0, 0, 0
    .byte SPADES + 10, CLUBS + 10, SPADES + 7, CLUBS + 6,              MAX_HP, 0, 0, 0
lessons_end:
text_needs "LESSONS", "PAGES", (lessons_end - lessons) / LESSON_SIZE
