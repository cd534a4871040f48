; What a move looks like. First something flies: a card from the pile, a fireball to its target, or
; a crystal from the foot of the screen. Then the stacks that were hit burn or freeze. The move's
; column is drawn anew at the end.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "display.inc"
.include "main.inc"
.include "rules.inc"
.include "sprites.inc"
.include "table.inc"
.include "vram.inc"

FLIGHT_FRAMES = 16
BURN_FRAMES = 32
FROST_FRAMES = 48
FLAKES = 16
PORTRAIT_X = (PORTRAIT_COLUMN + 2) * 8 - TABLE_SCROLL
FLIGHT_Y = PANEL_ROW * 8
USUAL_SKY = $FF

.enum Effect
    BACK
    FIREBALL                    ; and one more
    FLAME = 3                   ; and three more, dying down
    CRYSTAL = 7                 ; and a larger one
    FLAKE = 9
.endenum

.zeropage
motion_left: .res 1             ; frames, at the slow pace
pace:        .res 1
card:        .res 1
event:       .res 1
flyer_x:     .res 1
flyer_y:     .res 1
target_x:    .res 1
target_y:    .res 1
sky:         .res 1             ; the backdrop that the PPU has
index:       .res 1

.bss
flakes_x:    .res FLAKES
flakes_y:    .res FLAKES

.code

; For a screen that has just been loaded. Clobbers: A
.proc motion_stop
    lda #USUAL_SKY
    sta sky
    lda #TABLE_SCROLL
    sta display_scroll_x
    lda #0
    sta motion_left
    sta flash_cell
    rts
.endproc

; Of the newest move in the log. It cuts the one before short. In: A = a Pace. Clobbers: A, X, Y
.proc motion_begin
    sta pace
    lda motion_left
    beq free
    jsr finish
free:
    ldx log_events
    cpx #Event::SKIPPED
    bcs done
    stx event
    lda aftermath_frames,x
    adc #FLIGHT_FRAMES
    sta motion_left
    lda starts_x,x
    sta flyer_x
    lda #FLIGHT_Y
    sta flyer_y
    lda log_cards
    sta card
    jsr table_stack_x
    sta target_x
    ldx log_seats
    lda event
    cmp #Event::PLAYED
    bne aim
    jsr table_stack_y
    sta flyer_y
    ldx log_details_low
aim:
    jsr table_stack_y
    sta target_y
done:
    rts
.endproc

.proc finish
    lda #0
    sta motion_left
    sta flash_cell
    lda #TABLE_SCROLL
    sta display_scroll_x
    lda card
    jmp cards_redraw_column
.endproc

; Clobbers: A, X, Y
.proc motion_draw
    jsr draw_sky
    lda motion_left
    beq done
    inc main_busy
    sta figures_are_stale
    sec
    sbc pace
    beq finish
    bcc finish
    sta motion_left
    ldx event
    cmp aftermath_frames,x
    bcs fly
    lda flash_cell
    bne struck
    jsr strike
struck:
    lda event
    cmp #Event::ICED
    beq blow
    jmp burn
done:
    rts
.endproc

; A quarter of the way that is left, in each frame.
.proc fly
    ldx #1
    .assert flyer_y = flyer_x + 1 && target_y = target_x + 1, error, "X picks the axis"
next_axis:
    lda target_x,x
    .repeat 2
        clc
        adc flyer_x,x
        ror
    .endrepeat
    sta flyer_x,x
    sta sprite_x,x
    dex
    bpl next_axis
    .assert sprite_y = sprite_x + 1, lderror, "X picks the axis"
    ldx event
    lda motion_left
    lsr
    lsr
    and flicker_masks,x
    clc
    adc flyers,x
    tay
    add_sprite art_effects
    rts
.endproc

; The flakes fly out from the crystal, each on its own heading, while the table shakes.
.proc blow
    ldx #TABLE_SCROLL
    lda motion_left
    cmp #FROST_FRAMES / 2
    bcc shaken
    and #2
    eor #TABLE_SCROLL
    tax
shaken:
    stx display_scroll_x
    lda #FLAKES - 1
    sta index
next_flake:
    ldx index
    lda flakes_x,x
    clc
    adc headings + FLAKES / 4,x
    sta flakes_x,x
    sta sprite_x
    lda flakes_y,x
    clc
    adc headings,x
    sta flakes_y,x
    sta sprite_y
    ldy #Effect::FLAKE
    add_sprite art_effects
    dec index
    bpl next_flake
    rts
.endproc

.proc strike
    lda event
    clc
    adc #Cell::FIRE - Event::PLAYED
    sta flash_cell
    ldx #FLAKES - 1
next_flake:
    lda target_x
    ora #4
    sta flakes_x,x
    lda target_y
    ora #8
    sta flakes_y,x
    dex
    bpl next_flake
    lda card
    jmp cards_redraw_column
.endproc

.proc burn
    lda target_x
    sta sprite_x
    lda #MOST_SEATS - 1
    sta index
next_seat:
    ldx index
    lda lost,x
    beq spared
    jsr table_stack_y
    sec
    sbc #6                      ; the flames rise above the card
    sta sprite_y
    lda motion_left
    lsr
    lsr
    tax
    ldy flames,x
    add_sprite art_effects
spared:
    dec index
    bpl next_seat
    rts
.endproc

; An ice lights the backdrop up once, and lets it fade.
.proc draw_sky
    lda display_darkness        ; a fade writes all the colours itself
    bne done
    ldy #USUAL_SKY
    lda flash_cell
    cmp #Cell::ICE
    bne chosen
    lda motion_left
    .repeat 3
        lsr
    .endrepeat
    tax
    ldy skies,x
chosen:
    cpy sky
    beq done
    sty index
    store_address PALETTE, vram_address
    ldy #1
    jsr vram_row
    bcs done
    lda index
    sta sky
    bpl store
    lda display_palette
store:
    sta vram_queue,x
done:
    rts
.endproc

.rodata
; By Event: a draw, a play and an ice.
aftermath_frames: .byte 0, BURN_FRAMES, FROST_FRAMES
starts_x:         .byte PILE_X + 8, PLATE_COLUMN * 8, PORTRAIT_X
flyers:           .byte Effect::BACK, Effect::FIREBALL, Effect::CRYSTAL
flicker_masks:    .byte 0, 1, 1

; These two are read from the end, as the frames run out.
flames: .byte Effect::FLAME + 3, Effect::FLAME + 2, Effect::FLAME + 1, Effect::FLAME
        .byte Effect::FLAME + 1, Effect::FLAME, Effect::FLAME + 1, Effect::FLAME
skies:  .byte USUAL_SKY, USUAL_SKY, $01, $01, $11, $21

; A sine, with a quarter turn more for the cosine. Every other flake is slower.
headings: .lobytes 0, 1, 4, 3, 5, 3, 4, 1, 0, -1, -4, -3, -5, -3, -4, -1, 0, 1, 4, 3
