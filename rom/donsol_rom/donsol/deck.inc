; The cards, the pile and the room. See deck.s.

.global deck, deck_deal, deck_new, deck_room_has_monster, deck_room_is_empty, deck_take_back
.globalzp deck_count, room

CARD_COUNT    = 54
FIRST_SHIELD  = 13              ; the ids run: potions, shields, monsters
FIRST_MONSTER = 26
FIRST_DONSOL  = 52
EMPTY         = $FF
ROOM_SIZE     = 4
