"""`donsol stats` for Drahkarin: each computer level against a rival level, or up the ladder."""

from collections.abc import Sequence
from functools import partial
from random import Random

from donsol_sim import DonsolError
from donsol_sim.games.common.tools.stats import Entrant, Outcome, Study

from .protocol import DrahkarinGame

RIVAL_LEVELS = {1: 2, 2: 1, 3: 2}


def study(game: DrahkarinGame, decks: int = 0, seats: int = 0, ladder: bool = False) -> Study:
    if ladder and (decks or seats):
        raise DonsolError("each rung of the ladder has its own seats and decks")
    return _ladder(game) if ladder else _levels(game, seats or 2, decks or seats or 2)


def _levels(game: DrahkarinGame, seats: int, decks: int) -> Study:
    def entrant(level: int, seat: int) -> Entrant:
        players = [level if number == seat else RIVAL_LEVELS[level] for number in range(seats)]
        play = partial(_play, game, players, decks, seat)
        return Entrant(f"seat {seat + 1}", f"level{level}", play)

    entrants = [
        entrant(level, seat)
        for levels in ((1, 2), (3,))
        for seat in range(seats)
        for level in levels
    ]
    title = (
        f"Drahkarin with {seats} seats and {decks} decks, where level 2 meets level 1 and the"
        " others meet level 2; a tie counts for both"
    )
    return Study(title, "seat", "Score", entrants, {})


def _ladder(game: DrahkarinGame) -> Study:
    rungs: Sequence[Sequence[int]] = getattr(game.new_model(), "rungs", ())
    if not rungs:
        raise DonsolError("this copy of Drahkarin has no ladder")
    entrants = [
        Entrant(
            f"rung {rung}", f"level{level}", partial(_play, game, (level, *met), 1 + len(met), 0)
        )
        for level in (2, 3)
        for rung, met in enumerate(rungs, 1)
    ]
    title = "Drahkarin's ladder, with a computer in the person's seat; a tie counts as a win"
    return Study(title, "rung", "Score", entrants, {})


def _play(
    game: DrahkarinGame, players: Sequence[int], decks: int, seat: int, code: int, _: Random
) -> Outcome:
    state, turns = game.new_game(code, players, decks), 0
    while not state.over:
        state, turns = state.play(game.choose(state, players[state.seat])), turns + 1
    return Outcome(state.rank(seat) == 1, state.scores[seat], turns)
