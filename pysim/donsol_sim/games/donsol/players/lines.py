"""Every way to play a room, for many rooms at once.

A line picks some of the cards in some order, and then runs unless the room is empty. Either way
it ends at a position: a hero, and a deck in no known order from which a room is about to be dealt.
"""

from collections.abc import Callable
from functools import cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import cards
from ..cards import CARD_COUNT, EMPTY, MONSTERS
from ..rules import ROOM_SIZE, Difficulty, Hero, face, run_refusal

Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Chances = NDArray[np.float32]

LINES = [line for length in range(ROOM_SIZE + 1) for line in permutations(range(ROOM_SIZE), length)]
_LEAVES = np.array([[slot not in line for slot in range(ROOM_SIZE)] for line in LINES])
_SUBSETS = _LEAVES @ (1 << np.arange(ROOM_SIZE))

# Cards of one sort have the same kind and value, and play alike.
SORTS = list(dict.fromkeys((cards.kind(card), cards.value(card)) for card in range(CARD_COUNT)))
SORT_OF = np.zeros((EMPTY + 1, len(SORTS)), np.int8)
for _card in range(CARD_COUNT):
    SORT_OF[_card, SORTS.index((cards.kind(_card), cards.value(_card)))] = 1
_IS_MONSTER = np.isin(np.arange(EMPTY + 1), list(MONSTERS))
_MONSTER_SORTS = SORT_OF[_IS_MONSTER].any(axis=0)

DEAD = 0
RUN_DISCOUNT = 0.9999  # Between equals, get on with it.


class Heroes(NamedTuple):
    """Every hero that the rules can reach, numbered. The first is dead."""

    all: list[Hero]
    numbers: dict[Hero, int]
    after: Ints  # By hero and card. Picking an empty slot counts as death.


class Positions(NamedTuple):
    heroes: Ints
    decks: NDArray[np.int8]  # How many cards of each sort.
    ran_last: Flags


@cache
def heroes() -> Heroes:
    found = [Hero(hp=0), Hero()]
    numbers = {Hero(): 1}
    examples = SORT_OF.argmax(axis=0).tolist()
    rows = [[DEAD] * len(SORTS)]
    while len(rows) < len(found):
        results = [face(found[len(rows)], card) for card in examples]
        for hero in results:
            if hero.hp and hero not in numbers:
                numbers[hero] = len(found)
                found.append(hero)
        rows.append([numbers.get(hero, DEAD) for hero in results])
    after = np.array(rows)[:, SORT_OF.argmax(axis=1)] * SORT_OF.any(axis=1)
    return Heroes(found, numbers, after)


def best_lines(
    difficulty: Difficulty, start: Positions, rooms: Ints, judge: Callable[[Positions], Chances]
) -> tuple[Ints, Chances, Positions]:
    """For each room its best line, the chance of winning by it, and where it ends."""
    chances, positions = all_lines(difficulty, start, rooms, judge)
    best = np.arange(len(rooms)), chances.argmax(axis=1)
    return best[1], chances[best].clip(0), positions(*best)


def all_lines(
    difficulty: Difficulty, start: Positions, rooms: Ints, judge: Callable[[Positions], Chances]
) -> tuple[Chances, Callable[[Ints, Ints], Positions]]:
    """By room and line: the chance of winning, and a function that gives where it ends.

    A line has -1 if it dies, is not allowed, or ends as an earlier one does. The decks in `start`
    are what is left once the rooms are dealt.
    """
    after = heroes().after
    reached: dict[tuple[int, ...], Ints] = {(): start.heroes}
    for line in LINES[1:]:
        reached[line] = after[reached[line[:-1]], rooms[:, line[-1]]]
    ends = np.stack(list(reached.values()), axis=1)

    runs: Flags = (rooms != EMPTY) @ _LEAVES.T
    guarded = _IS_MONSTER[rooms] @ _LEAVES.T
    both = (False, True)
    may_run = np.array([[not run_refusal(difficulty, ran, g) for g in both] for ran in both])
    allowed = ~runs | may_run[start.ran_last[:, None].astype(int), guarded.astype(int)]

    def positions(game: Ints, line: Ints) -> Positions:
        left = np.where(_LEAVES[line], rooms[game], EMPTY)
        return Positions(
            ends[game, line], start.decks[game] + count_by_sort(left), runs[game, line]
        )

    # Many orders end alike, and each end is judged once.
    game, line_number = np.nonzero(allowed & (ends != DEAD))
    keys = (game * 16 + _SUBSETS[line_number]) * len(after) + ends[game, line_number]
    distinct = np.unique(keys, return_index=True)[1]
    at = game[distinct], line_number[distinct]
    reachable = positions(*at)
    judged = np.where(reachable.decks @ _MONSTER_SORTS, judge(reachable), 1)
    chances = np.full(ends.shape, -1, np.float32)
    chances[at] = judged * np.where(runs[at], RUN_DISCOUNT, 1)

    ends[chances < 0] = DEAD
    return chances, positions


def count_by_sort(rooms: Ints) -> NDArray[np.int8]:
    """For each row of cards, how many there are of each sort."""
    counts: NDArray[np.int8] = SORT_OF[rooms.T].sum(axis=0, dtype=np.int8)
    return counts
