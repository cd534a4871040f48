; The dungeon's colour and music. See mood.s.

.global mood_depth, mood_has_donsol, mood_is_in_danger, mood_play, mood_tint

LOW_HP = 5                      ; and less

; Each is also the number of its tint.
.enum Depth
    CELLARS
    CAVES
    CRYPT
    ABYSS
.endenum
