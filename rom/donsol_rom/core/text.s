; Builds a line of text, then queues it. The picture "font" holds ASCII from 32 on, usually to 95.
; A small letter that it lacks is drawn as a capital, and any other such character as a space.

.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "text.inc"
.include "vram.inc"

FIRST_CHARACTER = ' '

.zeropage
text_column: .res 1
text_width:  .res 1
text_length: .res 1             ; store 0 here to throw away a line that was not drawn
text_word:   .res 2
source:      .res 2

.bss
line:        .res TEXT_COLUMNS ; one that is wider than the text area is cut as it is drawn
line_ended:  .res 1             ; negative if what is added next begins a new line

.if ART_INK_COUNT
    FIRST_INK = INK_PLAIN + 1
    .zeropage
    text_ink:  .res 1           ; 0 is plain too
    ink_tiles: .res 2
    .bss
    line_inks: .res TEXT_COLUMNS
.endif

; Puts A in the line at X and moves X on, unless the line is full. Clobbers: A
.macro put_character
    .local @full
    cpx #TEXT_COLUMNS
    bcs @full
    sta line,x
    .if ::ART_INK_COUNT
        lda text_ink
        sta line_inks,x
    .endif
    inx
@full:
.endmacro

; Out: X = where the next character goes.
.macro find_end
    .local @found
    ldx text_length
    bit line_ended
    bpl @found
    ldx #0
    stx line_ended
@found:
.endmacro

.code

; In: A = a character that is not in the font. Out: A = the one to draw for it.
.proc substitute
    cmp #'a'
    bcc space
    cmp #'z' + 1
    bcs space
    and #<~('a' - 'A')
    rts
space:
    lda #' '
    rts
.endproc

; In: A, X = a string that ends in 0. Out: Y = its length. Clobbers: A, X
.proc text_add
    sta source
    stx source+1
    find_end
    ldy #0
    lda (source),y
    beq done
next_character:
    cmp #FIRST_CHARACTER
    bcc control
    cmp #TEXT_FONT_END
    bcs not_in_font
character:
    put_character
go_on:
    iny
    beq done
    lda (source),y
    bne next_character
done:
    stx text_length
    rts
control:
    .if ::ART_INK_COUNT
        cmp #FIRST_INK + ART_INK_COUNT
        bcs not_in_font
        sta text_ink
        always bcc, go_on
    .endif
not_in_font:
    jsr substitute
    jmp character
.endproc

; Adds spaces until the line is A long. Clobbers: A, X
.proc text_pad
    cmp #TEXT_COLUMNS
    bcc fits
    lda #TEXT_COLUMNS
fits:
    sta source
    find_end
    jmp check
next_space:
    lda #' '
    put_character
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

; In: text_word = a number, which is used up. Clobbers: A, X, Y
.proc text_add_word
    ldy #0                      ; finds the highest place that the number reaches
widen:
    lda text_word
    cmp places_low,y
    lda text_word+1
    sbc places_high,y
    bcc next_place
    iny
    cpy #4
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
    cmp #FIRST_CHARACTER
    bcc not_in_font
    cmp #TEXT_FONT_END
    bcc add
not_in_font:
    jsr substitute
add:
    find_end
    put_character
    stx text_length
    rts
.endproc

; Makes what is added next begin a new line. Until then, the old one can still be drawn.
.proc text_end_line
    sec
    ror line_ended
    rts
.endproc

; Queues the line, centred in the text area with blanks on both sides, and ends it. It waits for a
; vblank if the queue is full; to avoid that, ask vram_has_room for text_width + TEXT_EXTRA_UNITS.
; In: A = the row. Clobbers: A, X, Y
.proc text_draw
    jsr text_end_line
    .if ::ART_INK_COUNT
        sta cell_row
    .endif
    ldx text_column
    jsr vram_seek
    ldy text_width
    bne add_entry
    ldy #TEXT_COLUMNS           ; with no text area yet, it is the whole row
    sty text_width
add_entry:
    add_or_wait vram_row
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
places_low:  .lobytes 10, 100, 1000, 10000
places_high: .hibytes 10, 100, 1000, 10000
