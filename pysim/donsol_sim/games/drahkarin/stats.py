"""What `donsol stats` measures of Drahkarin: each level against a rival one, from each seat."""

from functools import partial
from random import Random

from ..common.statistics import Entrant, Outcome, Study
from .computers import played_out
from .rules import Player, new_game

RIVALS = {
    Player.LEVEL_1: Player.LEVEL_2,
    Player.LEVEL_2: Player.LEVEL_1,
    Player.LEVEL_3: Player.LEVEL_2,
}


def study(decks: int = 0, seats: int = 2) -> Study:
    decks = decks or seats
    entrants = [
        Entrant(f"seat {seat + 1}", f"level{level:d}", partial(_play, level, seat, seats, decks))
        for levels in ((Player.LEVEL_1, Player.LEVEL_2), (Player.LEVEL_3,))
        for seat in range(seats)
        for level in levels
    ]
    title = (
        f"Drahkarin with {seats} seats and {decks} decks, where level 2 meets level 1 and the"
        " others meet level 2; a tie counts for both"
    )
    return Study(title, "seat", "Score", entrants, {})


def _play(level: Player, seat: int, seats: int, decks: int, code: int, _: Random) -> Outcome:
    players = tuple(level if number == seat else RIVALS[level] for number in range(seats))
    end, turns = played_out(new_game(code, players, decks))
    return Outcome(end.rank(seat) == 1, end.scores[seat], turns)
