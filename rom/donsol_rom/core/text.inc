; Text in the cartridge's font. See text.s.

.global text_add, text_add_character, text_add_number, text_add_word, text_draw, text_pad
.globalzp text_column, text_length, text_width, text_word

; The font's own signs, in place of ones that the games have no use for.
.define HEART "#"
.define DIAMOND "$"
.define SPADE "%"
.define CLUB "&"
.define STAR "*"
.define TEN "@"

; Stores a string out of the way, and leaves its address here.
.macro string text
    .local @text
    .pushseg
    .segment "STRINGS"
    @text: .byte text, 0
    .popseg
    .addr @text
.endmacro

; Adds a string to the line. Clobbers: A, X, Y
.macro print text
    .local @text
    .pushseg
    .segment "STRINGS"
    @text: .byte text, 0
    .popseg
    load_address @text
    jsr text_add
.endmacro

; Adds the string that A selects from a table made with `string`. Clobbers: A, X, Y
.macro print_from table
    asl
    tay
    lda table,y
    ldx table+1,y
    jsr text_add
.endmacro

; Sets the columns in which lines are centred. Clobbers: A
.macro text_area column, width
    lda #column
    sta text_column
    lda #width
    sta text_width
.endmacro
