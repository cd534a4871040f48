; Adds the texts of text.toml to the line. The build writes a routine for each, which comes here.
;
; A text lies in a switched bank, as runs of characters that end in 0. After each run comes the
; address of the routine that prints a field, high byte first, or else another 0.

.include "settings.inc"
.if HAS_TEXT

.include "board.inc"
.include "text.inc"
.include "texts.inc"

.export say, say_listed

.zeropage
run:   .res 2
field: .res 2
.assert <field <> $FF, lderror, "JMP () cannot cross a page"

.code

; In: X, Y = a table of texts, A = which of them. Clobbers: A, X, Y
.proc say_listed
    stx run
    sty run+1
    asl
    tax
    ldy #TEXT_BANK
    jsr board_switch
    txa
    tay
    iny
    lda (run),y
    tax
    dey
    lda (run),y
.endproc
.assert * = say, error, "say_listed falls through"

; In: A, X = a text. Clobbers: A, X, Y
.proc say
    sta run
    stx run+1
    ldy #TEXT_BANK
    jsr board_switch
    lda run
    jsr text_add
    iny
    lda (run),y
    bne fill_in
    jmp far_close
fill_in:
    sta field+1
    iny
    lda (run),y
    sta field
    tya                         ; the next run waits on the stack, since a field may be a text too
    sec
    adc run
    pha
    lda run+1
    adc #0
    pha
    jsr far_close
    jsr print_field
    pla
    tax
    pla
    jmp say
.endproc

.proc print_field
    jmp (field)
.endproc

.endif
