"""Reads the cartridge's text.toml, fills in its fields, and draws lines of it.

    say("room.reports", 7, change=4)  # Line 7 of that list, with 4 for {change}.

The words are no rule, so the ROM and the model share them, as they share the art. The numbers in
them come from the model's own rules, so `verify` notices a ROM whose help says otherwise.
"""

import re
import tomllib
from typing import Any

from donsol_sim import Screen

from ...common.model.drawing import SIGNS, TILE
from ...common.model.menus import Line, Page
from . import cards, medals, progress, rules
from .folder import CARTRIDGE

TABLES = tomllib.loads((CARTRIDGE / "text.toml").read_text("utf-8-sig"))
FIELD, INK = re.compile(r"\{(\w+)\}"), re.compile(r"<(\w+)>")

_IDS = {cards.name(card): card for card in reversed(range(cards.CARD_COUNT))}
_CARD_FIELDS = {"jack": "J♠", "queen": "Q♠", "king": "K♠", "ace": "A♠", "donsol": "Donsol"}
_CARD_FIELDS |= {"face_potion": "J♥", "face_shield": "J♦"}
RULE_FIELDS = {field: cards.value(_IDS[name]) for field, name in _CARD_FIELDS.items()} | {
    "max_hp": rules.MAX_HP,
    "cards": cards.CARD_COUNT,
    "points_an_hp": progress.POINTS_PER_HP,
    "win_bonus": progress.FULL_WIN_BONUS,
    "journey": len(medals.JOURNEY),
}


def entry(key: str) -> Any:
    """Return a text as the file has it: a line, a list of lines, or a list of pages."""
    table, name = key.split(".")
    return TABLES[table][name]


def say(key: str, index: int | None = None, /, **fields: object) -> str:
    """Return a line, or one from a list."""
    return _filled(entry(key) if index is None else entry(key)[index], key, fields)


def page(key: str, number: int, first_row: int, /, **fields: object) -> list[Line]:
    """Return the lines of a page, on every other row, with blanks for those that it lacks."""
    texts, size = entry(key)[number], TABLES[key.partition(".")[0]]["lines"]
    padded = [*texts, *[""] * size][:size]
    return [Line(first_row + 2 * n, _filled(text, key, fields)) for n, text in enumerate(padded)]


def _filled(text: str, key: str, fields: dict[str, object]) -> str:
    values = RULE_FIELDS | fields
    if unknown := [name for name in FIELD.findall(text) if name not in values]:
        raise ValueError(f"text.toml: {key} cannot use {{{unknown[0]}}}, which has no value there")
    return FIELD.sub(lambda field: str(values[field[1]]), text)


def draw_lines(screen: Screen, page: Page, names: dict[int, str] | None = None) -> None:
    """Draw each line centred, changing font at each tag such as <red>. `names` go by row."""
    for row, text, *_ in page.lines:
        name = (names or {}).get(row, f"row {row} of the {page.picture} screen")
        spare = page.width - len(INK.sub("", text))
        if spare < 0:
            raise ValueError(f"text.toml: {text!r} is wider than its {page.width} columns")
        first, *rest = INK.split(text)
        inks, runs = ["font", *rest[::2]], [first, *rest[1::2]]
        if rest and not first:  # In one piece, a line reads better in a report.
            del inks[0], runs[0]
        runs[0] = " " * (spare // 2) + runs[0]
        runs[-1] += " " * (spare - spare // 2)
        x = page.column * TILE
        for ink, run in zip(inks, runs, strict=True):
            if run:
                screen.text(run.upper().translate(SIGNS), x, row * TILE, name, ink)
            x += len(run) * TILE
