; What the player chose besides the rules' options, and the best scores. See setup.s.

.global best_note, best_print, difficulty_print, dungeon_choose_code, dungeon_step, setup_print
.globalzp dungeon
