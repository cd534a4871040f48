"""The ladder: who waits on each rung, and how far the player has climbed."""

from typing import NamedTuple

from .rules import Game, Player

GOBLIN, IMP, MAGE = Player.LEVEL_1, Player.LEVEL_2, Player.LEVEL_3


class Rung(NamedTuple):
    place: str
    rivals: tuple[Player, ...]

    @property
    def players(self) -> tuple[Player, ...]:
        return Player.PERSON, *self.rivals


RUNGS = {
    1: Rung("the goblin gate", (GOBLIN,)),
    2: Rung("the muddy ford", (GOBLIN, GOBLIN)),
    3: Rung("the imp bridge", (GOBLIN, IMP)),
    4: Rung("the smoky cave", (GOBLIN, GOBLIN, IMP)),
    5: Rung("the fire pit", (GOBLIN, IMP, IMP)),
    6: Rung("the snow line", (IMP, MAGE)),
    7: Rung("the glacier", (IMP, IMP, MAGE)),
    8: Rung("the frozen peak", (MAGE, MAGE, MAGE)),
}
TOP = max(RUNGS)


class Ladder(NamedTuple):
    won: int = 0  # The rungs up to this one.
    rung: int = 0  # Of the game that was begun last, or 0 if that was not the ladder's.
    code: int = 0  # That game's deal code.

    @property
    def next_rung(self) -> int:
        return min(self.won + 1, TOP)

    def rung_of(self, game: Game) -> int:
        return self.rung if game.code == self.code else 0

    def after(self, ended: Game) -> "Ladder":
        """Return the ladder after a game. A shared win climbs too."""
        climbed = self.rung_of(ended) if ended.rank(0) == 1 else 0
        return self._replace(won=max(self.won, climbed))

    def __bytes__(self) -> bytes:
        return bytes([self.won, self.rung]) + self.code.to_bytes(4, "little")
