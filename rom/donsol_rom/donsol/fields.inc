; What the fields of text.toml print, where the game's state does not tell. See fields.s.

.include "texts.inc"

.global said_card, said_change, said_difficulty, said_dungeon, said_number, said_total

; Stops the build unless a list of text.toml has as many entries as the code picks from.
.macro text_needs table, key, count
    .assert .ident(.sprintf("TEXT_%s_%s_COUNT", table, key)) = count, error, .sprintf("text.toml: the list %s.%s has to have %d entries", table, key, count)
.endmacro
