"""Makes weights.npz by self-play: `make player`.

At each threshold a room is dealt at random, and the network is taught the chance that it gives the
best line of that room itself. So true wins and deaths spread back from the ends of games.
"""

import sys
from collections import deque
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

from donsol_sim.games.donsol.cards import CARD_COUNT, EMPTY
from donsol_sim.games.donsol.players import lines
from donsol_sim.games.donsol.players.lines import DEAD, SORT_OF, Chances, Ints, Thresholds
from donsol_sim.games.donsol.players.network import WEIGHTS, Matrix, Network, chance_from, features
from donsol_sim.games.donsol.rules import ROOM_SIZE, Difficulty, Hero

HIDDEN = (128, 32)
TABLES = 512  # Games played side by side.
STEPS = 20_000
REMEMBERED_STEPS, LESSONS_PER_STEP = 200, 3
FIRST_RATE, LAST_RATE = 2e-3, 1e-5
# Few games get far on Expert, so many begin in the middle, with any hero.
MIDDLE_STARTS = 0.5

# For each card its sort, and how many cards of that sort come before it.
_SORT = SORT_OF[:CARD_COUNT].argmax(axis=1)
_EARLIER = SORT_OF[:CARD_COUNT].cumsum(axis=0)[np.arange(CARD_COUNT), _SORT] - 1


def train(difficulty: Difficulty, steps: int = STEPS) -> Network:
    chance = np.random.default_rng(difficulty)
    sizes = (features(_starts(difficulty, chance)).shape[1], *HIDDEN, 1)
    network = Network(
        [chance.normal(0, n**-0.5, (n + 1, m)).astype(np.float32) for n, m in pairwise(sizes)]
    )
    means, squares = ([np.zeros_like(layer) for layer in network.layers] for _ in range(2))
    lessons: deque[tuple[Matrix, Chances]] = deque(maxlen=REMEMBERED_STEPS)
    for step, lesson in enumerate(islice(_self_play(difficulty, network, chance), steps)):
        lessons.append(lesson)
        rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** ((step / steps) ** 2)
        for index in chance.integers(len(lessons), size=LESSONS_PER_STEP):
            slopes = _slopes(network, *lessons[index])
            for layer, mean, square, slope in zip(
                network.layers, means, squares, slopes, strict=True
            ):
                mean += 0.1 * (slope - mean)  # Adam.
                square += 0.005 * (slope**2 - square)
                layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return network


def _slopes(network: Network, inputs: Matrix, targets: Chances) -> list[Matrix]:
    """Of the cross-entropy, by back-propagation."""
    *below, log_odds = network.activations(inputs)
    error = (chance_from(log_odds) - targets[:, None]) / len(inputs)
    slopes = []
    for layer, values in zip(network.layers[::-1], below[::-1], strict=True):
        slopes.append(np.vstack([values.T @ error, error.sum(axis=0)]))
        error = error @ layer[:-1].T * (values > 0)
    return slopes[::-1]


def _self_play(
    difficulty: Difficulty, network: Network, chance: Generator
) -> Iterator[tuple[Matrix, Chances]]:
    at = _starts(difficulty, chance)
    while True:
        rooms = _deal(at, chance)
        dealt = at._replace(decks=at.decks - lines.tally(rooms))
        _, chances, after = lines.best_lines(difficulty, dealt, rooms, network.judge)
        yield features(at), chances
        at, over = after, (after.heroes == DEAD) | ~after.decks.any(axis=1)
        for field, fresh in zip(at, _starts(difficulty, chance), strict=True):
            np.asarray(field)[over] = np.asarray(fresh)[over]


def _deal(at: Thresholds, chance: Generator) -> Ints:
    gone = at.decks[:, _SORT] <= _EARLIER
    order = (chance.random(gone.shape) + gone).argsort(axis=1)[:, :ROOM_SIZE]
    return np.where(np.take_along_axis(gone, order, axis=1), EMPTY, order)


def _starts(difficulty: Difficulty, chance: Generator) -> Thresholds:
    heroes = lines.heroes()
    middle = chance.random(TABLES) < MIDDLE_STARTS
    picked = chance.integers(CARD_COUNT, size=TABLES) * middle
    if difficulty is Difficulty.EXPERT:
        picked -= picked % ROOM_SIZE
    left = chance.random((TABLES, CARD_COUNT)).argsort(axis=1) >= picked[:, None]
    return Thresholds(
        np.where(middle, chance.integers(1, len(heroes.all), size=TABLES), heroes.numbers[Hero()]),
        lines.tally(np.where(left, np.arange(CARD_COUNT), EMPTY)),
        middle & (chance.random(TABLES) < 0.5) & (difficulty is not Difficulty.EXPERT),
    )


def main() -> None:
    weights: dict[str, Any] = {}
    for difficulty in Difficulty:
        print(f"Training {difficulty.name.title()}", file=sys.stderr)
        for number, layer in enumerate(train(difficulty).layers):
            weights[f"{difficulty.name}{number}"] = layer.astype(np.float16)
    np.savez_compressed(WEIGHTS, **weights)


if __name__ == "__main__":
    main()
