; What outlasts the power switch: the options, the game under way, and the records.
; See progress.s and records.s, and docs/saves.md for the format.

.global progress_begin_game, progress_continue, progress_erase, progress_is_under_way
.global progress_is_fresh, progress_note_move, progress_note_options, progress_restore_options
.global progress_erase_unreadable, progress_set_aside, progress_switch_music
.global records_add_game, records_add_loss, records_load_map, records_mark_map
.global best_before, best_scores, best_streaks, losses, map_results, score, streaks, wins
.global saved_difficulty, saved_dungeon, saved_hp, saved_xp, win_bonus

SAVE_VERSION = 1
MAIN_PART = 0
FIRST_MAP_PART = 1              ; and one for each further difficulty

MAP_SIZE = 100
FULL_WIN_BONUS = 120
POINTS_AN_HP = 3
