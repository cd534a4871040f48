; The picture of the room. room.s finds what is out of date; the others each draw a part.

.global cards_draw, cards_picked, cards_reset, cards_sweep, cards_upload
.global effect_draw, effect_start, hud_draw_gauges, hud_draw_numbers
.global room_draw, room_load
.globalzp cursor, room_rests, room_stale

; Bits of room_stale.
STALE_NUMBERS  = $01
STALE_CARDS    = $02
STALE_SPRITES  = $04
STALE_HP_GAUGE = $08
STALE_SP_GAUGE = $10
STALE_XP_GAUGE = $20

; How many of room_page's first lines depend on the cursor, and on the game's state.
CURSOR_LINES = 2
STATE_LINES = 3

; The cards are in tile columns 3, 10, 17 and 24, and scrolling half a tile centres them.
ROOM_SCROLL = 4
CARDS_ROW = 9
CARDS_COLUMN = 3
CARD_PITCH = 7

; Branches unless the part is stale. Clobbers: A
.macro unless_stale part, target
    lda room_stale
    and #part
    beq target
.endmacro

; Clobbers: A
.macro set_stale parts
    lda room_stale
    ora #parts
    sta room_stale
.endmacro

; Clobbers: A
.macro set_fresh parts
    lda room_stale
    and #<~(parts)
    sta room_stale
.endmacro
