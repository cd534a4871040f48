; Builds a line of text, then queues it. The picture "font" holds ASCII 32 to 95.

.include "art.inc"
.include "bounds.inc"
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
    sta line,x
    inx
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
    lda #' '
    always bne, check
next_space:
    sta line,x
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

; In: A. Clobbers: X
.proc text_add_character
    ldx text_length
    sta line,x
    inc text_length
    rts
.endproc

; Queues the line, centred in the text area with blanks on both sides. The caller has asked
; vram_has_room for text_width + VRAM_ENTRY_UNITS. In: A = the row. Clobbers: A, X, Y
.proc text_draw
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
    rts
.endproc

.rodata
places_low:  .lobytes 10, 100, 1000
places_high: .hibytes 10, 100, 1000
