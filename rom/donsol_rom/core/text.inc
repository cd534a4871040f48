; Text in the cartridge's font. See text.s.

.global text_add, text_add_character, text_add_number, text_add_word, text_draw, text_pad
.globalzp text_column, text_ink, text_length, text_width, text_word

.include "art.inc"

; What text_draw may take of the VRAM queue besides text_width: an entry, and one to paint an ink.
.if ART_INK_COUNT
    TEXT_EXTRA_UNITS = 3 + 3 + 8
.else
    TEXT_EXTRA_UNITS = 3
.endif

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

; What is added next is in this ink of cart.toml, or PLAIN, as every line begins. In a string,
; the byte INK_NAME does the same. A pair of rows can show only inks that share a palette.
; Clobbers: A
.macro ink name
    lda #.ident(.concat("INK_", .string(name)))
    sta text_ink
.endmacro

; Sets the columns in which lines are centred. Clobbers: A
.macro text_area column, width
    lda #column
    sta text_column
    lda #width
    sta text_width
.endmacro
