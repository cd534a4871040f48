"""What Drahkarin's tools and terminal game need of its rules, beyond `donsol_sim.Game`.

They import nothing from a model. They are given a `DrahkarinGame`, which is `GAME` of the stock
model or of a copy's, so they follow a changed rule. model/game.py implements it.

A card is its value. A player is PERSON, or a computer's level from 1 to 3. If the game has a
ladder, its model has `rungs`: the rivals' levels on each rung, from the lowest.
"""

from collections.abc import Sequence
from enum import Enum
from typing import Any, Protocol, TypeAlias, TypeVar

from donsol_sim.model import game as general

PERSON = 0


class Move(Protocol):
    @property
    def action(self) -> Enum: ...  # Its name is DRAW, PLAY, ICE or SKIP.
    @property
    def card(self) -> int: ...  # 0 if the move has none.


class State(general.State[Any], Protocol):
    @property
    def code(self) -> int: ...
    @property
    def players(self) -> Sequence[int]: ...
    @property
    def decks(self) -> int: ...
    @property
    def pile(self) -> Sequence[int]: ...
    @property
    def slots(self) -> Sequence[Sequence[int]]: ...  # Each seat's cards, sorted.
    @property
    def scores(self) -> Sequence[int]: ...
    @property
    def seat(self) -> int: ...  # Whose turn it is.
    @property
    def last(self) -> Move | None: ...  # After a draw, its card is the one that was drawn.
    @property
    def death_is_near(self) -> bool: ...
    def rank(self, seat: int, /) -> int: ...
    def points(self, move: Any, /) -> int: ...
    def refusal(self, move: Any, /) -> Enum | None: ...  # Its value is the reason, in words.


StateT = TypeVar("StateT", bound=State)
MoveT = TypeVar("MoveT", bound=Move)


class DrahkarinRules(general.Game[StateT, MoveT], Protocol[StateT, MoveT]):
    """Generic, so that mypy can check a model whose functions take only its own classes."""

    cards: range  # Those that can lie in a slot, which Death cannot.
    slot_size: int
    ice_needs: int

    @property
    def card_names(self) -> Sequence[str]: ...
    def new_game(self, code: int, players: Sequence[int], decks: int, /) -> StateT: ...

    def parse_seats(self, letters: str, /) -> Sequence[int]:
        """Return the players for text such as "p12". Raise ValueError if it is not valid."""

    def move(self, action: str, card: int, /) -> MoveT:
        """Return the move for an action's name. DRAW and SKIP ignore the card."""

    def choose(self, state: StateT, level: int, /) -> MoveT:
        """Return the move that a computer of that level makes."""

    def seat_name(self, state: StateT, seat: int, /) -> str: ...  # Such as "Grub".
    def player_label(self, player: int, /) -> str: ...  # Such as "level 1".
    def describe_last_move(self, state: StateT, /) -> str: ...


DrahkarinGame: TypeAlias = DrahkarinRules[State, Move]


def require_members(game: DrahkarinGame) -> None:
    """Raise an error that names what a copy's game or state lacks."""
    general.require_members(game, DrahkarinRules, "GAME")
    general.require_members(game.new_game(0, (PERSON, PERSON), 2), State, "a game's state")
