"""The room's sprites once they have come to rest, from the back to the front."""

from itertools import combinations

from donsol_sim import Screen

from ..common.drawing import TILE
from . import mood
from .forecast import Effect
from .room import Pick, Room
from .room_layout import (
    CARD_PITCH,
    CARD_WIDTH,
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

TORCH = 0  # Its cell of the picture "flames".
WALL_Y, SHIELD_X = 48, 120
WHOLE, CRACKED, BATTERED, LEFT_HALF, RIGHT_HALF, HEART = range(6)  # The cells of "tokens".
BADLY_WORN = 8  # And less.
# The cell of "effects" that a pick leaves in its slot.
PICTURES = {Effect.HEALS: 2, Effect.WASTED: 5, Effect.EQUIPS: 8, Effect.HITS: 10}
PICTURES |= {Effect.FATAL: 10, Effect.BLOCKED: 14, Effect.BREAKS: 17}
GLYPHS, SIGN_WIDTH, DIGIT_WIDTH = "0123456789±", 8, 13  # A row of "numbers".
WOUNDS = [*combinations(range(STEPS_A_TILE + 1), 2)]  # From which step of a tile to which.


def draw_game(screen: Screen, room: Room) -> None:
    game = room.game
    pick, dealt, _ = room.last or (None, False, None)
    if pick:
        _draw_wound(screen, game.hero.hp, game.hero.hp + pick.hp_lost)
    if pick and not dealt:
        _draw_picture(screen, pick)
    if pick and pick.effect is Effect.BREAKS:
        screen.sprite("tokens", SHIELD_X - 3, WALL_Y, LEFT_HALF, "the broken shield")
        screen.sprite("tokens", SHIELD_X + 3, WALL_Y, RIGHT_HALF, "the broken shield")
    draw_fittings(screen, game.hero, game.xp)
    if not game.over:
        screen.sprite("cursor", _middle(room.cursor) - 32, CARDS_Y - TILE, name="the cursor")
    if pick and pick.hp_change:
        _draw_number(screen, pick, WALL_Y if dealt or game.lost else 114)


def draw_fittings(screen: Screen, hero: Hero, xp: int) -> None:
    """What a lesson has too."""
    if mood.is_in_danger(hero, xp):
        screen.sprite("tokens", 40, 16, HEART, "the heart of low HP")
    if hero.shield:
        token = WHOLE if not hero.wear else CRACKED if hero.wear > BADLY_WORN else BATTERED
        screen.sprite("tokens", SHIELD_X, WALL_Y, token, "the shield on the wall")
    for x in (246, 2):
        screen.sprite("flames", x, 84, TORCH, "the torch's flame")


def _draw_picture(screen: Screen, pick: Pick) -> None:
    effect = Effect.WASTED if pick.effect is Effect.HEALS and not pick.hp_change else pick.effect
    x, y = _middle(pick.slot) - 16, 80 if pick.hp_change else 92
    screen.sprite("effects", x, y, PICTURES[effect], "the picture of the last pick")


def _draw_number(screen: Screen, pick: Pick, y: int) -> None:
    digits, first_cell = str(pick.hp_change), 0 if pick.hp_lost else len(GLYPHS)
    left = _middle(pick.slot) - (SIGN_WIDTH + DIGIT_WIDTH * len(digits)) // 2
    glyphs = [(left, "±")]
    glyphs += [(left + SIGN_WIDTH + DIGIT_WIDTH * n, digit) for n, digit in enumerate(digits)]
    for x, glyph in reversed(glyphs):
        screen.sprite("numbers", x, y, first_cell + GLYPHS.index(glyph), "the last pick's number")


def _draw_wound(screen: Screen, hp: int, hp_before: int) -> None:
    for tile in range(GAUGE_TILES):
        stretch = steps_in_tile(hp, tile), steps_in_tile(hp_before, tile)
        if stretch in WOUNDS:
            x = HP_GAUGE_X - ROOM_SCROLL + tile * TILE
            screen.sprite("wounds", x, GAUGES_Y, WOUNDS.index(stretch), "the wound in the gauge")


def _middle(slot: int) -> int:
    return CARDS_X - ROOM_SCROLL + slot * CARD_PITCH + CARD_WIDTH // 2
