"""`Donsol`: the `Model` that `verify` and `prove` compare the cartridge with.

It joins the other modules of this folder, and says what each label of RAM has to hold.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from donsol_sim import Claim, Console, Finding, Plan, Screen

from ...common.model.claims import save_claims
from ...common.model.core_model import CoreModel
from ...common.model.menus import Presses
from ...common.model.saves import SaveKind
from . import cards, claims, planner, save_check, scenes, script
from .cards import CARD_COUNT, EMPTY
from .ui import Ui, View

LOST, WON = 2, 3
SCREENS = {View.TITLE: 0, View.ROOM: 1, View.UNSEEN: 1, View.OPTIONS: 4, View.CODE_ENTRY: 5}
SCREENS |= {View.HOW_TO: 6, View.CREDITS: 7, View.PAUSE: 8}
SCREENS |= {View.MAP: 9, View.ERASE: 10, View.DEMO: 11, View.REPLACE: 13, View.UNREADABLE: 14}
SCREENS |= {View.TUTORIAL: 15, View.JOURNEY: 16, View.FINALE: 17}
IN_A_GAME = {View.ROOM, View.UNSEEN, View.PAUSE, View.ENDING}


class Donsol(CoreModel[Ui]):
    def __init__(self, ui: Ui | None = None) -> None:
        super().__init__(ui or Ui())

    def plan(self, seed: int) -> Plan:
        return planner.plan(seed)

    def presses_for_setup(self, setup: str) -> Presses:
        return script.presses_for_setup(self.ui, setup)

    def presses_for(self, word: str) -> Presses:
        return script.presses_for(self.ui, word)

    def load_save(self, kind: SaveKind, rng: Random) -> bytes:
        save, progress = save_check.make_up_save(kind, rng)
        self.ui.load(progress, save.is_unreadable)
        return save.battery

    def assert_saved(self, battery: bytes) -> None:
        save_check.assert_holds(battery, self.ui.progress)

    def ram(self) -> dict[str | int, Any]:
        ui, game = self.ui, self.ui.game
        fields: dict[str | int, Any] = {"deal_code": ui.code}
        if ui.view in IN_A_GAME or ui.view in (View.DEMO, View.TUTORIAL):
            hero = game.hero
            fields |= {"hp": hero.hp, "shield": hero.shield, "shield_wear": hero.wear}
            fields |= {"potion_sick": hero.potion_sick, "ran_last": game.ran_last, "xp": game.xp}
            fields |= {"cursor": ui.cursor, "deck_count": len(game.deck)}
            fields |= {"room": bytes(game.room), "deck": bytes(game.deck)}
        if ui.view in IN_A_GAME and not game.over:  # Elsewhere each press changes it.
            fields["random_state"] = bytes(game.rng_state)
        ended = ui.view in IN_A_GAME and game.over
        screen = (WON if game.won else LOST) if ended else SCREENS[ui.view]
        # `screen` comes last, so that a report names the cause of a wrong screen first.
        return fields | {
            "free_redeal": ui.free_redeal,
            "difficulty": ui.difficulty,
            "screen": screen,
        }

    def show(self, label: str | int, value: int | Sequence[int]) -> str:
        if label in ("room", "deck") and not isinstance(value, int):
            names = (cards.name(c) if c < CARD_COUNT or c == EMPTY else f"${c:02X}" for c in value)
            return f"[{' '.join(names)}]"
        return f"{value:08X}" if label == "deal_code" else super().show(label, value)

    def draw(self, screen: Screen) -> None:
        scenes.draw(screen, self.ui)

    def claims(self, nes: Console) -> Iterator[Claim | Finding]:
        yield from claims.rule_claims(nes)
        yield claims.grades_claim()
        yield from super().claims(nes)

    def claims_about_saves(self, nes: Console) -> Iterator[Claim]:
        yield claims.records_claim()
        yield from save_claims(nes)
