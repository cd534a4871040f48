"""`Drahkarin`: the `Model` that `verify` and `prove` compare the cartridge with.

It joins the other modules of this folder, and says what each label of RAM has to hold.
"""

from collections.abc import Iterator
from copy import deepcopy
from random import Random
from typing import Any

from donsol_sim import Claim, Console, Finding, Plan, Screen

from ...common.model.claims import save_claims
from ...common.model.core_model import CoreModel
from ...common.model.menus import Presses
from ...common.model.saves import SaveKind
from . import claims, ladder, memory, planner, progress, scenes, script
from .ui import Ui, View

IN_A_GAME = {View.TABLE, View.OVER, View.PAUSE, View.DEATH, View.RANKING}


class Drahkarin(CoreModel[Ui]):
    rungs = tuple(rung.rivals for rung in ladder.RUNGS.values())  # For `donsol stats --ladder`.

    def __init__(self, ui: Ui | None = None) -> None:
        super().__init__(ui or Ui())

    def plan(self, seed: int) -> Plan:
        return planner.plan(seed)

    def presses_for_setup(self, setup: str) -> Presses:
        return script.presses_for_setup(self.ui, setup)

    def presses_for(self, word: str) -> Presses:
        return script.presses_for(self.ui, word)

    def load_save(self, kind: SaveKind, rng: Random) -> bytes:
        save, self.ui.progress = progress.make_up_save(kind, rng)
        self.ui.readable = deepcopy(self.ui.progress)
        self.ui.save_is_unreadable = save.is_unreadable
        return save.battery

    def assert_saved(self, battery: bytes) -> None:
        self.ui.progress.assert_saved_in(battery)

    def ram(self) -> dict[str | int, Any]:
        ui, (seats, players, decks) = self.ui, self.ui.setup
        fields: dict[str | int, Any] = {"deal_code": ui.code, "seats": seats, "decks": decks}
        if ui.view in IN_A_GAME:
            fields.update(memory.fields(ui.game).items())
        if ui.view in (View.TABLE, View.OVER):
            fields |= {"action": ui.selected.action, "cursor": ui.selected.card}
        if ui.view is View.RANKING:  # There each press changes it, for the next deal.
            del fields["random_state"]
        fields["rungs_won"] = ui.progress.ladder.won
        return fields | {"seat_kinds": bytes(players), "screen": ui.view, "rung": ui.rung}

    def draw(self, screen: Screen) -> None:
        scenes.draw(screen, self.ui)

    def claims(self, nes: Console) -> Iterator[Claim | Finding]:
        yield from claims.rule_claims(nes)
        yield from super().claims(nes)

    def claims_about_saves(self, nes: Console) -> Iterator[Claim]:
        yield claims.records_claim()
        yield claims.ladder_claim()
        yield from save_claims(nes)
