; Text in the cartridge's font. See text.s.

.global text_draw, text_put, text_put_code, text_put_decimal

; A string with its length in front. With a width, it is centred in that many characters.
.macro text string, width
    .ifblank width
        .byte .strlen(string), string
    .else
        .byte width
        .res (width - .strlen(string)) / 2, ' '
        .byte string
        .res (width - .strlen(string) + 1) / 2, ' '
    .endif
.endmacro

; Draws the string that Y selects from a table of addresses. See text_draw.
.macro text_draw_from table
    tya
    asl
    tay
    lda table,y
    ldx table+1,y
    jsr text_draw
.endmacro
