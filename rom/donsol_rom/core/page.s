; Keeps a page of centred text lines drawn, and works its menu. page.inc has the macros that
; describe a page. The menu uses the sprites "pointers" and the effects "move" and "choose".

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "pad.inc"
.include "page.inc"
.include "sound.inc"
.include "sprites.inc"
.include "text.inc"
.include "vram.inc"

.struct Line
    row    .byte                ; with PAGE_STRING and PAGE_CHOICE
    text   .addr
    action .addr
.endstruct
ROW_BITS = $1F

.enum Pointer
    LEFT
    RIGHT
.endenum

.zeropage
page:       .res 2
page_item:  .res 1
item_count: .res 1
next_stale: .res 1              ; the lines from this one up to end_stale are to be drawn
end_stale:  .res 1
flags:      .res 1              ; Line::row of the line last printed
routine:    .res 2
.assert <routine <> $FF, lderror, "JMP () cannot cross a page"

.code

; In: A, X = the page. Clobbers: A, X, Y
.proc page_open
    sta page
    stx page+1
    ldx #0
    stx page_item
    txa
count_items:
    jsr find_line
    beq counted
    .repeat Line::action + 1
        iny
    .endrepeat
    lda (page),y
    beq counted
    inx
    txa
    always bne, count_items
counted:
    stx item_count
    lda #PAGE_WHOLE
.endproc
.assert * = page_redraw, error, "page_open falls through"

; In: A = how many of the page's first lines have changed.
.proc page_redraw
    cmp end_stale
    bcc rewind
    sta end_stale
rewind:
    lda #0
    sta next_stale
    rts
.endproc

; Out: carry set if the menu had no use for this frame's press. Clobbers: A, X, Y
.proc page_update
    lda pad_pressed
    beq unused
    jsr pad_step_down
    bne move
    lda page_item
    jsr find_line
    and #PAGE_CHOICE
    bne on_choice
    if_pressed PAD_A | PAD_START, press
unused:
    sec
    rts
on_choice:
    if_pressed PAD_A, change
    .assert PAD_A = 1, error, "the mask for A is also its step"
    jsr pad_step_across
    beq unused
change:
    ldx #EFFECT_MOVE
    always bne, act
press:
    ldx #EFFECT_CHOOSE
act:
    stx sound_effect
    pha
    iny
    iny
    jsr load_routine
    lda #PAGE_WHOLE
    jsr page_redraw
    pla
    jsr call_routine
    clc
    rts

move:
    clc
    adc page_item
    bpl not_above
    ldx item_count
    dex
    txa
not_above:
    cmp item_count
    bcc moved
    lda #0
moved:
    ldx #EFFECT_MOVE
    stx sound_effect
.endproc
.assert * = page_select, error, "page_update falls through"

; In: A = an item of the menu. Out: carry clear. Clobbers: A, X, Y
.proc page_select
    sta page_item
    jsr find_line
    jsr print_line
    jsr point_at_line
    clc
    rts
.endproc

; Draws as many changed lines as fit. Clobbers: A, X, Y
.proc page_draw
    lda next_stale
    cmp end_stale
    bcs finished
    lda text_width
    adc #TEXT_EXTRA_UNITS
    jsr vram_has_room
    bcs done
    lda next_stale
    jsr find_line
    beq finished
    jsr print_line
    lda flags
    and #ROW_BITS
    jsr text_draw
    lda next_stale
    inc next_stale
    cmp item_count
    bcs page_draw
    cmp page_item
    bne page_draw
    jsr point_at_line
    jmp page_draw
finished:
    lda #0
    sta end_stale
done:
    rts
.endproc

; In: A = a line's number. Out: Y = its offset, A = its Line::row, Z set at the end of the page.
.proc find_line
    .assert .sizeof(Line) = 5, error, "this multiplies by five"
    sta routine
    asl
    asl
    adc routine
    tay
    lda (page),y
    rts
.endproc

; In: A, Y as find_line left them.
.proc print_line
    sta flags
    lda #0
    sta text_length
    .if ::ART_INK_COUNT
        sta text_ink
    .endif
    jsr load_routine
    lda flags
    and #ROW_BITS
    bit flags
    .assert PAGE_STRING = $80, error, "BIT puts it in N"
    bpl call_routine
    lda routine
    ldx routine+1
    jmp text_add
.endproc

.proc call_routine
    jmp (routine)
.endproc

; In: Y = the offset before an address in the page.
.proc load_routine
    iny
    lda (page),y
    sta routine
    iny
    lda (page),y
    sta routine+1
    rts
.endproc

; Arrows point at a button, and away from a choice. In: the line has just been printed.
.proc point_at_line
    jsr sprites_clear
    lda flags
    asl
    asl
    asl
    sta sprite_y
    lda text_width
    sec
    sbc text_length
    lsr
    clc
    adc text_column
    asl
    asl
    asl
    sbc #12 - 1                 ; the carry is clear
    ldy #Pointer::RIGHT
    jsr add_pointer
    lda text_length
    asl
    asl
    asl
    adc #12 + 3
    adc sprite_x
    ldy #Pointer::LEFT
.endproc
.assert * = add_pointer, error, "point_at_line falls through"

; In: A = x, Y = the Pointer for a button.
.proc add_pointer
    sta sprite_x
    bit flags
    .assert PAGE_CHOICE = $40, error, "BIT puts it in V"
    bvc add
    tya
    eor #1
    tay
add:
    add_sprite art_pointers
    rts
.endproc
