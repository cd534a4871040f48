"""`Tutorial`: the guided dungeon. Each step is a page to read, or asks for a move of the room."""

from typing import Literal

from donsol_sim import Button

from ...common.model.menus import Outcome
from .room import Room
from .rules import RUN, Difficulty, new_game

CODE = 0x7065E80B
READ: Literal["read"] = "read"
CLEAR: Literal["clear"] = "clear"  # Any picks, until the room is empty.
STEPS: tuple[int | Literal["read", "clear"], ...] = (
    *(READ, 2, 1, READ, READ, 0, READ, 3, READ),  # A shield wears, and breaks.
    *(1, 0, READ, 2, 3),  # A potion is wasted.
    *(READ, RUN, READ),
    *(CLEAR, READ),
)


class Tutorial:
    def __init__(self) -> None:
        self.room = Room(new_game(CODE, Difficulty.NORMAL))
        self.step = 0

    @property
    def is_finished(self) -> bool:
        return self.step == len(STEPS)

    @property
    def is_reading(self) -> bool:
        return STEPS[self.step] == READ

    @property
    def way_to_go(self) -> str | None:
        """Where the card that the step asks for lies, unless it is selected."""
        wanted = STEPS[self.step]
        if not isinstance(wanted, int) or wanted in (RUN, self.room.cursor):
            return None
        return "left" if wanted < self.room.cursor else "right"

    def press(self, button: Button, outcome: Outcome) -> None:
        wanted, room, before = STEPS[self.step], self.room, self.room.game
        move = {Button.A: room.cursor, Button.B: RUN}.get(button)
        if wanted == READ:
            if button is Button.A:
                self.step, outcome.effect = self.step + 1, "choose"
        elif move is None or move == wanted or (wanted == CLEAR and move != RUN):
            room.press(button, outcome)
            outcome.counts = ()  # They are not the moves of a game.
            if room.game is not before and room.last:
                self.step += wanted != CLEAR or room.last.dealt
        else:
            outcome.effect = "refuse"

    def next_presses(self) -> list[Button]:
        """Return presses that do as the step asks."""
        wanted = STEPS[self.step]
        return self.room.presses_for(wanted) if isinstance(wanted, int) else [Button.A]
