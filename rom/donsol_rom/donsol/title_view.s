; Draws the title's menu.

.include "nes.inc"
.include "art.inc"
.include "pad.inc"
.include "rules.inc"
.include "screens.inc"
.include "sprites.inc"
.include "text.inc"
.include "title.inc"
.include "vram.inc"

.export difficulty_names, title_draw, title_load
.import display_load, title_has_code

POINTER_COLUMN = 4
VALUE_COLUMN   = 19
VALUE_WIDTH    = 8
FIRST_ROW      = 16
ROWS_PER_ITEM  = 2
HELP_WIDTH     = 26
VALUES_AT      = NAMETABLE + FIRST_ROW * ROW + VALUE_COLUMN

.enum Pointer                   ; the tiles of the picture "pointers"
    RIGHT
    UP
.endenum

.zeropage
stale: .res 1

.code

.proc title_load
    lda #1
    sta stale
    lda #<art_title
    ldx #>art_title
    ldy #0
    jmp display_load
.endproc

; Everything here fits in one vblank, so none of it is ever put off.
.proc title_draw
    lda stale
    ora pad_pressed
    bne draw
    rts
draw:
    .assert 3 * VALUE_WIDTH + HELP_WIDTH + 4 * VRAM_ENTRY_UNITS <= VRAM_UNIT_LIMIT, error
    lda #0
    sta stale
    vram_seek VALUES_AT + Item::DIFFICULTY * ROWS_PER_ITEM * ROW
    ldy difficulty
    text_draw_from difficulty_names
    vram_seek VALUES_AT + Item::REDEAL * ROWS_PER_ITEM * ROW
    ldy free_redeal
    text_draw_from switch_names
    jsr draw_deal
    jsr draw_help
    jmp draw_pointer
.endproc

.proc draw_deal
    vram_seek VALUES_AT + Item::DEAL * ROWS_PER_ITEM * ROW
    jsr title_has_code
    bne code
    lda #<random
    ldx #>random
    jmp text_draw
code:
    ldy #CODE_DIGITS
    jsr vram_row
    jmp text_put_code
.endproc

.proc draw_help
    vram_seek NAMETABLE + 24 * ROW + 3
    ldy title_item
    lda screen
    cmp #Screen::CODE_ENTRY
    bne draw
    iny
draw:
    text_draw_from help_lines
    rts
.endproc

.proc draw_pointer
    jsr sprites_clear
    lda screen
    cmp #Screen::CODE_ENTRY
    beq under_digit
    lda #POINTER_COLUMN * 8
    sta sprite_x
    ldx title_item
    lda item_lines,x
    ldy #Pointer::RIGHT
    beq add                     ; always
under_digit:
    lda code_digit
    asl
    asl
    asl
    adc #VALUE_COLUMN * 8
    sta sprite_x
    lda #(FIRST_ROW + ROWS_PER_ITEM * Item::DEAL + 1) * 8
    ldy #Pointer::UP
add:
    sta sprite_y
    sprite_add_from art_pointers
    rts
.endproc

.rodata
item_lines:
    .repeat Item::COUNT, item
        .byte (FIRST_ROW + ROWS_PER_ITEM * item) * 8
    .endrepeat

difficulty_names: .addr easy, normal, hard, expert
easy:   text "EASY  "
normal: text "NORMAL"
hard:   text "HARD  "
expert: text "EXPERT"

switch_names: .addr off, on
off:    text "OFF"
on:     text "ON "

random: text "RANDOM  "

help_lines: .addr to_start, about_redeal, about_deal, about_typing
to_start:     text "PRESS START", HELP_WIDTH
about_redeal: text "RUN FREELY UNTIL YOU PICK", HELP_WIDTH
about_deal:   text "A: TYPE A DEAL CODE", HELP_WIDTH
about_typing: text "A: DONE    B: RANDOM", HELP_WIDTH
