; Builds a line of text, then queues it. The picture "font" holds ASCII 32 to 95.

.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "text.inc"
.include "vram.inc"

.importzp vram_length

FIRST_CHARACTER = ' '
LINE_SIZE = 32

.zeropage
text_column: .res 1
text_width:  .res 1
text_length: .res 1             ; store 0 here to begin a line
text_word:   .res 2
source:      .res 2

.bss
line:        .res 2 * LINE_SIZE ; with room to spare: one that is too long is cut as it is drawn

.if ART_INK_COUNT
    FIRST_INK = INK_PLAIN + 1
    .zeropage
    text_ink:  .res 1           ; 0 is plain too
    ink_tiles: .res 2
    .bss
    line_inks: .res 2 * LINE_SIZE
.endif

; Puts A in the line at X. Clobbers: A
.macro put_character
    sta line,x
    .if ::ART_INK_COUNT
        lda text_ink
        sta line_inks,x
    .endif
.endmacro

.code

; In: A, X = a string that ends in 0. Clobbers: A, X, Y
.proc text_add
    sta source
    stx source+1
    ldx text_length
    ldy #0
    lda (source),y
    beq done
next_character:
    .if ::ART_INK_COUNT
        cmp #FIRST_CHARACTER
        bcs character
        sta text_ink
        always bcc, go_on
    .endif
character:
    put_character
    inx
go_on:
    iny
    lda (source),y
    bne next_character
done:
    stx text_length
    rts
.endproc

; Adds spaces until the line is A long. Clobbers: A, X
.proc text_pad
    ldx text_length
    sta source
    jmp check
next_space:
    lda #' '
    put_character
    inx
check:
    cpx source
    bcc next_space
    stx text_length
    rts
.endproc

; In: A = a number. Clobbers: A, X, Y
.proc text_add_number
    sta text_word
    lda #0
    sta text_word+1
.endproc
.assert * = text_add_word, error, "text_add_number falls through"

; In: text_word = 0 to 9999, which is used up. Clobbers: A, X, Y
.proc text_add_word
    ldy #0                      ; finds the highest place that the number reaches
widen:
    lda text_word
    cmp places_low,y
    lda text_word+1
    sbc places_high,y
    bcc next_place
    iny
    cpy #3
    bne widen
next_place:
    dey
    bmi units
    ldx #'0' - 1
    sec
count:
    inx
    lda text_word
    sbc places_low,y
    sta source
    lda text_word+1
    sbc places_high,y
    bcc digit
    sta text_word+1
    lda source
    sta text_word
    always bcs, count
digit:
    txa
    jsr text_add_character
    jmp next_place
units:
    lda text_word
    ora #'0'
.endproc
.assert * = text_add_character, error, "text_add_word falls through"

; In: A. Clobbers: A, X
.proc text_add_character
    ldx text_length
    put_character
    inc text_length
    rts
.endproc

; Queues the line, centred in the text area with blanks on both sides. The caller has asked
; vram_has_room for text_width + TEXT_EXTRA_UNITS. In: A = the row. Clobbers: A, X, Y
.proc text_draw
    .if ::ART_INK_COUNT
        sta cell_row
    .endif
    ldx text_column
    jsr vram_seek
    ldy text_width
    jsr vram_row
    lda text_width
    sec
    sbc text_length
    bcs centre
    sty text_length
    lda #0
centre:
    lsr
    beq characters
    tay
    lda art_font
left_blank:
    sta vram_queue,x
    inx
    dey
    bne left_blank

characters:
    stx source                  ; the queue is one page, so the line's place in it is a pointer
    lda #>vram_queue
    sta source+1
    ldy text_length
    beq right_blanks
next_character:
    ldx line-1,y
    lda art_font - FIRST_CHARACTER,x
    dey
    sta (source),y
    bne next_character
right_blanks:
    lda source
    clc
    adc text_length
    tax
    lda art_font
    always bcc, check
right_blank:
    sta vram_queue,x
    inx
check:
    cpx vram_length
    bne right_blank
    .if ::ART_INK_COUNT
        jmp draw_inks
    .else
        rts
    .endif
.endproc

.if ART_INK_COUNT
; Replaces the plain tiles of the characters that have an ink, and paints the line with its palette.
; Plain text looks the same in that, so a later line need not paint it back.
; In: `source` = the line in the queue, cell_row.
.proc draw_inks
    lda #INK_PLAIN
    sta text_ink
    lda #$FF
    pha                         ; the palette; negative for none
    ldy text_length
next_character:
    dey
    bmi paint
    ldx line_inks,y
    cpx #FIRST_INK
    bcc next_character
    lda art_ink_palettes - FIRST_INK,x
    bmi no_colour
    pla
    lda art_ink_palettes - FIRST_INK,x
    pha
no_colour:
    txa
    asl
    tax
    lda art_inks - 2 * FIRST_INK,x
    sta ink_tiles
    lda art_inks - 2 * FIRST_INK + 1,x
    sta ink_tiles+1
    tya
    tax
    lda line,x
    sbc #FIRST_CHARACTER - 1    ; the carry is clear
    tay
    lda (ink_tiles),y
    pha
    txa
    tay
    pla
    sta (source),y
    jmp next_character
paint:
    pla
    bmi done
    tax
    lda text_column
    sta cell_column
    lda #1
    sta cell_rows
    lda text_width
    sta cell_columns
    jmp cell_paint
done:
    rts
.endproc
.endif

.rodata
places_low:  .lobytes 10, 100, 1000
places_high: .hibytes 10, 100, 1000
