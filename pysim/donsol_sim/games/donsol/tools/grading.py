"""Measures how hard a deal is, and how well it can be played, for the doors of the map.

`win_rate` is how often the fair player wins it when noise blurs its judgement, as a person's is
blurred. `best_line` is the win with the highest score that a search finds, knowing the deck.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from . import fair_player
from .players import observe
from .protocol import EMPTY, MONSTER, POTION, SHIELD, DonsolGame, State

NOISE = 0.15  # The standard deviation that is added to the log-odds of each way to play a room.
BEAM_WIDTH = 40
# What each point of a card that is still to come adds to a score. These only order the search.
WORTH = {POTION: 0.5, SHIELD: 1.5, MONSTER: -1.2}
HP_WORTH, SHIELD_WORTH = 0.8, 2.0
STRONG_MONSTER = 16  # A shield that still stops this is as good as new.


def win_rate(
    game: DonsolGame, start: State, tries: int, seed: int = 0, noise: float = NOISE
) -> float:
    """Return the share of the tries that are won. They are played side by side, room by room."""
    rng, playing, wins = np.random.default_rng([seed, start.code]), [start] * tries, 0
    while playing:
        lines = fair_player.noisy_lines([observe(game, state) for state in playing], noise, rng)
        ends = [
            Line(state).then(moves).state
            for state, moves in zip(playing, lines, strict=True)
            if moves
        ]
        wins += sum(state.won for state in ends)
        playing = [state for state in ends if not state.over]
    return wins / tries


class Line(NamedTuple):
    """Some moves, and where they have led."""

    state: State
    moves: tuple[int, ...] = ()
    hp_lost: int = 0  # Including what was healed later.

    def then(self, moves: Iterable[int]) -> "Line":
        state, played, hp_lost = self
        for move in moves:
            before, state = state, state.play(move)
            played, hp_lost = (*played, move), hp_lost + max(0, before.hero.hp - state.hero.hp)
        return Line(state, played, hp_lost)

    def score(self, game: DonsolGame) -> int:
        return game.score(self.state, self.hp_lost)


def best_line(game: DonsolGame, start: State) -> Line:
    """Return the best win of a beam search, or else the solver's. The deal has to be winnable."""
    wins = _beam_search(game, start) or [Line(start).then(game.solve(start).moves)]
    return max(wins, key=lambda line: line.score(game))


def _beam_search(game: DonsolGame, start: State) -> list[Line]:
    """Follow the most promising games. Each round picks one card, perhaps after a run."""
    beam, wins = [Line(start)], []
    for _ in game.cards:
        beam += [line.then([game.run]) for line in beam if not line.state.refusal(game.run)]
        picks = [
            line.then([move])
            for line in beam
            for move in line.state.legal_moves()
            if move != game.run
        ]
        # Of the lines that reach one state, the last stays, which has lost the least HP.
        reached = {line.state: line for line in sorted(picks, key=lambda line: -line.hp_lost)}
        wins += [line for state, line in reached.items() if state.won]
        alive = [line for state, line in reached.items() if not state.over]
        beam = sorted(alive, key=lambda line: _outlook(game, line), reverse=True)[:BEAM_WIDTH]
    return wins


def _outlook(game: DonsolGame, line: Line) -> float:
    hero, worth = line.state.hero, _card_worth(game)
    shield = hero.shield * min(hero.wear or STRONG_MONSTER, STRONG_MONSTER) / STRONG_MONSTER
    to_come = sum(worth[card] for card in (*line.state.deck, *line.state.room) if card != EMPTY)
    return HP_WORTH * hero.hp + SHIELD_WORTH * shield + to_come - line.hp_lost


@cache
def _card_worth(game: DonsolGame) -> Sequence[float]:
    return [WORTH.get(card.kind, 0) * card.value for card in game.cards]
