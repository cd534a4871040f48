; The table: table.s draws its cards and table_text.s its words. play.s owns what they show.

.global seat_print, table_draw, table_flash, table_load, table_page, table_place_cursor
.globalzp action, cursor, fast, last_card, last_event, last_points, last_seat, refusal

NO_EVENT = $FF

; The cells of the picture "cards", besides those whose number is a card's.
.enum Cell
    GAP  = 0
    BACK = 13
    FIRE
    ICE
    BLANK
.endenum
