; The picture of the room. A move changes the game's state at once, and the picture catches up
; over the next frames, so an animation never holds up a press.

.include "nes.inc"
.include "art.inc"
.include "deck.inc"
.include "display.inc"
.include "hero.inc"
.include "mood.inc"
.include "moves.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "text.inc"
.include "tint.inc"

.zeropage
room_stale:       .res 1
room_rests:       .res 1        ; 1 in a frame whose time the rules have used up
cursor_is_hidden: .res 1        ; not 0 while there is a page to read
seen:             .res HERO_SIZE + 1 + ROOM_SIZE

.code

; Clobbers: A, X, Y
.proc room_load
    load_screen art_room
    lda #ROOM_SCROLL
    sta display_scroll_x
    jsr motion_stop
    lda #0
    sta cursor_is_hidden
    text_area CARDS_COLUMN, 27
    lda #STALE_NUMBERS | STALE_CARDS | STALE_SPRITES
    ora #STALE_HP_GAUGE | STALE_SP_GAUGE | STALE_XP_GAUGE
    sta room_stale
    jmp cards_reset
.endproc

; Marks the parts stale if the variable has changed, also when a script changed it.
.macro watch variable, index, parts
    lda variable
    cmp seen+index
    beq :+
    sta seen+index
    lda #parts
    jsr note_change
:
.endmacro

; In: A = the parts that it makes stale.
.proc note_change
    ora room_stale
    sta room_stale
    lda #STATE_LINES
    jmp page_redraw
.endproc

; In the order of what has to show soonest. The numbers and a card's first turn share one vblank.
.proc room_draw
    lsr room_rests
    bcc look
    rts
look:
    watch hp, 0, STALE_NUMBERS | STALE_SPRITES
    watch shield, 1, STALE_NUMBERS | STALE_SPRITES
    watch shield_wear, 2, STALE_NUMBERS | STALE_SPRITES
    watch potion_sick, 3, STALE_HP_GAUGE
    watch xp, 4, STALE_NUMBERS | STALE_XP_GAUGE
    .repeat ::ROOM_SIZE, slot
        watch room+slot, 5+slot, STALE_CARDS
    .endrepeat
    jsr motion_step
    jsr hud_drain
    jsr choose_tint
    lda room_stale
    bne draw_parts
    jsr page_draw
    jmp tint_draw

draw_parts:
    inc main_busy
    jsr hud_draw_numbers
    jsr cards_draw
    jsr flash_draw
    jsr hud_draw_gauges
    jsr page_draw
    jsr tint_draw
    jmp room_sprites_draw
.endproc

; A new room keeps the colour of the old one until its cards turn up.
.proc choose_tint
    lda screen
    cmp #Screen::HOW_TO
    beq done
    lda move_dealt
    beq follow_game
    lda motion_age
    cmp #REVEAL_FRAME
    bcc done
follow_game:
    jsr mood_tint
    sta tint
done:
    rts
.endproc
