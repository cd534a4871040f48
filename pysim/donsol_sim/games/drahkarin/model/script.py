"""Turns a game's set-up and words, from planner.py or a movie's comments, into button presses.

A word is a move ("draw", "ice7", "go") or a trip through the menus ("pause", "records"). The
functions are generators, and each press reaches the `Ui` before the next is asked for, so they can
look at the screen that it led to.
"""

import re
from collections.abc import Iterable

from donsol_sim import Button, Plan

from ...common.model.menus import (
    DESTROY,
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
from . import computers, guide
from .ladder import TOP
from .memory import MOST_SEATS
from .rules import COUNTS, DRAW, SKIP, Action, Game, Move, Player, new_game
from .ui import Ui, View
from .wording import LESSONS

SEAT_LETTERS = "p123"  # By Player.
GO = "go"  # A computer's move, whichever it is.
# Long enough for one thing that the cartridge does by itself, and too short for the next.
WAIT_FRAMES = {View.TABLE: 70, View.OVER: 100}
LONG_WAIT_FRAMES = 240

# The items of the menus.
PLAY, SET_UP, LADDER, LEARN, RECORDS, CREDITS = range(6)  # Or Continue and New game.
TITLE_ITEMS = {"howto": LEARN, "guide": LEARN, "ladder": LADDER, "credits": CREDITS}
TITLE_ITEMS |= {"records": RECORDS, "erase": RECORDS}
FIRST_GAME, RULES = range(2)
SEATS, FIRST_SEAT, DECKS, CODE, MUSIC = 0, 1, 5, 6, 7
PAUSE_MUSIC, QUIT = 1, 2
RANKING_ITEMS = {"next": 0, "again": 1, "title": -1}
MOST_TRIES = 100  # At a rung. Level 3 wins the hardest about once in three.


def word_for(game: Game, move: Move) -> str:
    return GO if game.players[game.seat] else f"{move.action.name.lower()}{move.card or ''}"


def script_for(start: Game, words: Iterable[str]) -> Plan:
    seats = "".join(SEAT_LETTERS[player] for player in start.players)
    return Plan(tuple(words), f"code={format_code(start.code)} seats={seats} decks={start.decks}")


def parse_seats(letters: str) -> tuple[Player, ...]:
    typed = re.sub(r"[\s,]", "", letters.lower())
    if not re.fullmatch(f"[{SEAT_LETTERS}]{{2,4}}", typed):
        raise ValueError(f"{letters!r} is not 2 to 4 seats like p12: p is a person, 1 to 3 a level")
    return tuple(Player(SEAT_LETTERS.index(letter)) for letter in typed)


def game_for(setup: str) -> Game:
    try:
        fields = dict(pair.split("=") for pair in setup.split())
        return new_game(
            parse_code(fields["code"]), parse_seats(fields["seats"]), int(fields["decks"])
        )
    except (KeyError, ValueError):
        example = "code=1F3A09C4 seats=p12 decks=3"
        raise ValueError(f"the set-up is {setup!r}, and should be like {example!r}") from None


def presses_for_setup(ui: Ui, setup: str) -> Presses:
    game = game_for(setup)
    players = game.players
    if ui.view is View.TABLE:  # Switching on went back into a saved game.
        yield from presses_for(ui, "title")
    yield from choose(ui, SET_UP)
    yield from across(len(players) - ui.setup.seats, len(COUNTS))
    for seat, player in enumerate(players):
        turns = across(player - ui.setup.players[seat], len(Player))
        yield from go_to(ui, FIRST_SEAT + seat) + turns
    yield from go_to(ui, DECKS) + across(game.decks - ui.setup.decks, len(COUNTS))
    yield from choose(ui, CODE)
    yield from type_code(game.code)
    yield from _start_and_confirm(ui)


def presses_for(ui: Ui, word: str) -> Presses:
    at_table = ui.view is View.TABLE
    computer = at_table and ui.game.players[ui.game.seat] is not Player.PERSON
    move = re.fullmatch(r"(draw|skip)|(play|ice)([1-9]|1[01])", word)
    if move and at_table and not computer:
        yield from _make_move(ui, Move(Action[(move[1] or move[2]).upper()], int(move[3] or 0)))
    elif word == GO and computer:
        yield Button.B
    elif word == "wait" and not (computer and ui.is_fast):
        yield Wait(WAIT_FRAMES.get(ui.view, LONG_WAIT_FRAMES))
    elif word == "pause" and at_table:
        yield from (Button.START, Button.START)
    elif word == "music" and at_table:
        yield Button.START
        yield from [*choose(ui, PAUSE_MUSIC), Button.B]
    elif word == "ranking" and ui.view is View.OVER:
        yield from (Button.B, Button.B)
    elif word in RANKING_ITEMS and ui.view is View.RANKING:
        yield from choose(ui, RANKING_ITEMS[word])
    elif word == "title" and at_table:
        yield Button.START
        yield from choose(ui, QUIT)
    elif word in ("finish", "forfeit") and at_table:
        yield from _play_to_the_ranking(ui, word)
    elif word == "climb" and ui.view is View.LADDER:
        yield from _start_and_confirm(ui)
    elif word == "conquer" and ui.view is View.RANKING and ui.rung:
        yield from _try_until_won(ui)
    elif word == "look" and ui.view is View.LADDER:
        yield from _look_at_each_rung(ui)
    elif word in ("reset", "power"):
        yield Restart(word)
    elif word == "continue" and ui.view is View.TITLE and ui.offers_to_resume():
        yield Button.B
    elif word == "decline" and ui.view is View.TITLE and ui.offers_to_resume():
        yield from (*choose(ui, SET_UP), Button.START, Button.START)
        yield from choose(ui, SET_UP)
        yield from (*choose(ui, CODE), Button.UP, Button.START, Button.B)
    elif word == "random" and ui.view is View.TITLE:
        if ui.offers_to_resume():
            yield from choose(ui, SET_UP)
            yield from _start_and_confirm(ui)
        else:
            yield from choose(ui, PLAY)
    elif word == "options" and ui.view is View.TITLE:
        yield from _visit_set_up(ui)
    elif word in TITLE_ITEMS and ui.view is View.TITLE:
        yield from _play_title_word(ui, word)
    else:
        raise ValueError("it cannot be made then")


def _start_and_confirm(ui: Ui) -> Presses:
    """Press Start, and agree to end any game that is under way."""
    yield Button.START
    if ui.view is View.REPLACE:
        yield from choose(ui, DESTROY)


def _make_move(ui: Ui, move: Move) -> Presses:
    held = sorted(set(ui.game.hand))
    if move.card and move.card not in held:
        raise ValueError("that card is not in the slot")
    if move.card:
        yield from [Button.RIGHT] * (ui.selected.action not in (Action.PLAY, Action.ICE))
        yield from across(held.index(move.card) - held.index(ui.selected.card), len(held))
    yield from down(move.action - ui.selected.action, len(Action))
    yield Button.A


def _play_to_the_ranking(ui: Ui, word: str) -> Presses:
    """Finish a game as the guide asks, or else as level 3 would. To forfeit is never to score."""
    while ui.view is View.TABLE:
        game = ui.game
        if game.players[game.seat]:
            yield Button.B
        elif ui.guided_turn is not None:
            yield from _make_move(ui, guide.TURNS[ui.guided_turn].move)
        elif word == "forfeit" and (idle := {DRAW, SKIP} & {*game.legal_moves()}):
            yield from _make_move(ui, min(idle))
        else:
            yield from _make_move(ui, computers.choose(game, Player.LEVEL_3))
    yield from presses_for(ui, "ranking")


def _try_until_won(ui: Ui) -> Presses:
    """The cartridge chooses each deal, so no list of moves is sure to win a rung."""
    for _ in range(MOST_TRIES):
        if ui.game.rank(0) == 1:
            return
        yield from presses_for(ui, "next")
        yield from _play_to_the_ranking(ui, "finish")
    raise ValueError(f"the rung was lost {MOST_TRIES} times")


def _look_at_each_rung(ui: Ui) -> Presses:
    """Press past both ends, try any rung that is not open, and come back."""
    first = ui.selected_rung
    yield from [Button.DOWN] * first
    for _ in range(TOP):
        yield Button.UP
        yield from [Button.A] * (ui.selected_rung > ui.progress.ladder.next_rung)
    yield from [Button.DOWN] * (TOP - first)


def _play_title_word(ui: Ui, word: str) -> Presses:
    yield from choose(ui, TITLE_ITEMS[word])
    if word == "guide":
        yield from choose(ui, FIRST_GAME)
    elif word == "howto":
        yield from choose(ui, RULES)
        yield from [Button.LEFT, Button.A, Button.LEFT] + [Button.RIGHT] * len(LESSONS)
    elif word in ("credits", "records"):
        yield Button.A
    elif word == "erase":  # Answer no the first time, and yes the second.
        yield from [Button.DOWN, Button.A, Button.A, Button.DOWN, Button.A]
        yield from [Button.DOWN, Button.A, Button.B]


def _visit_set_up(ui: Ui) -> Presses:
    for item in (SET_UP, FIRST_SEAT + MOST_SEATS - 1, MUSIC):
        yield from choose(ui, item)
    for ending in (Button.A, Button.B):  # A code is kept, and then cancelled.
        yield from [*choose(ui, CODE), Button.LEFT, Button.DOWN, ending]
    yield Button.B
