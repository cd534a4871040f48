; Prints the fields of text.toml, such as {max_hp}. The help takes its numbers from the rules
; through these, so it follows a change. All clobber A, X and Y.

.include "deal_code.inc"
.include "deck.inc"
.include "fields.inc"
.include "hero.inc"
.include "medals.inc"
.include "mood.inc"
.include "progress.inc"
.include "rules.inc"
.include "text.inc"

text_needs "NAMES", "CARDS", CARD_COUNT
text_needs "DEPTHS", "NAMES", Depth::ABYSS + 1
text_needs "LEVELS", "DIFFICULTIES", Difficulty::COUNT
text_needs "RUNNING", "STATES", 3

JACK = 9                        ; its place in a suit

.bss
said_card:       .res 1
said_change:     .res 1
said_difficulty: .res 1
said_dungeon:    .res 1
said_number:     .res 1
said_total:      .res 1

; Begins the routine of a field.
.macro field name
    .export .ident(.concat("field_", .string(name)))
    .ident(.concat("field_", .string(name))):
.endmacro

; A field that prints the operand of an LDA.
.macro number_field name, operand
    field name
    lda operand
    jmp text_add_number
.endmacro

.segment "MORECODE"             ; the fixed bank is left to the music

number_field max_hp, #MAX_HP
number_field cards, #CARD_COUNT
number_field jack, card_values + FIRST_MONSTER + JACK
number_field queen, card_values + FIRST_MONSTER + JACK + 1
number_field king, card_values + FIRST_MONSTER + JACK + 2
number_field ace, card_values + FIRST_MONSTER + JACK + 3
number_field donsol, card_values + FIRST_DONSOL
number_field face_potion, card_values + JACK
number_field face_shield, card_values + FIRST_SHIELD + JACK
number_field points_an_hp, #POINTS_AN_HP
number_field win_bonus, #FULL_WIN_BONUS
number_field journey, #JOURNEY_SIZE

number_field hp, hp
number_field shield, shield
number_field wear, shield_wear
number_field xp, xp
number_field deck, deck_count
number_field score, score
number_field bonus, win_bonus
number_field change, said_change
number_field dungeon, said_dungeon
number_field number, said_number
number_field total, said_total
number_field donsols, said_total    ; unseen.s counts them

field left
    lda #CARD_COUNT
    sec
    sbc xp
    jmp text_add_number

field card
    lda said_card
    jmp say_from_names_cards

field value
    ldx said_card
    lda card_values,x
    jmp text_add_number

field depth
    jsr mood_depth
    jmp say_from_depths_names

field run
    jsr rules_may_run
    ldx #0
    cmp #Event::RAN
    bne :+
    jsr rules_run_is_free
    ldx #1
    bcc :+
    inx
:   txa
    jmp say_from_running_states

field difficulty
    lda said_difficulty
    jmp say_from_levels_difficulties

field grade
    ldx dungeon_grade
    inx
    txa
    jmp text_add_number

field code
    jmp code_print
