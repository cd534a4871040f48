; The rules and their state. These routines draw nothing, so they can be called alone.

.global held, pile, computer_choose, pile_bury_death, pile_death_zone, pile_new, pile_shuffle_some
.global pile_take, seat_offsets
.global rules_deal, rules_judge, rules_move, rules_own_index
.globalzp decks, lost, move_action, move_card, pile_count, points, scores_high, scores_low
.globalzp seat_kinds, seats, skips, turn

TYPES      = 11                 ; a card is its value, from 1
DEATH      = 12
MOST_SEATS = 4
MOST_DECKS = 4
COPIES_A_DECK = 4
PILE_SIZE  = MOST_DECKS * COPIES_A_DECK * TYPES
SLOT_SIZE  = 15
OPENING_CARDS = 3
ICE_NEEDS  = 3
SETUP_SIZE = MOST_SEATS + 2     ; seats, seat_kinds and decks
SEAT_BYTES = 16                 ; of `held`

.enum Kind
    PERSON
    LEVEL_1
    LEVEL_2
    LEVEL_3
    COUNT
.endenum

.enum Action
    DRAW
    PLAY
    ICE
    SKIP
    COUNT
.endenum

; What a move did. The first four equal their Action.
.enum Event
    DREW
    PLAYED
    ICED
    SKIPPED
    DREW_DEATH
    REFUSED_FULL
    REFUSED_NOT_HELD
    REFUSED_NO_COPY
    REFUSED_TOO_FEW
    REFUSED_SKIP
    COUNT
.endenum
