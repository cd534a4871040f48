; What the player chose besides the rules' options. See setup.s.

.global difficulty_print, difficulty_step, dungeon_choose_code, dungeon_step, setup_print
.globalzp dungeon
