; The room's sprites. A pick leaves its picture and its number where the card lay, and they stay
; until the next move: `ready` is due too soon for anyone to read them in passing.
;
; The parts lie on different lines, so that no line has more than the PPU's eight sprites.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "deck.inc"
.include "hero.inc"
.include "mood.inc"
.include "moves.inc"
.include "room.inc"
.include "sprites.inc"

CARD_WIDTH = ART_CARDS_COLUMNS * 8
CARD_HEIGHT = ART_CARDS_ROWS * 8
CARDS_X = CARDS_COLUMN * 8 - ROOM_SCROLL
CARDS_Y = CARDS_ROW * 8
TORCH_FLAME = 0
TORCH_X = 2
TORCH_Y = 84

PICTURE_Y = 92
PICTURE_ABOVE_NUMBER_Y = 80
FRAMES_A_PICTURE = 3
LINGER_FRAMES = 14              ; before a new room takes the slot, and the number floats away
NUMBER_Y = 114
WALL_Y = 48
SIGN_WIDTH = 8
DIGIT_WIDTH = 13
SIGN = 10                       ; a row of the picture "numbers" is ten digits and a sign
HEALING_NUMBERS = 11

SHIELD_X = 120
BADLY_WORN = 8                  ; and less
HEART_X = 40
HEART_Y = 16
GAUGE_X = HP_COLUMN * 8 - ROOM_SCROLL

; The cells of the picture "tokens".
.enum Token
    SHIELD
    CRACKED
    BATTERED
    LEFT_HALF
    RIGHT_HALF
    HEART
    HEART_BEATING
.endenum

.bss
first_digit: .res 1             ; the cell of 0
tile_step:   .res 1             ; the HP at which a tile of the gauge begins

.segment "MORECODE"             ; the fixed bank is left to the music

; In: A = an X in the picture when it is still. Clobbers: A
.proc place
    sec
    sbc motion_shake
    sta sprite_x
    rts
.endproc

; From the front to the back. Clobbers: A, X, Y
.proc room_sprites_draw
    unless_stale STALE_SPRITES, done
    set_fresh STALE_SPRITES
    jsr sprites_clear
    jsr draw_number
    jsr draw_cursor
    jsr draw_torches
    jsr draw_shield
    jsr draw_heart
    jsr draw_picture
    jmp draw_wound
done:
    rts
.endproc

.proc draw_cursor
    lda cursor_is_hidden
    bne done
    jsr moves_game_is_over
    beq done
    ldx cursor
    lda slot_middles,x
    sec
    sbc #ART_CURSOR_COLUMNS * 4
    jsr place
    ldy #0
    add_sprite art_cursor, , CARDS_Y - (ART_CURSOR_ROWS * 8 - CARD_HEIGHT) / 2
done:
    rts
.endproc

.proc draw_torches
    lda #TORCH_X
    jsr torch
    lda #256 - 8 - TORCH_X
torch:
    jsr place
    ldy #TORCH_FLAME
    add_sprite art_flames, , TORCH_Y
    rts
.endproc

.proc draw_picture
    lda motion_age
    ldx move_dealt
    beq shown
    cmp #LINGER_FRAMES
    bcs done
shown:
    ldy #0                      ; which of the four
next_picture:
    cmp #FRAMES_A_PICTURE
    bcc found
    sbc #FRAMES_A_PICTURE
    iny
    cpy #3
    bne next_picture
found:
    lda move_outcome
    cmp #Outcome::WASTED
    bcc done
    asl
    asl
    sty sprite_y
    ora sprite_y
    tax
    ldy pictures - 4 * Outcome::WASTED,x
    lda #PICTURE_Y
    ldx move_change
    beq store_y
    lda #PICTURE_ABOVE_NUMBER_Y
store_y:
    sta sprite_y
    ldx move_slot
    lda slot_middles,x
    sec
    sbc #ART_EFFECTS_COLUMNS * 4
    jsr place
    add_sprite art_effects
done:
    rts
.endproc

.proc draw_number
    lda move_change
    bne shown
    rts
shown:
    ldx motion_age
    lda move_dealt
    bne find_y
    cpx #PICK_FRAMES
    bcc find_y
    ldx #PICK_FRAMES
find_y:
    lda number_ys,x
    ldx hp
    bne store_y
    sec                         ; a killer stays in its slot
    sbc #NUMBER_Y - WALL_Y
store_y:
    sta sprite_y
    lda #0
    ldx move_outcome
    cpx #Outcome::HEALED
    bne store_row
    lda #HEALING_NUMBERS
store_row:
    sta first_digit

    lda #<-((SIGN_WIDTH + DIGIT_WIDTH) / 2)
    ldx move_change
    cpx #10
    bcc centre
    lda #<-((SIGN_WIDTH + 2 * DIGIT_WIDTH) / 2)
centre:
    ldx move_slot
    clc
    adc slot_middles,x
    jsr place
    lda #SIGN
    ldx #SIGN_WIDTH
    jsr add_glyph

    ldy #0
    lda move_change
count_tens:
    cmp #10
    bcc counted
    sbc #10
    iny
    always bne, count_tens
counted:
    pha
    tya
    beq units
    ldx #DIGIT_WIDTH
    jsr add_glyph
units:
    pla
.endproc
.assert * = add_glyph, error, "draw_number falls through"

; In: A = a digit or SIGN, X = its width. Out: sprite_x is past it.
.proc add_glyph
    clc
    adc first_digit
    tay
    txa
    pha
    add_sprite art_numbers
    pla
    clc
    adc sprite_x
    sta sprite_x
    rts
.endproc

; It hangs on the wall under its gauge.
.proc draw_shield
    lda #WALL_Y
    sta sprite_y
    lda move_outcome
    cmp #Outcome::BROKE
    beq broken
    lda shield
    beq done
    ldy #Token::SHIELD
    lda shield_wear
    beq whole
    iny
    cmp #BADLY_WORN + 1
    bcs whole
    iny
whole:
    lda #SHIELD_X
    jmp add_token
broken:
    lda motion_age              ; the halves part by a pixel in two frames
    lsr
    cmp #3
    bcc parted
    lda #3
parted:
    pha
    clc
    adc #SHIELD_X
    ldy #Token::RIGHT_HALF
    jsr add_token
    pla
    eor #$FF
    sec
    adc #SHIELD_X
    ldy #Token::LEFT_HALF
    jmp add_token
done:
    rts
.endproc

.proc draw_heart
    jsr mood_is_in_danger
    bcs shown
    rts
shown:
    lda #HEART_Y
    sta sprite_y
    ldy #Token::HEART
    lda motion_age
    cmp #PICK_FRAMES
    bcs add
    and #%10
    bne add
    iny
add:
    lda #HEART_X
.endproc
.assert * = add_token, error, "draw_heart falls through"

; In: A = X, Y = the Token, sprite_y.
.proc add_token
    jsr place
    add_sprite art_tokens
    rts
.endproc

; Marks the stretch of the HP gauge that the last blow has emptied so far.
.proc draw_wound
    lda move_outcome
    cmp #Outcome::HIT
    bcc done
    lda #GAUGE_X
    jsr place
    lda #GAUGES_ROW * 8
    sta sprite_y
    lda #0
next_tile:
    sta tile_step
    lda hud_hp
    jsr steps_in_tile
    tax
    lda move_hp_before
    jsr steps_in_tile
    clc
    adc wound_rows,x
    tax
    ldy wounds,x
    bmi unmarked
    add_sprite art_wounds
unmarked:
    lda sprite_x
    clc
    adc #8
    sta sprite_x
    lda tile_step
    clc
    adc #STEPS_A_TILE
    cmp #GAUGE_TILES * STEPS_A_TILE
    bcc next_tile
done:
    rts
.endproc

; In: A = HP. Out: A = how much of the tile at tile_step that fills.
.proc steps_in_tile
    sec
    sbc tile_step
    bcs reached
    lda #0
reached:
    cmp #STEPS_A_TILE
    bcc done
    lda #STEPS_A_TILE
done:
    rts
.endproc

.rodata
; Four cells of the picture "effects" for each Outcome from WASTED on. The last one stays.
pictures:
    .byte  3,  4,  5,  5        ; WASTED
    .byte  3,  4,  5,  5        ; NOT_NEEDED
    .byte  6,  7,  8,  8        ; EQUIPPED
    .byte 12, 13, 14, 14        ; HELD
    .byte  0,  1,  2,  2        ; HEALED
    .byte  9, 10, 11, 10        ; HIT
    .byte 13,  9, 10, 14        ; PIERCED
    .byte 13, 15, 16, 17        ; BROKE
    .byte  9, 10, 11, 10        ; DIED
.assert * - pictures = 4 * (Outcome::COUNT - Outcome::WASTED), error, "four for each outcome"

; By motion_age: it bounces, and before a new room it floats up to the wall.
number_ys:
    .byte 120, 116, 113, 112, 112, 113, 115, 117, 116, 115
    .res LINGER_FRAMES - PICK_FRAMES, NUMBER_Y
    .byte 110, 102, 92, 82, 73, 65, 59, 54, 51, 49
    .res AT_REST + 1 - (* - number_ys), WALL_Y

; The cell of the picture "wounds", by a tile's full steps now (row) and before (column).
NO = $FF
wound_rows: .byte 0, 4, 8, 12
wounds:
    .byte NO,  0,  1,  2
    .byte NO, NO,  3,  4
    .byte NO, NO, NO,  5
    .byte NO, NO, NO, NO

slot_middles:
    .repeat ROOM_SIZE, slot
        .byte CARDS_X + slot * CARD_PITCH * 8 + CARD_WIDTH / 2
    .endrepeat
