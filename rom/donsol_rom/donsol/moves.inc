; The player's moves, and what the last one did. See moves.s.

.global move_card, move_change, move_dealt, move_hp_before, move_news, move_outcome, move_refusal
.global move_slot, moves_begin, moves_foresee, moves_forget, moves_game_is_over, moves_press
.globalzp cursor

; Deals a game that is shown and not saved. Clobbers: A, X, Y
.macro deal_fixed code
    .repeat 4, byte
        lda #<(code >> (8 * byte))
        sta deal_code+byte
    .endrepeat
    jsr rules_start
    jsr code_forget
    jsr moves_begin
.endmacro

; What a move does, as the player sees it. It tells apart more than the rules' Event.
.enum Outcome
    NONE
    RAN
    WASTED
    NOT_NEEDED                  ; a potion at full health
    EQUIPPED
    HELD                        ; the shield took the whole blow
    HEALED
    HIT                         ; from here on, HP is lost
    PIERCED                     ; the shield took a part
    BROKE
    DIED
    COUNT
.endenum

; What else a move brought about. Only the last of these that holds is told.
.enum News
    NONE
    DEEPER
    DANGER
    DONSOL
.endenum
