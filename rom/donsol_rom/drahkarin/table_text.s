; Draws the text on the table. Each field is one line with its own place, printed from the left.
; Lines are two rows apart, so that none touches the next.

.include "nes.inc"
.include "bounds.inc"
.include "guide.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"
.include "text.inc"
.include "vram.inc"

NEWS_COLUMN = 2
HELP_ROW = PANEL_ROW - 2
ACTIONS_COLUMN = 10
ACTIONS_WIDTH = 16
PILE_COUNT_COLUMN = 24
NAME_COLUMN = PLATE_COLUMN + 4  ; beside the face
NAME_WIDTH = 4

; The tables that have a field: one bit for each number of seats.
FOR_TWO   = 1 << 2
FOR_THREE = 1 << 3
FOR_FOUR  = 1 << 4
FOR_ALL   = FOR_TWO | FOR_THREE | FOR_FOUR

.struct Field
    tables  .byte
    row     .byte
    column  .byte
    width   .byte
    number  .byte
    routine .addr
.endstruct
.assert .sizeof(Field) = FIELD_SIZE, error, "FIELD_SIZE is out of date"

.zeropage
next_field: .res 1              ; the fields from this offset up to end_field are out of date
end_field:  .res 1
row:        .res 1
number:     .res 1              ; which action, move or seat the field is about
routine:    .res 2
.assert <routine <> $FF, lderror, "JMP () cannot cross a page"

.code

; In: A = SELECTION_FIELDS or ALL_FIELDS. Clobbers: A
.proc words_redraw
    cmp end_field
    bcc rewind
    sta end_field
rewind:
    lda #0
    sta next_field
    rts
.endproc

; Draws as many changed fields as fit. Clobbers: A, X, Y
.proc words_draw
    ldx next_field
    cpx end_field
    bcs finished
    lda fields+Field::width,x
    sta text_width
    adc #TEXT_EXTRA_UNITS
    jsr vram_has_room
    bcs done
    txa
    adc #FIELD_SIZE
    sta next_field
    jsr choose_field
    bcs words_draw
    lda #0
    sta text_length
    sta text_ink
    jsr print_field
    lda text_width
    jsr text_pad
    lda row
    jsr text_draw
    jmp words_draw
finished:
    lda #0
    sta end_field
done:
    rts
.endproc

; A plate's rows count from the top of its seat.
; In: X = a field's offset. Out: carry set if this table does not have it.
.proc choose_field
    ldy seats
    lda table_bits - 2,y
    and fields+Field::tables,x
    sec
    beq done
    lda fields+Field::routine,x
    sta routine
    lda fields+Field::routine+1,x
    sta routine+1
    lda fields+Field::column,x
    sta text_column
    lda fields+Field::row,x
    sta row
    lda fields+Field::number,x
    sta number
    cpx #<(plates - fields)
    bcc done
    tax
    jsr table_seat_y
    .repeat 3
        lsr
    .endrepeat
    adc row
    sta row
    clc
done:
    rts
.endproc

.proc print_field
    ldx number
    jmp (routine)
.endproc

; The first game's guide speaks in place of the news. In: X = a move of the log.
.proc print_news
    jsr guide_is_speaking
    bcs guide
    jmp news_print
guide:
    jmp guide_print_line
.endproc

; In: X = an Action. While a computer is to move, these lines say how to hurry it.
.proc print_action
    lda screen
    cmp #Screen::PLAYING
    bne done
    ldy turn
    lda seat_kinds,y
    beq person
    txa
    asl
    ora fast
    print_from hurry_hints
done:
    rts

person:
    stx move_action
    jsr judge_line
    bcc allowed
    ink DIM
    jmp any_card
allowed:
    lda points
    ora points+1
    bne scores
    lda move_action
    bne any_card
    jsr pile_death_zone
    cmp pile_count
    bcc any_card
    print "DRAW, RISK DEATH"
    rts
any_card:
    lda move_action
    print_from actions
    ink PLAIN
    rts
scores:
    lda move_action
    print_from verbs - 2 * Action::PLAY
    lda cursor
    jsr text_add_number
    print ": +"
    lda points
    sta text_word
    lda points+1
    sta text_word+1
    jsr text_add_word
    print " PTS"
    rts
.endproc

; While the cursor is away, a line is about any card, and names no points.
; In: move_action. Out: carry set if it is not allowed, points.
.proc judge_line
    ldx action
    dex
    cpx #2                      ; PLAY or ICE
    bcs any_card
    lda cursor
    sta move_card
    jmp rules_judge
any_card:
    lda #TYPES
    sta move_card
next_card:
    jsr rules_judge
    bcc found
    dec move_card
    bne next_card
found:
    lda #0
    sta points
    sta points+1
    rts
.endproc

.proc print_pile
    ldx pile_count
    cpx #100
    bcs count
    lda #1
    cpx #10
    bcs align
    lda #2
align:
    jsr text_pad
count:
    lda pile_count
    jsr text_add_number
    print " LEFT"
    rts
.endproc

; In: X = a seat.
.proc print_count
    ldy seat_offsets,x
    lda held,y
    jsr text_add_number
    print "/"
    lda #SLOT_SIZE
    jmp text_add_number
.endproc

.macro field tables, row, column, width, routine, number
    .byte tables, row, column, width, number
    .addr routine
.endmacro

.rodata
table_bits: .byte FOR_TWO, FOR_THREE, FOR_FOUR

; Those that follow the selection come first.
fields:
    field FOR_ALL, HELP_ROW, NEWS_COLUMN, NEWS_WIDTH, news_print_help, 0
    .repeat Action::SKIP, line
        field FOR_ALL, PANEL_ROW + 2 * line, ACTIONS_COLUMN, ACTIONS_WIDTH, print_action, line
    .endrepeat
    field FOR_ALL, PANEL_ROW + 6, ACTIONS_COLUMN, 4, print_action, Action::SKIP
    field FOR_ALL, PANEL_ROW + 6, PILE_COUNT_COLUMN, 8, print_pile, 0
    .repeat 2, age
        field FOR_TWO | FOR_THREE, HELP_ROW - 2 - 2 * age, NEWS_COLUMN, NEWS_WIDTH, print_news, age
    .endrepeat
plates:
    .repeat MOST_SEATS, seat
        field FOR_ALL & ($FE << seat), 0, NAME_COLUMN, NAME_WIDTH, seat_print_name, seat
        field FOR_ALL & ($FE << seat), 2, NAME_COLUMN, NAME_WIDTH, score_print, seat
    .endrepeat
    .repeat 2, seat
        field FOR_TWO, 4, NEWS_COLUMN, 5, print_count, seat
    .endrepeat
.assert * - fields = ALL_FIELDS, error, "ALL_FIELDS is out of date"

actions:
    string "DRAW A CARD"
    string "PLAY A CARD"
    string "ICE 3 ALIKE"
    string "SKIP"
verbs:
    string "PLAY "
    string "ICE "
; For each line: at the slow pace, and at the fast.
hurry_hints:
    string ""
    string ""
    string "B: HURRY"
    string "B: HURRY"
    string "SELECT: FASTER"
    string "SELECT: SLOWER"
    string ""
    string ""
