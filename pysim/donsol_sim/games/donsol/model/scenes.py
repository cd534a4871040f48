"""Draws each of Donsol's screens from its art, for `verify` to compare with the ROM's picture."""

from itertools import combinations

from donsol_sim import Screen

from ...common.model.drawing import TILE, draw_digit_pointers, draw_pointers
from ...common.model.menus import Page
from . import cards, door_scenes, mood, wording
from .cards import CARD_COUNT, EMPTY
from .medals import Medal
from .room import Effect, Pick, Room
from .rules import Hero
from .text import INK, draw_lines
from .ui import Ui, View

BRAZIER = 1  # Its cell of the picture "flames".

# The room's layout, in pixels before scrolling.
ROOM_SCROLL = 4
CARDS_X, CARDS_Y, CARD_WIDTH, CARD_PITCH = 24, 72, 48, 56
HP_GAUGE_X, GAUGES_Y = 24, 32
GAUGE_TILES, STEPS_PER_TILE = 7, 3

GAP = 1  # The cell of the picture "backs" for an empty slot.
HUD_ROW = 3
HUD_COLUMNS = {"HP": 8, "the shield": 18, "XP": 28}
# The rows of the picture "gauges".
HEALTH, SICKNESS, SHIELD, EXPERIENCE = range(4)
ROW_NAMES = {5: "what breaks the shield", 20: "the card's name", 22: "the preview"}
ROW_NAMES |= {24: "the last move's line", 26: "the status line"}

TORCH = 0  # Its cell of the picture "flames".
WALL_Y, SHIELD_X = 48, 120
WHOLE, CRACKED, BATTERED, LEFT_HALF, RIGHT_HALF, HEART = range(6)  # The cells of "tokens".
BADLY_WORN = 8  # At or below this wear, the shield looks battered.
# The cell of "effects" that a pick leaves in its slot.
PICTURES = {Effect.HEALS: 2, Effect.WASTED: 5, Effect.EQUIPS: 8, Effect.HITS: 10}
PICTURES |= {Effect.FATAL: 10, Effect.BLOCKED: 14, Effect.BREAKS: 17}
GLYPHS, SIGN_WIDTH, DIGIT_WIDTH = "0123456789±", 8, 13  # A row of "numbers".
WOUNDS = [*combinations(range(STEPS_PER_TILE + 1), 2)]  # The cells of "wounds", by their steps.


def draw(screen: Screen, ui: Ui) -> None:
    page = ui.page()
    if ui.view is View.HOW_TO:
        lesson = wording.LESSONS[ui.lesson]
        _draw_lesson(screen, page, lesson.room, lesson.hero)
    elif ui.view is View.MAP:
        door_scenes.draw_map(screen, ui.doors, ui.progress)
    elif ui.view is View.JOURNEY:
        door_scenes.draw_journey(screen, ui.doors, ui.progress)
    elif page.picture == "room":
        names = {} if ui.view in (View.UNSEEN, View.TUTORIAL) else ROW_NAMES
        is_reading = ui.view is View.TUTORIAL and ui.tutorial.is_reading
        _draw_room(screen, page, ui.room, names, has_cursor=not is_reading and not ui.game.over)
    else:
        _draw_page(screen, page, ui)


def _draw_page(screen: Screen, page: Page, ui: Ui) -> None:
    screen.background(page.picture, 0)
    draw_lines(screen, page)
    if ui.view is View.ENDING and (won := wording.medal_won(ui.progress)) is not None:
        for x in (16, 224):
            screen.sprite("trophies", x, 22, won, "the medal")
    for place, medal in enumerate(reversed(Medal)) if ui.view is View.FINALE else ():
        screen.sprite("trophies", 60 + 48 * place, 164, medal, "the medal")
    if ui.view is View.CODE_ENTRY:
        draw_digit_pointers(screen, page, ui)
    else:
        bare = [line._replace(text=INK.sub("", line.text)) for line in page.lines]
        draw_pointers(screen, page._replace(lines=bare), ui)
    for x in (216, 24) if page.picture == "title" else ():
        screen.sprite("flames", x, 128, BRAZIER, "the brazier's flame")


def _steps_in_tile(steps: int, tile: int) -> int:
    """Return how full one tile of a gauge is."""
    return min(STEPS_PER_TILE, max(0, steps - tile * STEPS_PER_TILE))


def _draw_room(
    screen: Screen, page: Page, room: Room, row_names: dict[int, str], has_cursor: bool
) -> None:
    game = room.game
    screen.background("room", ROOM_SCROLL, tint=mood.tint(game))
    draw_lines(screen, page, row_names)
    _draw_hud_and_cards(screen, game.room, game.hero, game.xp)
    _draw_sprites(screen, room, has_cursor)


def _draw_lesson(screen: Screen, page: Page, room: tuple[int, ...], hero: Hero) -> None:
    screen.background("room", ROOM_SCROLL)
    draw_lines(screen, page)
    _draw_hud_and_cards(screen, room, hero, 0)
    _draw_fittings(screen, hero, 0)


def _draw_hud_and_cards(screen: Screen, room: tuple[int, ...], hero: Hero, xp: int) -> None:
    for (name, column), number in zip(HUD_COLUMNS.items(), (hero.hp, hero.shield, xp), strict=True):
        ink = "hud_red" if name == "HP" and hero.hp <= mood.LOW_HP else "font"
        screen.text(f"{number:2}", column * TILE, HUD_ROW * TILE, f"{name} on screen", ink)
    _draw_gauge(screen, "HP", HP_GAUGE_X, SICKNESS if hero.potion_sick else HEALTH, hero.hp)
    _draw_gauge(screen, "shield", 104, SHIELD, 2 * hero.shield)
    _draw_gauge(screen, "XP", 184, EXPERIENCE, xp * GAUGE_TILES * STEPS_PER_TILE // CARD_COUNT)
    for slot, card in enumerate(room):
        x, name = CARDS_X + slot * CARD_PITCH, f"card {slot + 1} on screen"
        if card == EMPTY:
            screen.tiles("backs", x, CARDS_Y, GAP, name)
        else:
            screen.tiles("cards", x, CARDS_Y, card, name, _card_name)


def _draw_gauge(screen: Screen, name: str, x: int, kind: int, steps: int) -> None:
    for tile in range(GAUGE_TILES):
        cell = 4 * kind + _steps_in_tile(steps, tile)
        screen.tiles("gauges", x + tile * TILE, GAUGES_Y, cell, f"the {name} gauge")


def _card_name(cell: int) -> str:
    return cards.name(cell) if cell < CARD_COUNT else "blank"


def _draw_sprites(screen: Screen, room: Room, has_cursor: bool) -> None:
    """Draw the room's sprites as they are once animations have ended, from back to front."""
    game = room.game
    pick, dealt, _ = room.last or (None, False, None)
    if pick:
        _draw_wound(screen, game.hero.hp, game.hero.hp + pick.hp_lost)
    if pick and not dealt:
        _draw_picture(screen, pick)
    if pick and pick.effect is Effect.BREAKS:
        screen.sprite("tokens", SHIELD_X - 3, WALL_Y, LEFT_HALF, "the broken shield")
        screen.sprite("tokens", SHIELD_X + 3, WALL_Y, RIGHT_HALF, "the broken shield")
    _draw_fittings(screen, game.hero, game.xp)
    if has_cursor:
        screen.sprite("cursor", _middle(room.cursor) - 32, CARDS_Y - TILE, name="the cursor")
    if pick and pick.hp_change:
        _draw_number(screen, pick, WALL_Y if dealt or game.lost else 114)


def _draw_fittings(screen: Screen, hero: Hero, xp: int) -> None:
    """Draw the sprites that a lesson shows too: the heart, the shield and the torches."""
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
        stretch = _steps_in_tile(hp, tile), _steps_in_tile(hp_before, tile)
        if stretch in WOUNDS:
            x = HP_GAUGE_X - ROOM_SCROLL + tile * TILE
            screen.sprite("wounds", x, GAUGES_Y, WOUNDS.index(stretch), "the wound in the gauge")


def _middle(slot: int) -> int:
    return CARDS_X - ROOM_SCROLL + slot * CARD_PITCH + CARD_WIDTH // 2
