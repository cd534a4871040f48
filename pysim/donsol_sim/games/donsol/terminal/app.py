"""Donsol in a terminal: what each key does. view.py draws the screen."""

import secrets
from random import Random
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from donsol_sim.games.common.terminal.app import COMMON_KEYS, GameApp
from donsol_sim.games.common.terminal.store import Result

from ..tools import fair_player
from ..tools.deals import choose_deal
from ..tools.players import observe
from ..tools.protocol import EMPTY, DonsolGame, State, difficulty_named
from . import view
from .review_page import ReviewPage


class DonsolApp(GameApp[State, int]):
    TITLE = "Donsol"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("1", "pick(0)", "Pick", key_display="1-4"),
        # A copy may have larger rooms.
        *(Binding(str(slot + 1), f"pick({slot})", show=False) for slot in range(1, 9)),
        Binding("r,R", "run", "Run"),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", show=False),
        Binding("down,up", "toggle_run", show=False),
        Binding("enter,space", "confirm", show=False),
        Binding("v,V", "review", show=False),
        Binding("h,H", "hint", "Hint"),
        *COMMON_KEYS,
    ]

    game: DonsolGame

    def begin(self, start: State) -> None:
        super().begin(start)
        self.slot, self.on_run = self.next_card(0, 1), False

    def take_back(self) -> None:
        self.select(self.moves[-1])
        super().take_back()

    def rules(self) -> str:
        return view.rules(self.game)

    def picture(self) -> Text:
        (width, height), (beside, around) = self.size, view.AROUND_PICTURES
        pictures = self.pictures("cards", (width - beside) // self.game.room_size, height - around)
        selected = self.game.run if self.on_run else self.slot
        return view.picture(
            self.game, self.state, selected, self.message, self.game_title, pictures
        )

    def result(self) -> Result | None:
        state = self.state
        return Result(state.difficulty.name.title(), state.won, state.xp) if state.over else None

    def new_games(self) -> dict[str, State]:
        code, redeal = secrets.randbits(32), self.state.free_redeal
        difficulties = dict.fromkeys([self.state.difficulty, *self.game.difficulties])
        choices = {
            f"New dungeon: {d.name.title()}": self.game.new_game(code, d, redeal)
            for d in difficulties
        }
        return choices | {"The same dungeon again": self.history[0]}

    def select(self, move: int) -> None:
        self.on_run = move == self.game.run
        self.slot = self.slot if self.on_run else move

    def next_card(self, start: int, step: int) -> int:
        size = self.game.room_size
        slots = ((start + step * distance) % size for distance in range(size))
        return next((slot for slot in slots if self.state.room[slot] != EMPTY), 0)

    def action_step(self, step: int) -> None:
        if not self.state.over:
            self.select(self.slot if self.on_run else self.next_card(self.slot + step, step))
            self.show()

    def action_toggle_run(self) -> None:
        if not self.state.over:
            self.on_run = not self.on_run
            self.show()

    def action_confirm(self) -> None:
        if self.state.over:
            return self.action_new_game()
        self.make_move(self.game.run if self.on_run else self.slot)

    def action_review(self) -> None:
        if not self.state.over:
            return self.show("A review knows the deck, so it comes only after the game.")
        self.push_screen(ReviewPage(self.game, self.history[0], self.moves))

    def action_pick(self, slot: int) -> None:
        if slot < self.game.room_size:
            self.make_move(slot)

    def action_run(self) -> None:
        self.make_move(self.game.run)

    def make_move(self, move: int) -> None:
        state = self.state
        if refusal := state.refusal(move):
            verb = "run" if move == self.game.run else "pick"
            return self.show(f"You cannot {verb}: {refusal.value}.")
        self.on_run = self.on_run and move == self.game.run
        self.advance(move, state.play(move))
        dealt = move == self.game.run or self.state.deck != state.deck
        self.slot = self.next_card(0 if dealt else self.slot, 1)
        self.on_run = self.on_run and self.state.run_is_free
        self.show(view.describe_result(self.game, state, move))

    def action_hint(self) -> None:
        if not fair_player.can_play(self.game):
            self.show("There are no hints: their player has learnt only the stock rules.")
        elif not self.state.over:
            line = fair_player.fair(observe(self.game, self.state), Random(0))
            self.select(line[0])
            self.note_hint()
            cards, room = self.game.cards, self.state.room
            words = ("run" if move == self.game.run else cards[room[move]].name for move in line)
            self.show(f"Hint: {', then '.join(words)}.")


def make_app(
    game: DonsolGame,
    code: int | None = None,
    difficulty: str = "normal",
    free_redeal: bool | None = None,
    dungeon: int | None = None,
    daily: bool = False,
) -> DonsolApp:
    """Start a game. Free redeal is on by default, except in a dungeon or the daily deal."""
    level = difficulty_named(game, difficulty)
    deal = choose_deal(game, level, code, dungeon, daily)
    redeal = not deal.title if free_redeal is None else free_redeal
    return DonsolApp(game, game.new_game(deal.code, level, redeal), deal.title)
