; The table's sprites that stand still: the faces, the top of the pile, the pointers, the cursor,
; and a mark on each stack that the selected move could take a copy from.

.include "nes.inc"
.include "art.inc"
.include "rules.inc"
.include "screens.inc"
.include "sprites.inc"
.include "table.inc"

POINTER_RIGHT = 1
MENU_POINTER_X = 63
TURN_POINTER_X = GRID_COLUMN * 8 - TABLE_SCROLL - 9
FACE_X = PLATE_COLUMN * 8 - TABLE_SCROLL + 3
LAYER_HEIGHT = 2
PILE_BOTTOM = (PILE_ROW + 4) * 8

.enum Token
    LID
    DEADLY_LID
    FIRE_MARK
    ICE_MARK
.endenum

.zeropage
figures_are_stale: .res 1
seat:              .res 1

.code

; For a screen that has just been loaded. Clobbers: A, X, Y
.proc figures_open
    ldx seats
    dex
    stx seat
    lda #FACE_X
    sta sprite_x
next_face:
    ldx seat
    jsr table_seat_y
    sta sprite_y
    jsr face_add
    dec seat
    bpl next_face
    jmp sprites_keep
.endproc

; In: X = a seat, sprite_x, sprite_y. Clobbers: A, X, Y
.proc face_add
    lda seat_kinds,x
    asl
    asl
    .assert MOST_SEATS = 4, error, "this multiplies by four"
    stx seat
    ora seat
    tay
    add_sprite art_faces
    rts
.endproc

; A motion adds its sprites after these, so it makes them stale in each of its frames.
; Clobbers: A, X, Y
.proc figures_draw
    lda figures_are_stale
    beq done
    lda #0
    sta figures_are_stale
    inc main_busy               ; they show only in the next frame
    jsr sprites_clear
    lda screen
    cmp #Screen::PLAYING
    bne done
    jsr add_lid
    ldx turn
    jsr table_seat_y
    ora #8
    sta sprite_y
    ldy #POINTER_RIGHT
    add_sprite art_pointers, TURN_POINTER_X
    ldx turn
    lda seat_kinds,x
    ora motion_left
    beq add_selection
done:
    rts
.endproc

.proc add_selection
    lda action
    .repeat 4
        asl
    .endrepeat
    adc #PANEL_ROW * 8
    sta sprite_y
    ldy #POINTER_RIGHT
    add_sprite art_pointers, MENU_POINTER_X
    ldx action
    stx move_action
    dex
    cpx #2                      ; PLAY or ICE
    bcs done
    lda cursor
    beq done
    sta move_card
    jsr table_stack_x
    sta sprite_x
    lda turn
    sta seat
    jsr find_front_card
    ldy #0
    add_sprite art_cursor
    jsr rules_judge
    bcc add_marks
done:
    rts
.endproc

.proc add_marks
    lda #MOST_SEATS - 1
    sta seat
next_seat:
    jsr find_front_card
    ldx seat
    cpx turn
    bne others_counted
    dey
others_counted:
    tya
    beq unmarked
    lda sprite_y
    clc
    adc #16
    sta sprite_y
    ldy action
    .assert Token::FIRE_MARK = Action::PLAY + 1 && Token::ICE_MARK = Action::ICE + 1, error, "INY"
    iny
    add_sprite art_tokens
unmarked:
    dec seat
    bpl next_seat
    rts
.endproc

; Of the seat's stack under the cursor. Out: sprite_y = its top, Y = the stack's copies.
.proc find_front_card
    ldx seat
    jsr table_stack_y
    sta sprite_y
    lda cursor
    ora seat_offsets,x
    tax
    lda held,x
    tay
    rts
.endproc

.proc add_lid
    jsr pile_picture_layers
    asl
    .assert LAYER_HEIGHT = 2, error, "this multiplies by two"
    eor #$FF                    ; with the 1 below, this subtracts it
    clc
    adc #PILE_BOTTOM - 8 + 1
    sta sprite_y
    jsr pile_death_zone
    ldy #Token::LID
    cmp pile_count
    bcc add
    ldy #Token::DEADLY_LID
add:
    add_sprite art_tokens, PILE_X
    rts
.endproc
