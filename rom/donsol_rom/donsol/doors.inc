; A page of doors, as the map and the journey show it. See doors.s.

.global door_difficulties, door_is_under_way, door_labels, door_medal, door_numbers, door_results
.global door_selected, doors_draw, doors_enter, doors_first_uncleared, doors_open, doors_step

DOORS_A_FLOOR = 5
DOOR_COUNT = 4 * DOORS_A_FLOOR

; In tiles. Each door has a square of DOOR_PITCH: its picture, its number, and its grade.
DOORS_COLUMN = 2
DOORS_ROW = 6
DOOR_PITCH = 4

; The lines under the doors are as wide as the screen allows.
WIDE_COLUMN = 2
WIDE_WIDTH = 28
HINTS_ROW = 27
; The figures, or the floors' names, stand to the right of the doors.
SIDE_COLUMN = 23
SIDE_WIDTH = 7
