"""The strongest player that knows only what a person can: it gives the terminal game's hints."""

from functools import cache
from random import Random

import numpy as np

from donsol_sim.games.donsol.cards import CARD_COUNT, EMPTY
from donsol_sim.games.donsol.players import lines, simple
from donsol_sim.games.donsol.players.lines import LINES, Thresholds, tally
from donsol_sim.games.donsol.players.network import trained
from donsol_sim.games.donsol.players.sight import Sight
from donsol_sim.games.donsol.rules import ROOM_SIZE, RUN, Difficulty, Hero

# Redealing costs nothing but patience: it goes on until the room is among this share of the best.
OPENINGS_KEPT = 0.1
OPENINGS_SAMPLED = 500


def fair(sight: Sight, chance: Random) -> list[int]:
    """Tries every order of every part of the room, and judges where each ends by the network."""
    start = Thresholds(
        np.array([lines.heroes().numbers[sight.hero]]),
        tally(np.array([list(sight.unseen)], np.intp)),
        np.array([sight.ran_last]),
    )
    judge = trained(sight.difficulty).judge
    best, chances, end = lines.best_lines(sight.difficulty, start, np.array([sight.room]), judge)
    line = list(LINES[best[0]])
    if sight.run_is_free and (chances[0] < _good_opening(sight.difficulty) or not line):
        return [RUN]
    if end.heroes[0] == lines.DEAD:
        return simple.greedy(sight, chance)
    return line + [RUN] * (len(line) + sight.room.count(EMPTY) < ROOM_SIZE)


@cache
def _good_opening(difficulty: Difficulty) -> float:
    chance = Random(0)
    rooms = np.array([chance.sample(range(CARD_COUNT), ROOM_SIZE) for _ in range(OPENINGS_SAMPLED)])
    start = Thresholds(
        np.full(len(rooms), lines.heroes().numbers[Hero()]),
        tally(np.arange(CARD_COUNT)[None]) - tally(rooms),
        np.zeros(len(rooms), bool),
    )
    chances = lines.best_lines(difficulty, start, rooms, trained(difficulty).judge)[1]
    return float(np.quantile(chances, 1 - OPENINGS_KEPT))
