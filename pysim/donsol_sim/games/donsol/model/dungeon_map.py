"""The numbered dungeons' deal codes (from dungeons.toml), and `Doors`: a choice among dungeons.

The map has the doors of one difficulty, a page at a time. The journey is one page of them.
"""

import tomllib
from pathlib import Path

from donsol_sim import Button

from ...common.model.menus import ACROSS, DOWN
from ...common.model.shuffle import parse_code
from .medals import Dungeon
from .progress import Progress
from .rules import Difficulty

_CODES = tomllib.loads(Path(__file__).with_name("dungeons.toml").read_text("utf-8-sig"))
DUNGEONS = {level: [*map(parse_code, _CODES[level.name.lower()].split())] for level in Difficulty}
DUNGEON_COUNT = len(DUNGEONS[Difficulty.EASY])
DOORS_PER_FLOOR, DOORS_PER_PAGE = 5, 20


def dungeons_of(difficulty: Difficulty) -> list[Dungeon]:
    return [Dungeon(difficulty, number) for number in range(1, DUNGEON_COUNT + 1)]


def best_score(progress: Progress, dungeon: Dungeon) -> int | None:
    return progress.records[dungeon.difficulty].dungeon_scores.get(dungeon.number)


def is_under_way(progress: Progress, dungeon: Dungeon) -> bool:
    saved = progress.under_way
    return saved is not None and (saved.game.difficulty, saved.dungeon) == dungeon


class Doors:
    def __init__(self, dungeons: list[Dungeon], progress: Progress) -> None:
        """Select the first door that is not won, or else the last."""
        self.dungeons = dungeons
        self.medals = [each.medal(best_score(progress, each)) for each in dungeons]
        self.place = self.medals.index(None) if None in self.medals else len(dungeons) - 1

    @property
    def selected(self) -> Dungeon:
        return self.dungeons[self.place]

    @property
    def page(self) -> list[tuple[int, Dungeon]]:
        """The doors that are on the screen, each with the number that it shows."""
        first = self.place - self.place % DOORS_PER_PAGE
        return [*enumerate(self.dungeons, 1)][first : first + DOORS_PER_PAGE]

    @property
    def are_all_won(self) -> bool:
        return None not in self.medals

    def step(self, button: Button) -> None:
        step = ACROSS.get(button, 0) + DOORS_PER_FLOOR * DOWN.get(button, 0)
        self.place = (self.place + step) % len(self.dungeons)
