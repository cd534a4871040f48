"""What Donsol's tools and terminal game need of its rules, beyond `donsol_sim.Game`.

They import nothing from a model. They are given a `DonsolGame`, which is `GAME` of the stock
model or of a copy's, so they follow a changed rule. model/game.py implements it.
"""

from collections.abc import Mapping, Sequence
from enum import Enum, IntEnum
from pathlib import Path
from typing import Any, Protocol, TypeAlias, TypeVar

from donsol_sim import Model
from donsol_sim.model import game as general

EMPTY = 0xFF  # In place of a card's id, in an empty slot of the room.
POTION, SHIELD, MONSTER = "potion", "shield", "monster"


class Card(Protocol):
    @property
    def name(self) -> str: ...  # Such as "9♠".
    @property
    def title(self) -> str: ...  # Such as "Wraith".
    @property
    def kind(self) -> str: ...  # POTION, SHIELD or MONSTER.
    @property
    def value(self) -> int: ...
    @property
    def is_donsol(self) -> bool: ...


class Hero(Protocol):
    @property
    def hp(self) -> int: ...
    @property
    def shield(self) -> int: ...
    @property
    def wear(self) -> int: ...  # The last monster that the shield stopped, or 0 if it is new.
    @property
    def potion_sick(self) -> bool: ...


class State(general.State[int], Protocol):
    """A move is the number of a slot to pick, from 0, or the game's `run`."""

    @property
    def code(self) -> int: ...
    @property
    def difficulty(self) -> IntEnum: ...
    @property
    def free_redeal(self) -> bool: ...
    @property
    def deck(self) -> tuple[int, ...]: ...  # The last card is dealt next.
    @property
    def room(self) -> tuple[int, ...]: ...
    @property
    def hero(self) -> Hero: ...
    @property
    def xp(self) -> int: ...
    @property
    def ran_last(self) -> bool: ...
    @property
    def run_is_free(self) -> bool: ...
    @property
    def won(self) -> bool: ...
    def refusal(self, move: int, /) -> Enum | None: ...  # Its value is the reason, in words.


class Solution(Protocol):
    @property
    def winnable(self) -> bool | None: ...  # None if the search reached its limit.
    @property
    def moves(self) -> list[int]: ...
    @property
    def rooms_searched(self) -> int: ...
    @property
    def best_xp(self) -> int: ...


StateT = TypeVar("StateT", bound=State)
HeroT = TypeVar("HeroT", bound=Hero)


class DonsolRules(general.Game[StateT, int], Protocol[StateT, HeroT]):
    """Generic, so that mypy can check a model whose functions take only its own classes."""

    max_hp: int
    room_size: int
    run: int
    dungeons_file: Path

    @property
    def cards(self) -> Sequence[Card]: ...  # By id.
    @property
    def move_words(self) -> Sequence[str]: ...  # By move.
    @property
    def dungeons(self) -> Mapping[Any, Sequence[int]]: ...  # The deal codes, by difficulty.
    @property
    def difficulties(self) -> Sequence[IntEnum]: ...
    def new_game(self, code: int, difficulty: int, free_redeal: bool = False, /) -> StateT: ...
    def new_hero(self) -> HeroT: ...

    def face(self, hero: HeroT, card: int, /) -> HeroT:
        """Return the hero after picking the card."""

    def forecast(self, hero: HeroT, card: int, /) -> tuple[Enum, int, HeroT]:
        """Return a pick's effect (such as HEALS), the HP gained or lost, and the hero after it."""

    def may_run(self, difficulty: int, ran_last: bool, has_monster: bool, /) -> bool: ...
    def score(self, state: StateT, hp_lost: int, /) -> int: ...  # Healed HP counts as lost too.
    def describe(self, state: StateT, move: int, /) -> str: ...
    def solve(self, start: StateT, room_limit: int = ..., /) -> Solution: ...

    def guess(self, start: StateT, room_limit: int, /) -> Solution:
        """Search with short cuts, which can give a wrong answer unless `rules_are_stock`."""

    def rules_are_stock(self) -> bool: ...
    def __hash__(self) -> int: ...  # The fair player caches its tables for each game.

    def on_screen(self, model: Model, /) -> tuple[StateT, int] | None:
        """Return a model's state and selected slot, or None if only the ROM knows the deal."""


DonsolGame: TypeAlias = DonsolRules[State, Hero]


def require_members(game: DonsolGame) -> None:
    """Raise an error that names what a copy's game, state or hero lacks."""
    general.require_members(game, DonsolRules, "GAME")
    general.require_members(game.new_game(0, game.difficulties[0]), State, "a game's state")
    general.require_members(game.new_hero(), Hero, "the hero")


def difficulty_named(game: DonsolGame, name: str) -> IntEnum:
    return {level.name: level for level in game.difficulties}[name.upper()]
