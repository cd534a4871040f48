; What the fields of text.toml print, where the game's state does not tell. See fields.s.

.include "texts.inc"

.global said_card, said_change, said_difficulty, said_dungeon, said_number, said_total
