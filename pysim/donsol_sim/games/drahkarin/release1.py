"""Drahkarin as release 1 built it: no saves, records or level 3.

It is held to the same rules, by the same words. Its screens and sounds are not modelled.
"""

from donsol_sim import Plan

from ..common.menus import Line, Presses
from ..common.release1 import Unseen
from . import planner
from .model import Drahkarin
from .rules import Player
from .ui import Ui

OWN_LABEL = "table_flash"  # No later cartridge has it.


class _Ui(Ui):
    kinds = Player.PERSON, Player.LEVEL_1, Player.LEVEL_2

    def title_menu(self) -> list[Line]:
        return [line for line in super().title_menu() if line.text != "records"]

    def offers_to_resume(self) -> bool:
        return False

    def open_sound_test(self) -> None:
        pass


class Release1(Unseen[Ui], Drahkarin):
    def __init__(self) -> None:
        super().__init__(_Ui())

    def plan(self, seed: int) -> Plan:
        return planner.plan(seed, self.ui.kinds, saves=False)

    def presses_for(self, word: str) -> Presses:
        if word in planner.SAVING_WORDS:
            raise ValueError("a cartridge of release 1 has no such thing")
        return super().presses_for(word)
