; What the player chose besides the rules' options. See setup.s.

.global difficulty_step, dungeon_choose_code, dungeon_next, setup_print
.globalzp dungeon
