; The room's sprites: the cursor, and the burst and shake that follow a pick.

.include "nes.inc"
.include "art.inc"
.include "display.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "sprites.inc"

CARD_WIDTH = ART_CARDS_COLUMNS * 8
CARD_HEIGHT = ART_CARDS_ROWS * 8
CARDS_X = CARDS_COLUMN * 8 - ROOM_SCROLL
CARDS_Y = CARDS_ROW * 8
PICTURES = 3                    ; in each row of the picture "effects"
FRAMES_A_PICTURE = 3
EFFECT_FRAMES = PICTURES * FRAMES_A_PICTURE

.zeropage
frames_left:   .res 1
first_picture: .res 1
effect_slot:   .res 1
shaking:       .res 1
drawn:         .res 1           ; the cell and the cursor that the sprites show, as one number

.code

; In: A = the Event of a pick, from HEALED to BROKE; it bursts at the cursor. Clobbers: A, X
.proc effect_start
    tax
    lda first_pictures - Event::HEALED,x
    sta first_picture
    lda #$FF
    sta drawn
    lda shakes - Event::HEALED,x
    sta shaking
    lda cursor
    sta effect_slot
    lda #EFFECT_FRAMES
    sta frames_left
    set_stale STALE_SPRITES
    rts
.endproc

; Clobbers: A, X, Y
.proc effect_draw
    unless_stale STALE_SPRITES, done
    ldx frames_left
    lda shake_offsets,x
    and shaking
    clc
    adc #ROOM_SCROLL
    sta display_scroll_x
    txa
    beq finished
    dec frames_left
    lda picture_numbers-1,x
    clc
    adc first_picture
    tay
    asl
    asl
    ora cursor
    cmp drawn
    beq done
    sta drawn
    jsr sprites_clear
    ldx effect_slot
    lda slot_xs,x
    adc #(CARD_WIDTH - ART_EFFECTS_COLUMNS * 8) / 2
    sta sprite_x
    add_sprite art_effects, , CARDS_Y + (CARD_HEIGHT - ART_EFFECTS_ROWS * 8) / 2
    jmp draw_cursor
finished:
    set_fresh STALE_SPRITES
    jsr sprites_clear
    jmp draw_cursor
done:
    rts
.endproc

.proc draw_cursor
    lda screen
    cmp #Screen::PLAYING
    bne done
    ldx cursor
    lda slot_xs,x
    sbc #(ART_CURSOR_COLUMNS * 8 - CARD_WIDTH) / 2
    sta sprite_x
    ldy #0
    add_sprite art_cursor, , CARDS_Y - (ART_CURSOR_ROWS * 8 - CARD_HEIGHT) / 2
done:
    rts
.endproc

.rodata
; For each Event:     HEALED WASTED EQUIPPED HIT BLOCKED BROKE
first_pictures: .byte 0,     3,     6,       9,  12,     15
shakes:         .byte 0,     0,     0,       $FF, 0,     $FF
; By frames_left.
shake_offsets:  .byte 0, 0, <-1, 1, 1, <-2, <-2, 3, 3, <-3
picture_numbers:
    .repeat EFFECT_FRAMES, frame
        .byte PICTURES - 1 - frame / FRAMES_A_PICTURE
    .endrepeat
slot_xs:
    .repeat 4, slot
        .byte CARDS_X + slot * CARD_PITCH * 8
    .endrepeat
