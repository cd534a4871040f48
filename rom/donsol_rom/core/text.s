; Queues text. The picture named "font" holds ASCII 32 to 95: capitals, digits and punctuation.

.include "art.inc"
.include "text.inc"
.include "vram.inc"

.importzp deal_code, vram_length

FIRST_CHARACTER = ' '

.zeropage
string: .res 2
index:  .res 1

.code

; Draws a string made with the `text` macro at vram_address.
; In: A, X = its address, low and high. Out: carry set if it does not fit this frame.
; Clobbers: A, X, Y
.proc text_draw
    sta string
    stx string+1
    ldy #0
    sty index
    lda (string),y
    tay
    jsr vram_row
    bcs done
next_character:
    inc index
    ldy index
    lda (string),y
    jsr text_put
    cpx vram_length
    bne next_character
    clc
done:
    rts
.endproc

; The text_put routines fill an entry that vram_row has opened, and advance X.

; In: A = 0 to 99, which takes two characters. Clobbers: A, Y
.proc text_put_decimal
    ldy #'0'
    sec
count_tens:
    iny
    sbc #10
    bcs count_tens
    adc #10 + '0'
    pha
    dey
    tya
    cmp #'0'
    bne put_tens
    lda #' '
put_tens:
    jsr text_put
    pla
.endproc
.assert * = text_put, error, "text_put_decimal falls through"

; In: A = a character. Clobbers: A, Y
.proc text_put
    tay
    lda art_font - FIRST_CHARACTER,y
    sta vram_queue,x
    inx
    rts
.endproc

; Puts the eight digits of deal_code. Clobbers: A, Y
.proc text_put_code
    lda #3
    sta index
next_byte:
    ldy index
    lda deal_code,y
    pha
    .repeat 4
        lsr
    .endrepeat
    jsr put_hex_digit
    pla
    and #$0F
    jsr put_hex_digit
    dec index
    bpl next_byte
    rts
.endproc

.proc put_hex_digit
    tay
    lda hex_digits,y
    jmp text_put
.endproc

.rodata
hex_digits: .byte "0123456789ABCDEF"
