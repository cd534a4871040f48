; The numbered dungeons' grades and medals, and which are on the journey. See medals.s.

.global dungeon_grade, journey_dungeons, journey_has_dungeon, medal_award, medal_goals, medals_look_up

GRADE_COUNT = 5
FLOOR_SIZE = 5                  ; the journey has a floor for each difficulty
JOURNEY_SIZE = 4 * FLOOR_SIZE

; Each but NONE is one more than its cell in the pictures "medals" and "trophies".
.enum Medal
    NONE
    BRONZE
    SILVER
    GOLD
.endenum
