"""Looks up what the page needs from the debug file of one of our games, or of a copy of one.

With the first set of labels, deals.js follows links to deals. With the others, tap_targets.js finds
what a mouse or a finger has chosen.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from donsol_tools.debuginfo.symbols import Symbols
from donsol_tools.errors import DonsolError

FOR_DEALS = "screen ready deal_code code_typed difficulty free_redeal"
# Older copies of Donsol lack some of these.
LATER_FOR_DEALS = (
    "game_status offers_continue dungeon option_difficulty option_redeal option_dungeon"
)
FOR_MENUS = "screen ready page page_item item_count text_column text_width"
FOR_TAPS = {
    "donsol": "room cursor cursor_is_hidden door_selected journey_medals unseen_shown"
    " CARDS_COLUMN CARDS_ROW CARD_PITCH ART_CARDS_COLUMNS ART_CARDS_ROWS ROOM_SCROLL"
    " DOORS_COLUMN DOORS_ROW DOORS_A_FLOOR DOOR_COUNT DOOR_PITCH",
    "drahkarin": "action cursor held turn seats seat_kinds selected_rung"
    " GRID_COLUMN GRID_ROW PANEL_ROW PILE_COLUMN TABLE_SCROLL FIRST_RUNG_Y RUNG_PITCH RUNGS",
}


def deal_labels(symbols: Symbols) -> dict[str, int] | None:
    later = [name for name in LATER_FOR_DEALS.split() if name in symbols]
    return _values(symbols, [*FOR_DEALS.split(), *later])


def tap_settings(symbols: Symbols) -> dict[str, object] | None:
    """Return the `TapSettings` of taps.js, or None for any other game."""
    for game, names in FOR_TAPS.items():
        if labels := _values(symbols, f"{FOR_MENUS} {names}".split()):
            return {"game": game, "labels": labels}
    return None


def _values(symbols: Symbols, names: Iterable[str]) -> dict[str, int] | None:
    """Return None if a label is missing. A variable comes before other labels of its name."""
    counts = Counter(variable.name for variable in symbols.variables)
    addresses = {v.name: v.value for v in symbols.variables if counts[v.name] == 1}
    with suppress(DonsolError):
        return {name: addresses.get(name) or symbols[name].value for name in names}
    return None
