; The title's menu. See title.s.

.global title_forget_code, title_start_game
.globalzp code_digit, code_typed, title_item

.enum Item
    DIFFICULTY
    REDEAL
    DEAL
    COUNT
.endenum

CODE_DIGITS = 8
