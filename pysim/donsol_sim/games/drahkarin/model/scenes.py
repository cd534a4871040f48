"""Draws Drahkarin's screens from its art, for `verify` to compare with the ROM's picture."""

from math import ceil

from donsol_sim import Screen

from ...common.model.drawing import (
    RIGHT,
    TILE,
    draw_digit_pointers,
    draw_lines,
    draw_pointers,
    draw_text,
)
from . import guide, news, rivals
from .ladder import RUNGS, TOP
from .memory import MOST_SEATS
from .rules import CARDS, DEATH, NAMES, SLOT_SIZE, Action, Game, Move, Player
from .ui import Ui, View

LESSON_PORTRAITS = 9, DEATH, 7, 6, 2, 11

# The table is scrolled. These places are in its picture, and a sprite's is SCROLL less.
SCROLL, BLOCK, GRID_Y, PANEL_ROW, PILE_X, PILE_Y = 6, 16, 16, 21, 224, 176
PILE_HALF = 8  # The layers that are drawn for each half of the pile.
# The cells of "felt", "tokens" and "prizes".
UPPER, LOWER, BEHIND = 0, 1, 3
LID, DEADLY_LID, FIRE_MARK, ICE_MARK = range(4)
MEDAL, CROWN = range(2)
# By the number of seats: one seat's felt from the top down.
FELT = {2: (BEHIND, UPPER, LOWER), 3: (UPPER, LOWER), 4: (UPPER, LOWER)}


def draw(screen: Screen, ui: Ui) -> None:
    page, at_table = ui.page(), ui.view in (View.TABLE, View.OVER)
    screen.background(page.picture, SCROLL * at_table)
    draw_lines(screen, page)
    if at_table:
        _draw_table(screen, ui)
    if ui.view is View.HOW_TO:
        for card in range(1, DEATH + 1):
            screen.tiles("cards", 16 + 16 * card, 24, card)
        screen.tiles("portraits", 104, PANEL_ROW * TILE, LESSON_PORTRAITS[ui.lesson])
    if ui.view is View.RANKING:
        winner = ui.game.ranking[0]
        _draw_face(screen, ui.game.players[winner], winner, 24, 104)
    if ui.view is View.LADDER:
        _draw_ladder(screen, ui)
    if ui.view is View.CROWN:
        _draw_face(screen, Player.PERSON, 0, 116, 120)
        screen.sprite("prizes", 120, 116, CROWN, "the crown")
    if ui.view is View.CODE_ENTRY:
        draw_digit_pointers(screen, page, ui)
    draw_pointers(screen, page, ui)


def _draw_ladder(screen: Screen, ui: Ui) -> None:
    def y_of(rung: int) -> int:
        return 228 - 20 * rung if rung <= TOP else 40

    won = ui.progress.ladder.won
    for rung in range(1, won + 1):
        screen.sprite("prizes", 58, y_of(rung), MEDAL, f"the medal of rung {rung}")
    _draw_face(screen, Player.PERSON, 0, 32, y_of(won + 1) - 12)
    screen.sprite("pointers", 12, y_of(ui.selected_rung), RIGHT, "the rung's pointer")
    for seat, rival in enumerate(RUNGS[ui.selected_rung].rivals, 1):
        _draw_face(screen, rival, seat, 96, 24 + 32 * seat)


def _draw_table(screen: Screen, ui: Ui) -> None:
    """Draw a row of stacks for each seat, and the panel under them."""
    game, seats = ui.game, range(len(ui.game.players))
    for card in CARDS:
        for block, cell in enumerate(FELT[len(seats)] * len(seats)):
            name = f"the felt of the {NAMES[card]}s"
            screen.tiles("felt", _x_of(card), GRID_Y + block * BLOCK, cell, name)
    for seat in seats:
        for card in set(game.slots[seat]):
            _draw_stack(screen, game, seat, card)
        _draw_plate(screen, game, seat)
    _draw_news(screen, ui)
    _draw_panel(screen, ui)
    _draw_pile(screen, game)
    if game.over:
        return
    if not game.players[game.seat]:
        _draw_selection(screen, game, ui.selected)
    screen.sprite("pointers", 65, _top_of(game, game.seat) + TILE, RIGHT, "the turn's pointer")


def _draw_face(screen: Screen, player: Player, seat: int, x: int, y: int) -> None:
    screen.sprite("faces", x, y, player * MOST_SEATS + seat, f"seat {seat + 1}'s face")


def _x_of(card: int) -> int:
    return 64 + card * BLOCK


def _top_of(game: Game, seat: int) -> int:
    return GRID_Y + seat * len(FELT[len(game.players)]) * BLOCK


def _front_y(game: Game, seat: int) -> int:
    return _top_of(game, seat) + FELT[len(game.players)].index(UPPER) * BLOCK


def _draw_plate(screen: Screen, game: Game, seat: int) -> None:
    top, whose, held = _top_of(game, seat), f"seat {seat + 1}'s", len(game.slots[seat])
    row = top // TILE
    if len(game.players) == 2:
        draw_text(screen, f"{held}/{SLOT_SIZE}", 2, row + 4, f"{whose} count")
    else:
        screen.tiles("counts", TILE, top + 24, held, f"{whose} count")
    draw_text(screen, f"{rivals.table_name(game.players, seat):4}", 5, row, f"{whose} name")
    draw_text(screen, f"{game.scores[seat]:<4}", 5, row + 2, f"{whose} score")
    _draw_face(screen, game.players[seat], seat, 5, top)


def _draw_stack(screen: Screen, game: Game, seat: int, card: int) -> None:
    front, copies = _front_y(game, seat), game.slots[seat].count(card)
    name = f"seat {seat + 1}'s {NAMES[card]} on screen"
    for y in sorted({_top_of(game, seat) if copies > 1 else front, front}):
        screen.tiles("cards", _x_of(card), y, card, name, _card_name)
    count = "  " if copies == 1 else f"{copies:X>2}"
    screen.text(count, _x_of(card), front + 24, f"the count under {name}", "small")


def _card_name(cell: int) -> str:
    return NAMES[cell] if 0 < cell <= DEATH else "no card"


def _draw_news(screen: Screen, ui: Ui) -> None:
    """Draw three lines between the cards and the panel, or only the last with four seats."""
    game, advice = ui.game, news.advice(ui.game, ui.selected)
    if ui.guided_turn is not None and not game.seat and not game.over:
        _, *lines = guide.TURNS[ui.guided_turn]
        lines.append(guide.instruction(ui.guided_turn, ui.selected))
    elif len(game.players) < MOST_SEATS:
        lines = [*news.last_two(game, ui.log), advice]
    else:
        headline = news.headline(game, ui.log)
        has_chosen = ui.selected.action is not Action.DRAW or ui.refusal
        lines = [news.report(game, headline) if headline and not has_chosen else advice]
    for row, line in zip((19, 17, 15), reversed(lines), strict=False):
        draw_text(screen, line.ljust(news.WIDTH), 2, row, f"the news in row {row}")


def _draw_panel(screen: Screen, ui: Ui) -> None:
    game, (action, card) = ui.game, ui.selected
    if action not in (Action.PLAY, Action.ICE):
        headline = news.headline(game, ui.log)
        card = headline.card if headline else 0
    screen.tiles("portraits", 16, PANEL_ROW * TILE, card, "the large picture", _card_name)
    if not game.over and game.players[game.seat]:
        pace = "slower" if ui.is_fast else "faster"
        draw_text(screen, "B: hurry", 10, PANEL_ROW + 2, "the hint")
        draw_text(screen, f"select: {pace}", 10, PANEL_ROW + 4, "the hint")
    draw_text(screen, f"{len(game.pile):3} left", 24, PANEL_ROW + 6, "the pile's count")


def _draw_pile(screen: Screen, game: Game) -> None:
    layers = ceil(PILE_HALF * len(game.pile) / game.death_zone)
    screen.tiles("pile", PILE_X, PILE_Y, max(layers - PILE_HALF, 0), "the pile's upper half")
    red = PILE_HALF + 1 + min(layers, PILE_HALF)
    screen.tiles("pile", PILE_X, PILE_Y + BLOCK, red, "the pile's lower half")
    if not game.over:
        lid = DEADLY_LID if game.death_is_near else LID
        screen.sprite("tokens", PILE_X - SCROLL, PILE_Y + 24 - 2 * layers, lid, "the pile's top")


def _draw_selection(screen: Screen, game: Game, selected: Move) -> None:
    for action in Action:
        words, is_allowed = news.line_for(action, game, selected)
        y, font = (PANEL_ROW + 2 * action) * TILE, "font" if is_allowed else "dim"
        screen.text(words.upper(), 80, y, f"the line for {action.name.title()}", font)
    action, card = selected
    screen.sprite("pointers", 63, (PANEL_ROW + 2 * action) * TILE, RIGHT, "the pointer")
    if action not in (Action.PLAY, Action.ICE) or not card:
        return
    x, mark = _x_of(card) - SCROLL, FIRE_MARK if action is Action.PLAY else ICE_MARK
    for seat, slot in enumerate(game.slots):
        if slot.count(card) > (seat == game.seat) and not game.refusal(selected):
            screen.sprite("tokens", x, _front_y(game, seat) + BLOCK, mark, "the mark")
    screen.sprite("cursor", x, _front_y(game, game.seat), name="the cursor")
