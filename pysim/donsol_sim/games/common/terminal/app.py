"""`GameApp`: the Textual app that each terminal game extends.

It provides undo, resuming a saved game, the records, saving a movie, and the rules and new-game
pages. It plays by the `donsol_sim.Game` that it is given.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Footer, OptionList, Static

from donsol_sim import Plan
from donsol_sim.model.game import Game, State
from donsol_sim.movies.retiming import paced_movie
from donsol_tools.errors import DonsolError
from donsol_tools.formats.fm2 import write_movie

from .store import Result, SavedGame, Store, records_text
from .view import Pictures, cells_of

COLUMNS, LINES = 80, 24  # The smallest window that a game fits in.
WAITING_GAME = "Go on with another game that you left"

StateT = TypeVar("StateT", bound=State[Any])
MoveT = TypeVar("MoveT")

# A game lists these after its own keys.
COMMON_KEYS = [
    Binding("u,U,backspace", "undo", "Undo"),
    Binding("s,S", "save", "Save"),
    Binding("n,N", "new_game", "New"),
    Binding("t,T", "records", "Records"),
    Binding("question_mark,f1", "rules", "Rules"),
    Binding("q,Q,ctrl+c", "quit", "Quit"),
]


class TextPage(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "dismiss", "Back")]

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def compose(self) -> ComposeResult:
        yield VerticalScroll(Static(self.text, markup=False))
        yield Footer()


class Menu(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "Back")]

    def __init__(self, choices: Iterable[str]) -> None:
        super().__init__()
        self.choices = list(choices)

    def compose(self) -> ComposeResult:
        yield OptionList(*self.choices, markup=False)
        yield Footer()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self.choices[event.option_index])


class GameApp(App[None], Generic[StateT, MoveT]):
    """A subclass supplies its keys, and the methods that raise NotImplementedError."""

    ENABLE_COMMAND_PALETTE = False
    CSS = """
    Static { padding: 0 1; }
    ModalScreen { background: $background; align: center middle; }
    OptionList { width: 50; }
    OptionList:focus > .option-list--option-highlighted { text-style: reverse; }
    """

    history: list[StateT]
    moves: list[MoveT]  # One fewer than the states in `history`.
    message: str
    counts: bool  # Whether the game counts for the records.

    def __init__(self, game: Game[StateT, MoveT], start: StateT, title: str = "") -> None:
        super().__init__()
        self.game, self.board = game, Static()
        self.titles = {start: title}
        self.cart = game.name
        self.store: Store | None = None
        self.begin(start)

    def rules(self) -> str:
        raise NotImplementedError

    def picture(self) -> Text:
        raise NotImplementedError

    def result(self) -> Result | None:
        """Return how the game ended, or None if it is not over."""
        raise NotImplementedError

    def new_games(self) -> dict[str, StateT]:
        """Return the first state for each item of the new-game menu."""
        raise NotImplementedError

    @property
    def state(self) -> StateT:
        return self.history[-1]

    @property
    def game_title(self) -> str:
        return self.titles.get(self.history[0], "")

    def plan(self) -> Plan:
        """Return the game so far, as a movie and the store hold it."""
        words = map(self.game.word_for, self.history, self.moves)
        return Plan(tuple(words), self.game.setup_of(self.history[0]))

    def use(self, cart: str, store: Store, resume: bool) -> None:
        """Use that cartridge's pictures, save every move to the store, and resume if asked."""
        self.cart, self.store = cart, store
        try:
            saved = store.take_game()
            if saved and resume:
                self._resume(saved, store)
            elif saved:
                self.message = "Your first move replaces the game that you left. q keeps it."
            elif resume and store.read().games:
                self.message = "This is a new game. Your other one is open in another window."
        except DonsolError as error:
            store.notes.append(f"Nothing is being saved: {error}.")
            store.close()
            self.store = None
        self.message = " ".join(store.notes) or self.message
        store.notes.clear()

    def _resume(self, saved: SavedGame, store: Store) -> None:
        try:
            history, moves = [self.game.start(saved.setup)], []
            for word in saved.moves:
                moves.append(self.game.move_for(history[-1], word))
                history.append(history[-1].play(moves[-1]))
        except ValueError:
            return store.drop_damaged_game()
        self.begin(history[-1])  # This selects a card that the last state has.
        self.history, self.moves, self.counts = history, moves, saved.counts
        self.titles[history[0]] = saved.title
        others = ", or for another that you left" if store.count_waiting_games() else ""
        self.message = f"Your game goes on. Press n for a new one{others}."

    def _take_waiting_game(self, store: Store) -> None:
        """Swap this window's game, which stays stored, for one that no window has open."""
        try:
            if not (saved := store.take_game()):
                return self.show("Another window has taken that game.")
            self.begin(self.history[0])  # In case the stored game turns out to be damaged.
            self._resume(saved, store)
        except DonsolError as error:
            return self.show(f"{error}.")
        self.show(self.message)

    def begin(self, start: StateT) -> None:
        self.history = [start]
        self.moves = []
        self.message, self.counts = "", True

    def advance(self, move: MoveT, after: StateT) -> None:
        self.moves.append(move)
        self.history.append(after)
        self.keep()

    def take_back(self) -> None:
        self.history.pop()
        self.moves.pop()

    def note_hint(self) -> None:
        """Stop the game counting for the records. Before a move, leave the stored game alone."""
        self.counts = False
        if self.moves:
            self.keep()

    def keep(self) -> None:
        if not self.store:
            return
        result, (moves, setup) = self.result(), self.plan()
        words = [*map(str, moves)]
        saved = SavedGame(setup=setup, moves=words, title=self.game_title, counts=self.counts)
        counted = result if result and result.kind and self.counts else None
        try:
            self.store.keep(None if result else saved, counted, self.game_title)
        except DonsolError as error:
            self.store.notes.append(f"The game was not saved: {error}.")

    def pictures(self, name: str, width: int, height: int) -> Pictures | None:
        """Return that sheet of art, if the terminal has the colours and a cell fits that size."""
        if self.no_color or self.console.color_system not in ("256", "truecolor"):
            return None
        return Pictures.fitting(cells_of(self.cart, name), width, height)

    @property
    def has_room(self) -> bool:
        return self.size.width >= COLUMNS and self.size.height >= LINES

    def show(self, message: str = "") -> None:
        notes = self.store.notes if self.store else []
        self.message = " ".join(notes) or message
        notes.clear()
        width, height = self.size
        cramped = f"The window is {width}×{height}. The game needs {COLUMNS}×{LINES}. q quits."
        self.board.update(self.picture() if self.has_room else Text(cramped))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Allow only quitting while the window is too small to show the cards."""
        return self.has_room or action == "quit"

    def compose(self) -> ComposeResult:
        yield self.board
        yield Footer(compact=True)

    def on_resize(self) -> None:
        self.call_after_refresh(lambda: self.show(self.message))
        self.refresh_bindings()

    def on_mount(self) -> None:
        self.show(self.message)

    def on_unmount(self) -> None:
        """Try a failed save once more. `donsol play` prints the notes that are left."""
        if self.store:
            try:
                self.store.flush()
            except DonsolError as error:
                self.store.notes = [f"the game was not saved: {error}"]
            self.store.close()

    def action_undo(self) -> None:
        if not self.moves:
            return self.show("There is nothing to undo.")
        self.take_back()
        self.counts = False
        self.keep()
        self.show("Move taken back.")

    def action_records(self) -> None:
        try:
            self.push_screen(
                TextPage(records_text(self.store.read().records if self.store else {}))
            )
        except DonsolError as error:
            self.show(f"{error}.")

    def action_rules(self) -> None:
        self.push_screen(TextPage(self.rules()))

    def action_new_game(self) -> None:
        choices, store, waiting = self.new_games(), self.store, []
        with suppress(DonsolError):  # The next move reports it.
            waiting = [WAITING_GAME] if store and store.count_waiting_games() else []

        def start(choice: str | None) -> None:
            if store and choice == WAITING_GAME:
                self._take_waiting_game(store)
            elif choice:
                self.begin(choices[choice])
                self.show()

        self.push_screen(Menu([*choices, *waiting]), start)

    def action_save(self) -> None:
        name = self.game.name
        try:
            # Choose the name last, so that another window has no time to take it.
            movie = paced_movie(name, self.game.new_model(), self.plan())
            paths = (Path(f"{name}-{number}.fm2") for number in count(1))
            path = next(path for path in paths if not os.path.lexists(path))
            write_movie(path, movie)
        except DonsolError as error:
            return self.show(f"Could not save. {error}.")
        self.show(f"Saved {path}. It plays this game on the cartridge.")
