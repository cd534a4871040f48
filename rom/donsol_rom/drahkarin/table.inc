; The table. play.s owns what it shows, and tells table.s what has changed. The other table_*.s
; files each keep one part of the picture up to date.

.global table_draw, table_load, table_show_move, table_show_selection, table_seat_y
.global table_stack_x, table_stack_y
.global cards_draw, cards_redraw_all, cards_redraw_column, counts_draw
.global motion_begin, motion_draw, motion_stop
.global news_headline, news_print, news_print_help
.global pile_picture_draw, pile_picture_layers, portrait_draw, portrait_open
.global face_add, figures_draw, figures_open
.global score_print, seat_is_you, seat_print, seat_print_kind, seat_print_name
.global words_draw, words_redraw
.global counts_left, log_cards, log_details_high, log_details_low, log_events, log_seats
.globalzp action, cursor, fast, refusal
.globalzp figures_are_stale, flash_cell, motion_left, pile_is_stale, portrait_wanted

; The last moves, newest first. A play's detail is the seat that lost the other copy, and an ice's
; is its points.
LOG_SIZE = 3
NO_EVENT = 5                    ; the first Event that is no move

; A card has to lie in one block of colour, and so in an even column. The grid takes the last 22,
; which leaves room for the plates, and the scroll then gives the table a margin on both sides.
TABLE_SCROLL = 6

; Each type of card has a column, in which the seats' stacks lie one above another.
GRID_COLUMN = 10
GRID_ROW    = 2
PLATE_COLUMN = 1
PORTRAIT_COLUMN = 2
NEWS_WIDTH  = 30
PANEL_ROW   = 21
PILE_COLUMN = 28
PILE_ROW    = 22
PILE_X      = PILE_COLUMN * 8 - TABLE_SCROLL

; How much of the table of fields in table_text.s to draw again.
FIELD_SIZE = 7
SELECTION_FIELDS = 5 * FIELD_SIZE
ALL_FIELDS = 18 * FIELD_SIZE

; The cells of the picture "cards", besides those whose number is a card's.
.enum Cell
    FIRE = 14
    ICE
.endenum

; The cell of the picture "portraits" that is no card's.
PORTRAIT_BACK = 0

.enum Pace                      ; frames of a motion that pass in each frame
    SLOW = 1
    FAST = 8
.endenum
