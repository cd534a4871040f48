"""Turns a game's set-up and words, from planner.py or a movie's comments, into button presses.

A word is a move ("1" to "4", "run") or a trip through the menus ("pause", "dungeon:14"). The
functions are generators, and each press reaches the `Ui` before the next is asked for, so they can
look at the screen that it led to.
"""

from collections.abc import Iterable

from donsol_sim import Button, DonsolError, Plan

from ...common.model.menus import (
    DESTROY,
    KEEP,
    Presses,
    Restart,
    Wait,
    across,
    choose,
    down,
    go_to,
    type_code,
)
from ...common.model.shuffle import format_code, parse_code
from . import demo
from .cards import EMPTY
from .dungeon_map import DOORS_PER_FLOOR, DUNGEON_COUNT
from .medals import JOURNEY, Dungeon
from .rules import RUN, Difficulty, Game, new_game
from .search import play_out, solve
from .tutorial import STEPS
from .ui import Ui, View
from .wording import LESSONS, RULES_PAGES

MOVE_WORDS = ("1", "2", "3", "4", "run")
TITLE_WORDS: tuple[str, ...]
TITLE_WORDS = "title", "options", "howto", "credits", "continue", "map", "erase", "decline"
TITLE_WORDS += "tutorial", "journey"
WAIT_FRAMES = 240
DUNGEON_ROOMS = 2000  # The solver wins each numbered dungeon within so many.

# The items of the menus.
PLAY, TUTORIAL, JOURNEY_MAP, HOW_TO, OPTIONS = range(5)
NEW_GAME = 1  # In place of TUTORIAL, while a game is under way.
TYPE_A_CODE, REDEAL, MUSIC, ERASE, CREDITS, BACK = range(6)
GO_ON, AGAIN, TITLE = range(3)  # After a death in a numbered dungeon, the first two are swapped.
RESUME, RULES_PAGE, _, QUIT = range(4)


def script_for(start: Game, moves: Iterable[int]) -> Plan:
    setup = (
        f"code={format_code(start.code)} difficulty={start.difficulty.name.lower()}"
        f" redeal={'on' if start.free_redeal else 'off'}"
    )
    return Plan(tuple(MOVE_WORDS[move] for move in moves), setup)


def winning_line(game: Game, room_limit: int = DUNGEON_ROOMS) -> list[int]:
    """Return moves that win, or an empty list if the solver finds none."""
    try:
        return solve(game, room_limit).moves
    except DonsolError:  # The solver cannot follow these rules. Random play still checks them.
        return []


def game_for(setup: str) -> Game:
    try:
        fields = dict(pair.split("=") for pair in setup.split())
        code, difficulty = parse_code(fields["code"]), Difficulty[fields["difficulty"].upper()]
        return new_game(code, difficulty, {"off": False, "on": True}[fields["redeal"]])
    except (KeyError, ValueError):
        example = "code=1F3A09C4 difficulty=normal redeal=off"
        raise ValueError(f"the set-up is {setup!r}, and should be like {example!r}") from None


def presses_for_setup(ui: Ui, setup: str) -> Presses:
    game = game_for(setup)
    yield from _go_to_title(ui)
    yield from _go_to_new_game_menu(ui)
    yield from across(game.difficulty - ui.difficulty, len(Difficulty))
    yield from _start_by_code(ui, game.code, game.free_redeal)


def presses_for(ui: Ui, word: str) -> Presses:
    in_room = ui.view in (View.ROOM, View.UNSEEN)
    playing, ended = (
        in_room and not ui.game.over,
        ui.view is View.ENDING or (in_room and ui.game.over),
    )
    match word.split(":"):
        case [move] if move in MOVE_WORDS and in_room:
            yield from ui.room.presses_for(MOVE_WORDS.index(move))
        case ["look"] if playing:
            yield Button.SELECT
        case ["browse"]:  # In the options, Select opens the sound test, which is not modelled.
            yield from [Button.SELECT] * (ui.view is not View.OPTIONS)
        case ["pause"] if playing:
            yield from (Button.START, Button.START)
        case ["rules"] if playing:
            yield from _read_rules(ui)
        case ["rush" | "win"] if playing:
            for slot in winning_line(ui.game) if word == "win" else ():
                yield from ui.room.presses_for(slot)
            while not ui.game.over:
                yield from ui.room.presses_for(
                    next(n for n, c in enumerate(ui.game.room) if c != EMPTY)
                )
        case ["gold"] if playing:
            for slot in _top_line(ui) or winning_line(ui.game):
                yield from ui.room.presses_for(slot)
            yield from presses_for(ui, "rush") if not ui.game.over else ()
        case ["next"] if ended and ui.is_on_the_journey:  # Its menu leads to the journey instead.
            yield from presses_for(ui, f"door:{ui.dungeon % DUNGEON_COUNT + 1}")
        case ["again" | "next" | "onward"] if ended:
            yield from _choose_at_ending(ui, AGAIN if word == "again" else GO_ON)
        case ["reset" | "power"]:
            yield Restart(word)
        case ["wait"]:
            yield from _restart_idle_timer(ui)
            yield Wait(WAIT_FRAMES)
        case [name] if name in TITLE_WORDS:
            yield from _go_to_title(ui)
            yield from _play_title_word(ui, name)
        case ["new" | "dungeon" | "door" | "gate" | "demo", _]:
            yield from _go_to_title(ui)
            yield from _play_title_word(ui, *word.split(":"))
        case _:
            raise ValueError(
                "it should be 1, 2, 3, 4, run, or another word that can be played then"
            )


def _read_rules(ui: Ui) -> Presses:
    yield Button.START
    yield from go_to(ui, RULES_PAGE)
    yield from [Button.RIGHT] * RULES_PAGES + [Button.LEFT]
    yield from choose(ui, MUSIC)
    yield Button.B


def _restart_idle_timer(ui: Ui) -> Presses:
    """Yield presses that restart the title's count of idle frames."""
    if ui.view is View.DEMO:
        yield Button.B
    if ui.view is View.TITLE:
        yield from (Button.UP, Button.DOWN)


def _top_line(ui: Ui) -> list[int]:
    """Return the moves of the dungeon's top score, if they win from here."""
    listed = Dungeon(ui.difficulty, ui.dungeon).figures.moves if ui.dungeon else ""
    moves = [RUN if move == "r" else min(RUN, int(move) - 1) for move in listed]
    return moves if play_out(ui.game, moves).won else []


def _choose_at_ending(ui: Ui, item: int) -> Presses:
    if ui.view is not View.ENDING:
        yield Button.SELECT
    is_swapped = ui.game.lost and ui.dungeon and item != TITLE
    yield from choose(ui, AGAIN - item if is_swapped else item)


def _go_to_title(ui: Ui) -> Presses:
    if ui.view in (View.TUTORIAL, View.FINALE):
        yield Button.START
    if ui.view in (View.ROOM, View.UNSEEN) and not ui.game.over:
        yield Button.START
    if ui.view is View.PAUSE:
        yield from choose(ui, QUIT)
    elif ui.view in (View.ROOM, View.ENDING):
        yield from _choose_at_ending(ui, TITLE)
    elif ui.view is not View.TITLE:
        yield Button.B


def _go_to_new_game_menu(ui: Ui) -> Presses:
    if ui.shows_continue:
        yield from choose(ui, NEW_GAME)


def _press_and_confirm(ui: Ui, button: Button) -> Presses:
    """Press the button that begins a game, and agree to end any game that is under way."""
    yield button
    if ui.view is View.REPLACE:
        yield from choose(ui, DESTROY)


def _decline_new_game(ui: Ui) -> Presses:
    """Ask for a new game from the title, the map and the options, and back out each time."""
    yield from _go_to_new_game_menu(ui)
    yield from (*go_to(ui, PLAY), Button.START, Button.START)
    yield from (Button.SELECT, Button.A, Button.B)
    yield from choose(ui, OPTIONS)
    yield from (*choose(ui, TYPE_A_CODE), Button.UP, Button.START, Button.A)
    yield from _go_to_new_game_menu(ui)
    yield Button.B


def _enter_door(ui: Ui, number: int) -> Presses:
    """Go to a door of the map or the journey, counted from 1, and begin its game."""
    floors, doors = divmod(number - 1 - ui.doors.place, DOORS_PER_FLOOR)
    yield from down(floors, len(ui.doors.dungeons) // DOORS_PER_FLOOR) + [Button.RIGHT] * doors
    yield from _press_and_confirm(ui, Button.A)


def _play_tutorial(ui: Ui) -> Presses:
    """Quit it once, and then play it through, with a wrong press or two at each step."""
    for quits in (True, False):
        yield from _go_to_new_game_menu(ui)
        yield from choose(ui, TUTORIAL)
        yield from (Button.A, Button.A, Button.START) if quits else ()
    for _ in range(2 * len(STEPS)):  # Changed rules may refuse a step's move for ever.
        if ui.view is View.TUTORIAL:
            yield Button.A if STEPS[ui.tutorial.step] == RUN else Button.B
            yield from ui.tutorial.next_presses()


def _play_title_word(ui: Ui, word: str, argument: str = "") -> Presses:
    if word == "new":
        yield from _start_by_code(ui, parse_code(argument), ui.free_redeal)
    elif word in ("dungeon", "door") and int(argument):
        yield Button.SELECT
        yield from _enter_door(ui, int(argument))
    elif word in ("dungeon", "door"):  # Number 0 is a random deal.
        yield from _clear_code(ui)
        yield from _go_to_new_game_menu(ui)
        yield from go_to(ui, PLAY)
        yield from _press_and_confirm(ui, Button.A)
    elif word == "gate":
        yield from choose(ui, JOURNEY_MAP)
        yield from _enter_door(ui, int(argument))
    elif word == "journey":
        yield from choose(ui, JOURNEY_MAP)
        yield from [Button.LEFT] * len(JOURNEY) + [Button.UP, Button.DOWN]
        yield from (Button.START, Button.A) if ui.doors.are_all_won else (Button.SELECT,)
    elif word == "tutorial":
        yield from _play_tutorial(ui)
    elif word == "map":
        yield from [Button.SELECT] * (1 + len(Difficulty))
        yield from (Button.LEFT, Button.UP, Button.RIGHT, Button.DOWN, Button.B)
    elif word == "continue":
        yield from [Button.B] * (2 if ui.offers_to_resume() and not ui.shows_continue else 1)
    elif word == "decline" and ui.offers_to_resume():
        yield from _decline_new_game(ui)
    elif word == "erase":
        for answer in (KEEP, DESTROY):
            for item in (OPTIONS, ERASE, answer):
                yield from choose(ui, item)
    elif word == "demo":
        yield from _watch_demo(ui, int(argument))
    elif word == "howto":
        yield from choose(ui, HOW_TO)
        yield from [Button.LEFT, Button.A, Button.LEFT] + [Button.RIGHT] * len(LESSONS)
    elif word == "credits":
        yield from choose(ui, OPTIONS)
        yield from choose(ui, CREDITS)
        yield Button.A
    elif word == "options":
        yield from _go_to_new_game_menu(ui)
        yield from go_to(ui, PLAY) + [Button.RIGHT] * len(Difficulty)
        yield from choose(ui, OPTIONS)
        for item in (REDEAL, MUSIC, BACK):
            yield from choose(ui, item)
        for ending in (Button.A, Button.B):  # A code is kept, and then cancelled.
            yield from choose(ui, OPTIONS)
            yield from (Button.A, Button.LEFT, Button.DOWN, ending)


def _watch_demo(ui: Ui, most_presses: int) -> Presses:
    """Wait for the demonstration, and then for each of its presses."""
    # A step lasts one frame more than its wait, so each ends in the frame of the press.
    yield from _clear_code(ui)
    yield from _restart_idle_timer(ui)
    ui.is_left_idle = True
    yield Wait(demo.IDLE_FRAMES - 1)
    for _ in range(most_presses):
        if ui.view is View.DEMO:
            yield Wait(demo.frames_at_rest(ui.room) - 1)


def _clear_code(ui: Ui) -> Presses:
    yield from [Button.B] * ui.code_is_given


def _start_by_code(ui: Ui, code: int, free_redeal: bool) -> Presses:
    yield from _clear_code(ui)
    yield from choose(ui, OPTIONS)
    if free_redeal != ui.free_redeal:
        yield from [*go_to(ui, REDEAL), Button.RIGHT]
    yield from choose(ui, TYPE_A_CODE)
    yield from type_code(code)
    yield from _press_and_confirm(ui, Button.START)
