"""Composes the room's screen from its art."""

import re

from donsol_sim import Screen

from ..common.drawing import SIGNS, TILE, draw_lines
from ..common.menus import Page
from . import cards, mood, room_sprites, room_wording
from .cards import CARD_COUNT, EMPTY
from .room import Room
from .room_layout import (
    CARD_PITCH,
    CARDS_X,
    CARDS_Y,
    GAUGE_TILES,
    GAUGES_Y,
    HP_GAUGE_X,
    ROOM_SCROLL,
    STEPS_A_TILE,
    steps_in_tile,
)
from .rules import Hero

GAP = 1  # The cell of the picture "backs" for an empty slot.
HUD_ROW = 3
HUD_COLUMNS = {"HP": 8, "SP": 16, "XP": 28}
# The rows of the picture "gauges".
HEALTH, SICKNESS, SHIELD, EXPERIENCE = range(4)
ROW_NAMES = {5: "what the shield stops", 20: "the card's name", 22: "the preview"}
ROW_NAMES |= {24: "the last move's line", 26: "the status line"}
INK = re.compile(r"<(\w+)>")


def draw_game(screen: Screen, page: Page, room: Room, has_names: bool) -> None:
    """`has_names`: the lines are the usual ones, and not the list of unseen cards."""
    game = room.game
    screen.background("room", ROOM_SCROLL, tint=mood.tint(game))
    for row, text, *_ in page.lines:
        name = ROW_NAMES.get(row) if has_names else None
        _draw_line(screen, page, row, text, name or f"row {row} of the room screen")
    _draw_hud_and_cards(screen, game.room, game.hero, game.xp)
    room_sprites.draw_game(screen, room)


def draw_lesson(screen: Screen, page: Page, room: tuple[int, ...], hero: Hero, xp: int) -> None:
    screen.background("room", ROOM_SCROLL)
    draw_lines(screen, page)
    _draw_hud_and_cards(screen, room, hero, xp)
    room_sprites.draw_fittings(screen, hero, xp)


def _draw_line(screen: Screen, page: Page, row: int, text: str, name: str) -> None:
    """Centred, in the inks that it names."""
    spare = page.width - len(INK.sub("", text))
    first, *rest = INK.split(text)
    inks, runs = ["font", *rest[::2]], [first, *rest[1::2]]
    if rest and not first:  # In one piece, a line reads better in a report.
        del inks[0], runs[0]
    runs[0] = " " * (spare // 2) + runs[0]
    runs[-1] += " " * (spare - spare // 2)
    x = page.column * TILE
    for ink, run in zip(inks, runs, strict=True):
        screen.text(run.upper().translate(SIGNS), x, row * TILE, name, ink)
        x += len(run) * TILE


def _draw_hud_and_cards(screen: Screen, room: tuple[int, ...], hero: Hero, xp: int) -> None:
    numbers = room_wording.numbers(hero, xp)
    for (name, column), text in zip(HUD_COLUMNS.items(), numbers, strict=True):
        ink = "hud_red" if name == "HP" and hero.hp <= mood.LOW_HP else "font"
        screen.text(text.translate(SIGNS), column * TILE, HUD_ROW * TILE, f"{name} on screen", ink)
    _draw_gauge(screen, "HP", HP_GAUGE_X, SICKNESS if hero.potion_sick else HEALTH, hero.hp)
    _draw_gauge(screen, "SP", 104, SHIELD, 2 * hero.shield)
    _draw_gauge(screen, "XP", 184, EXPERIENCE, xp * GAUGE_TILES * STEPS_A_TILE // CARD_COUNT)
    for slot, card in enumerate(room):
        x, name = CARDS_X + slot * CARD_PITCH, f"card {slot + 1} on screen"
        if card == EMPTY:
            screen.tiles("backs", x, CARDS_Y, GAP, name)
        else:
            screen.tiles("cards", x, CARDS_Y, card, name, _card_name)


def _draw_gauge(screen: Screen, name: str, x: int, kind: int, steps: int) -> None:
    for tile in range(GAUGE_TILES):
        cell = 4 * kind + steps_in_tile(steps, tile)
        screen.tiles("gauges", x + tile * TILE, GAUGES_Y, cell, f"the {name} gauge")


def _card_name(cell: int) -> str:
    return cards.name(cell) if cell < CARD_COUNT else "blank"
