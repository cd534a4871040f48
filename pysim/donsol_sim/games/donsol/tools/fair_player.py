"""The fair player: the best computer player that cannot see the deck's order. It gives the hints.

It tries every way to play the room (room_lines.py), and a small neural network estimates the chance
of winning after each. ../training.py makes the network's weights.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .players import Observation, greedy
from .protocol import EMPTY, MONSTER, POTION, SHIELD, DonsolGame
from .room_lines import DEAD, Chances, Judge, Positions, room_lines

WEIGHTS = Path(__file__).with_name("weights.npz")
UNTRAINED = "the fair player has learnt the stock rules, and cannot judge by these"
KINDS = POTION, SHIELD, MONSTER

# With free redeal, it runs until the room is among this share of the best opening rooms.
OPENINGS_KEPT = 0.1
OPENINGS_SAMPLED = 500
SLIMMEST_CHANCE = 1e-6  # Keeps log-odds finite.

Matrix = NDArray[np.float32]


def fair(seen: Observation, rng: Random) -> list[int]:
    """Return the room's best line."""
    game, tables = seen.game, room_lines(seen.game)
    room, judge = np.array([seen.room]), _judge(game, seen.difficulty)
    best, chances, end = tables.best_lines(seen.difficulty, _position_of(seen), room, judge)
    line = list(tables.lines[best[0]])
    if seen.run_is_free and (chances[0] < _good_opening(game, seen.difficulty) or not line):
        return [game.run]
    if end.heroes[0] == DEAD:
        return greedy(seen, rng)
    return _with_run(seen, line)


def noisy_lines(
    seen: Sequence[Observation], noise: float, rng: np.random.Generator
) -> list[list[int]]:
    """Return a line for each game, after adding normal noise to the log-odds of every line.

    The games have one difficulty and no free redeal. A line is empty if every line dies.
    """
    game, difficulty = seen[0].game, seen[0].difficulty
    tables, rooms = room_lines(game), np.array([each.room for each in seen])
    start = Positions(*map(np.concatenate, zip(*map(_position_of, seen), strict=True)))
    chances, _ = tables.all_lines(difficulty, start, rooms, _judge(game, difficulty))
    likely = chances.clip(SLIMMEST_CHANCE, 1 - SLIMMEST_CHANCE)
    blurred = np.log(likely / (1 - likely)) + rng.normal(0, noise, chances.shape)
    chosen = np.where(chances < 0, -np.inf, blurred).argmax(axis=1)
    return [
        _with_run(each, tables.lines[line]) if own[line] >= 0 else []
        for each, line, own in zip(seen, chosen, chances, strict=True)
    ]


def _with_run(seen: Observation, picks: Sequence[int]) -> list[int]:
    """Return the moves of a line: its picks, and a run if they leave a card."""
    leaves_cards = len(picks) + seen.room.count(EMPTY) < seen.game.room_size
    return [*picks, seen.game.run] if leaves_cards else [*picks]


def chance_after(seen: Observation, move: int) -> float:
    """Estimate the chance of winning with this move, and the fair player's best play after it."""
    game, difficulty = seen.game, seen.difficulty
    tables, judge = room_lines(game), _judge(game, difficulty)
    if move == game.run and seen.run_is_free:
        return _good_opening(game, difficulty)
    if move == game.run:
        chances, _ = tables.all_lines(difficulty, _position_of(seen), np.array([seen.room]), judge)
        return float(chances[0, tables.lines.index(())])
    hero = game.face(seen.hero, seen.room[move])
    if not hero.hp:
        return 0
    room = np.array([[EMPTY if slot == move else card for slot, card in enumerate(seen.room)]])
    start = _position_of(seen._replace(hero=hero))
    return float(tables.best_lines(difficulty, start, room, judge)[1][0])


def can_play(game: DonsolGame) -> bool:
    """Return whether the network's inputs fit these rules. Other HP or card values change them."""
    deck = np.ones((1, len(room_lines(game).sorts)), np.int8)
    inputs = features(game, Positions(np.ones(1, np.intp), deck, np.zeros(1, bool)))
    return bool(inputs.shape[1] == len(_trained("EASY").layers[0]) - 1)


def _position_of(seen: Observation) -> Positions:
    tables = room_lines(seen.game)
    return Positions(
        np.array([tables.hero_numbers[seen.hero]]),
        tables.count_by_sort(np.array([list(seen.unseen)], np.intp)),
        np.array([seen.ran_last]),
    )


@cache
def _good_opening(game: DonsolGame, difficulty: int) -> float:
    """Return the least chance of winning at which it stops redealing."""
    rng, tables, deck = Random(0), room_lines(game), range(len(game.cards))
    rooms = np.array([rng.sample(deck, game.room_size) for _ in range(OPENINGS_SAMPLED)])
    start = Positions(
        np.full(len(rooms), tables.hero_numbers[game.new_hero()]),
        tables.count_by_sort(np.array([deck])) - tables.count_by_sort(rooms),
        np.zeros(len(rooms), bool),
    )
    chances = tables.best_lines(difficulty, start, rooms, _judge(game, difficulty))[1]
    return float(np.quantile(chances, 1 - OPENINGS_KEPT))


class Network(NamedTuple):
    """A multilayer perceptron with ReLU. The last row of each layer is its bias."""

    layers: list[Matrix]

    def activations(self, inputs: Matrix) -> list[Matrix]:
        """Return the inputs, each hidden layer, and the log-odds of winning."""
        found = [inputs]
        for layer in self.layers:
            sums = found[-1] @ layer[:-1]
            sums += layer[-1]
            found.append(sums if layer is self.layers[-1] else np.maximum(sums, 0, out=sums))
        return found

    def judge(self, game: DonsolGame) -> Judge:
        """Return a function that gives the chance of winning from each position."""
        return lambda positions: sigmoid(self.activations(features(game, positions))[-1][:, 0])


def sigmoid(log_odds: Matrix) -> Chances:
    chances: Chances = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return chances


def features(game: DonsolGame, at: Positions) -> Matrix:
    """Return the network's inputs, in a row for each position."""
    by_hero, by_size, values_by_kind = _feature_tables(game)
    decks, sizes = at.decks.astype(np.float32), at.decks.sum(axis=1)
    totals = decks @ values_by_kind
    parts = [by_hero[at.heroes], by_size[sizes], decks / 2, totals / 50]
    parts += [totals / np.maximum(sizes, 1)[:, None] / 3, at.ran_last[:, None]]
    return np.concatenate(parts, axis=1, dtype=np.float32)


@cache
def _feature_tables(game: DonsolGame) -> Sequence[Matrix]:
    """Return the inputs for each hero and each size of deck, and each sort's value by kind.

    A number becomes a row of "at least this much" flags, which a network learns from more easily.
    """
    tables, card_count, room_size = room_lines(game), len(game.cards), game.room_size
    values = {kind: [value for other, value in tables.sorts if other == kind] for kind in KINDS}
    living = [(hero.hp, hero.shield, hero.wear, hero.potion_sick) for hero in tables.hero_numbers]
    hp, shield, wear, sick = np.array([(0, 0, 0, False), *living]).T[:, :, None]
    stops = (shield > 0) & ((wear == 0) | (wear > values[MONSTER]))
    hero = [hp > np.arange(1, game.max_hp), shield >= values[SHIELD], stops, sick]
    sizes = np.arange(card_count + 1)[:, None]
    size = [sizes > np.arange(0, card_count, room_size), sizes % room_size == np.arange(room_size)]
    by_kind = [[value * (other == kind) for kind in KINDS] for other, value in tables.sorts]
    return [
        np.array(rows, np.float32) for rows in (np.hstack(hero) / 2, np.hstack(size) / 2, by_kind)
    ]


def _judge(game: DonsolGame, difficulty: int) -> Judge:
    return _trained(game.difficulties[difficulty].name).judge(game)


@cache
def _trained(difficulty: str) -> Network:
    with np.load(WEIGHTS) as stored:
        names = sorted(name for name in stored if name.startswith(difficulty))
        return Network([stored[name].astype(np.float32) for name in names])
