; The table. play.s owns what it shows, and tells table.s what has changed. The other table_*.s
; files each keep one part of the picture up to date.

.global table_draw, table_load, table_show_move, table_show_selection, table_stack_y
.global cards_draw, cards_redraw_all, cards_redraw_column, cards_shown_of
.global motion_begin, motion_draw, motion_stop
.global pile_picture_draw, pile_picture_layers, portrait_draw, portrait_open
.global face_add, figures_draw, figures_open, seat_print, seat_print_name, score_print
.global words_draw, words_redraw
.global log_cards, log_details_high, log_details_low, log_events, log_seats
.globalzp action, cursor, fast, refusal
.globalzp figures_are_stale, flash_cell, motion_left, pile_is_stale, portrait_wanted

; The last moves, newest first. A play's detail is the seat that lost the other copy, and an ice's
; is its points.
LOG_SIZE = 3
NO_EVENT = 5                    ; the first Event that is no move

; Each type of card has a column, in which the seats' stacks lie one above another.
GRID_COLUMN = 8
GRID_ROW    = 2
PLATE_COLUMN = 2
PORTRAIT_COLUMN = 2
PANEL_ROW   = 20
PILE_COLUMN = 24

; How much of the table of fields in table_text.s to draw again.
FIELD_SIZE = 6
SELECTION_FIELDS = 5 * FIELD_SIZE
ALL_FIELDS = 21 * FIELD_SIZE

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
