"""The numbered dungeons' grades and medals, and the journey, from the figures in grades.toml."""

import tomllib
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from .cards import CARD_COUNT
from .rules import Difficulty

_FILE = tomllib.loads(Path(__file__).with_name("grades.toml").read_text("utf-8-sig"))
LEAST_PERCENTS = 70, 50, 30, 15  # How often each grade but the last is won, at least.


class Medal(IntEnum):
    BRONZE = 0
    SILVER = 1
    GOLD = 2


class Figures(NamedTuple):
    percent_won: int
    top_score: int
    moves: str  # They reach the top score: slots from 1, and r for a run.


class Dungeon(NamedTuple):
    difficulty: Difficulty
    number: int

    @property
    def figures(self) -> Figures:
        return Figures(*_FILE["dungeons"][self.difficulty.name.lower()][self.number - 1])

    @property
    def grade(self) -> int:
        """From 0, the gentlest, to 4."""
        return sum(self.figures.percent_won < least for least in LEAST_PERCENTS)

    def goal(self, held: Medal) -> int:
        """Return the score of the next medal, or the top score if there is none."""
        top = self.figures.top_score
        return (top - top // 4, top - top // 8, top)[held]

    def medal(self, score: int | None) -> Medal | None:
        if score is None or score < CARD_COUNT:  # Only a win scores that much.
            return None
        return Medal((score >= self.goal(Medal.BRONZE)) + (score >= self.goal(Medal.SILVER)))


JOURNEY = [
    Dungeon(level, number)
    for level in Difficulty
    for number in _FILE["journey"][level.name.lower()]
]
