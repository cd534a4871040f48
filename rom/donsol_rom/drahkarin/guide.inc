; The first game, in which a guide explains each move. See guide.s.

.global guide_allows, guide_enter, guide_is_speaking, guide_note_move
.global guide_print_help, guide_print_line, guide_step
