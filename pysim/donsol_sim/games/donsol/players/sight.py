"""All that a player can know. It has no order of the deck, no generator and no deal code."""

from typing import NamedTuple

from donsol_sim.games.donsol.rules import Difficulty, Game, Hero


class Sight(NamedTuple):
    difficulty: Difficulty
    run_is_free: bool
    hero: Hero
    ran_last: bool
    room: tuple[int, ...]
    unseen: frozenset[int]
    legal_moves: tuple[int, ...]


def sight_of(game: Game) -> Sight:
    known = game.difficulty, game.run_is_free, game.hero, game.ran_last, game.room
    return Sight(*known, frozenset(game.deck), tuple(game.legal_moves()))
