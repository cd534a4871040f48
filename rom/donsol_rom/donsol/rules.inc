; The rules and their state. These routines draw nothing, so they can be called alone.

.global rules_may_run, rules_pick, rules_run, rules_run_is_free, rules_start
.globalzp difficulty, free_redeal, ran_last, xp

.enum Difficulty
    EASY
    NORMAL
    HARD
    EXPERT
    COUNT
.endenum

; What a move did.
.enum Event
    NONE
    HEALED
    WASTED
    EQUIPPED
    HIT
    BLOCKED
    BROKE
    RAN
    DIED
    WON
    REFUSED_EMPTY
    REFUSED_RAN_LAST
    REFUSED_MONSTER
    REFUSED_EXPERT
    COUNT
.endenum
