; The ladder: eight games against ever stronger rivals. See ladder.s.

.global ladder_climb, ladder_enter, ladder_go_on, ladder_print_rung, rung, rungs_won

RUNGS = 8
