"""The strongest player that knows only what a person can: it gives the terminal game's hints."""

from functools import cache
from random import Random

import numpy as np

from ..cards import CARD_COUNT, EMPTY
from ..rules import ROOM_SIZE, RUN, Difficulty, Hero, face
from . import lines, simple
from .lines import LINES, Positions, count_by_sort
from .network import trained
from .observation import Observation

# Redealing costs nothing but patience: it goes on until the room is among this share of the best.
OPENINGS_KEPT = 0.1
OPENINGS_SAMPLED = 500


def fair(observation: Observation, rng: Random) -> list[int]:
    """Tries every order of every part of the room, and judges where each ends by the network."""
    start = _position_of(observation)
    judge = trained(observation.difficulty).judge
    best, chances, end = lines.best_lines(
        observation.difficulty, start, np.array([observation.room]), judge
    )
    line = list(LINES[best[0]])
    if observation.run_is_free and (chances[0] < _good_opening(observation.difficulty) or not line):
        return [RUN]
    if end.heroes[0] == lines.DEAD:
        return simple.greedy(observation, rng)
    return line + [RUN] * (len(line) + observation.room.count(EMPTY) < ROOM_SIZE)


def chance_after(observation: Observation, move: int) -> float:
    """Its guess at the chance of winning, with this move and its own best play from there."""
    difficulty, judge = observation.difficulty, trained(observation.difficulty).judge
    if move == RUN and observation.run_is_free:
        return _good_opening(difficulty)
    if move == RUN:
        room = np.array([observation.room])
        chances, _ = lines.all_lines(difficulty, _position_of(observation), room, judge)
        return float(chances[0, LINES.index(())])
    hero = face(observation.hero, observation.room[move])
    if not hero.hp:
        return 0
    room = np.array([[EMPTY if slot == move else c for slot, c in enumerate(observation.room)]])
    start = _position_of(observation._replace(hero=hero))
    return float(lines.best_lines(difficulty, start, room, judge)[1][0])


def _position_of(observation: Observation) -> Positions:
    return Positions(
        np.array([lines.heroes().numbers[observation.hero]]),
        count_by_sort(np.array([list(observation.unseen)], np.intp)),
        np.array([observation.ran_last]),
    )


@cache
def _good_opening(difficulty: Difficulty) -> float:
    rng = Random(0)
    rooms = np.array([rng.sample(range(CARD_COUNT), ROOM_SIZE) for _ in range(OPENINGS_SAMPLED)])
    start = Positions(
        np.full(len(rooms), lines.heroes().numbers[Hero()]),
        count_by_sort(np.arange(CARD_COUNT)[None]) - count_by_sort(rooms),
        np.zeros(len(rooms), bool),
    )
    chances = lines.best_lines(difficulty, start, rooms, trained(difficulty).judge)[1]
    return float(np.quantile(chances, 1 - OPENINGS_KEPT))
