; The picture of the room. room.s finds what is out of date; the others each draw a part.

.global cards_draw, cards_picked, cards_reset, cards_sweep
.global flash_draw, hud_draw_gauges, hud_draw_numbers, hud_drain, hud_hp
.global motion_age, motion_shake, motion_start, motion_step, motion_stop
.global room_draw, room_load, room_print_card, room_print_preview, room_print_shield
.global room_sprites_draw, room_text_open
.globalzp cursor, cursor_is_hidden, room_rests, room_stale

; Bits of room_stale.
STALE_NUMBERS  = $01
STALE_CARDS    = $02
STALE_SPRITES  = $04
STALE_HP_GAUGE = $08
STALE_SP_GAUGE = $10
STALE_XP_GAUGE = $20
STALE_BACKDROP = $40

SHIELD_ROW = 5
NAME_ROW = 20
PREVIEW_ROW = 22
REPORT_ROW = 24
HINTS_ROW = 26

; How many of room_page's first lines depend on the cursor, and on the game's state.
CURSOR_LINES = 2
STATE_LINES = 5

; How long a move is shown for. `ready` follows two frames later, and three after a run.
PICK_FRAMES = 10
DEAL_FRAMES = 32
AT_REST = DEAL_FRAMES
REVEAL_FRAME = DEAL_FRAMES - PICK_FRAMES    ; the new room's cards are turning up

; The cards are in tile columns 3, 10, 17 and 24, and scrolling half a tile centres them.
ROOM_SCROLL = 4
CARDS_ROW = 9
CARDS_COLUMN = 3
CARD_PITCH = 7

GAUGES_ROW = 4
HP_COLUMN = 3
GAUGE_TILES = 7
STEPS_A_TILE = 3                ; so a gauge has MAX_HP steps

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
