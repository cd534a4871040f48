; What outlasts the power switch: the set-up, the game under way, the records and the ladder.
; See progress.s and records.s, and docs/saves.md for the format.

.global progress_begin_game, progress_continue, progress_erase, progress_erase_unreadable
.global progress_first_setup, progress_is_fresh, progress_is_under_way, progress_leave_game
.global progress_note_move, progress_note_setup, progress_set_aside
.global progress_switch_music, records_add_move
.global best_ice, best_score, games_played, games_won

LEVELS = 3
