"""Drahkarin in a terminal: what each key does, and when computer players move. view.py draws it."""

import secrets
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from donsol_sim import DonsolError
from donsol_sim.games.common.terminal.app import COLUMNS, COMMON_KEYS, GameApp
from donsol_sim.games.common.terminal.store import Result

from ..tools.protocol import DrahkarinGame, Move, State
from . import view

THINKING_SECONDS = 1.0
HINT_LEVEL = 3


class DrahkarinApp(GameApp[State, Move]):
    TITLE = "Drahkarin"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1)", "Card", key_display="←→"),
        Binding("right", "step(1)", show=False),
        *(Binding(f"{k},{k.upper()}", f"move({a!r})", show=False) for a, k in view.KEYS.items()),
        Binding("space,enter", "hurry", "Hurry", key_display="Space"),
        Binding("h,H", "hint", "Hint"),
        *COMMON_KEYS,
    ]

    game: DrahkarinGame

    def on_mount(self) -> None:
        self.clock = self.set_interval(THINKING_SECONDS, self.let_computer_move)

    def begin(self, start: State) -> None:
        super().begin(start)
        self.card = _highest_card(start)

    def advance(self, move: Move, after: State) -> None:
        super().advance(move, after)
        self.card = _highest_card(after)
        self.clock.reset()
        self.show()

    def take_back(self) -> None:
        """Go back to a person's turn, since the computers would only repeat their moves."""
        super().take_back()
        while self.moves and self.state.players[self.state.seat]:
            super().take_back()
        self.card = _highest_card(self.state)

    def rules(self) -> str:
        return view.RULES

    def picture(self) -> Text:
        width, height = self.size
        pictures = self.pictures("portraits", width - COLUMNS - 2, height - 1)
        return view.picture(self.game, self.history, self.card, self.message, pictures)

    def result(self) -> Result | None:
        """Count the game against the highest level that played in it, as the cartridge does."""
        state = self.state
        people = [seat for seat, player in enumerate(state.players) if not player]
        if not state.over:
            return None
        toughest = max(state.players)
        kind = f"Against {self.game.player_label(toughest)}" if people and toughest else ""
        best = max((state.scores[seat] for seat in people), default=0)
        return Result(kind, best == max(state.scores), best)

    def new_games(self) -> dict[str, State]:
        start = self.history[0]
        fresh = self.game.new_game(secrets.randbits(32), start.players, start.decks)
        return {"A new deal": fresh, "The same deal again": start}

    @property
    def person_to_move(self) -> bool:
        return not self.state.over and not self.state.players[self.state.seat]

    def let_computer_move(self) -> None:
        is_watched = len(self.screen_stack) == 1 and self.has_room
        if is_watched and not self.state.over and not self.person_to_move:
            move = self.game.choose(self.state, self.state.players[self.state.seat])
            self.advance(move, self.state.play(move))

    def action_hurry(self) -> None:
        if self.state.over:
            return self.action_new_game()
        self.let_computer_move()

    def action_step(self, step: int) -> None:
        if self.person_to_move and (held := sorted(set(self.state.slots[self.state.seat]))):
            self.card = held[(held.index(self.card) + step) % len(held)]
            self.show()

    def action_hint(self) -> None:
        if self.person_to_move:
            move = self.game.choose(self.state, HINT_LEVEL)
            self.card = move.card or self.card
            self.note_hint()
            self.show(view.hint(self.game, self.state, move))

    def action_move(self, action: str) -> None:
        if not self.person_to_move:
            return
        move = self.game.move(action, self.card)
        if refusal := self.state.refusal(move):
            return self.show(f"You cannot {action.lower()}: {refusal.value}.")
        self.advance(move, self.state.play(move))


def _highest_card(state: State) -> int:
    return max(state.slots[state.seat], default=0)


def make_app(
    game: DrahkarinGame, code: int | None = None, seats: str = "p1", decks: int = 0
) -> DrahkarinApp:
    code = secrets.randbits(32) if code is None else code
    try:
        return DrahkarinApp(game, game.new_game(code, game.parse_seats(seats), decks))
    except ValueError as error:
        raise DonsolError(str(error)) from None
