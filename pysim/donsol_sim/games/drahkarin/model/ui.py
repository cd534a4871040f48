"""`Ui`: models which screen the cartridge is on, and what each button does. scenes.py draws."""

from copy import deepcopy
from enum import IntEnum
from functools import partial

from donsol_sim import Button

from ...common.model import menus
from ...common.model.drawing import CODE_ROW
from ...common.model.menus import ACROSS, DOWN, Line, Page, Restart
from ...common.model.shuffle import format_code
from . import computers, guide, rivals, wording
from .ladder import RUNGS, TOP
from .progress import LOG_SIZE, Logged, Progress, SavedGame, Setup, Status, logged, setup_of_rung
from .rules import COUNTS, SLOT_SIZE, Action, Game, Move, Player, Refusal, describe, new_game
from .wording import CREDITS, LESSONS, PAUSE_RULES

MOVE_PAUSE = 30


class View(IntEnum):
    """The screens, numbered as in the label `screen`."""

    TITLE, TABLE, OVER, DEATH, RANKING, SETUP, CODE_ENTRY, HOW_TO, CREDITS, PAUSE = range(10)
    RECORDS, ERASE = range(10, 12)
    REPLACE, UNREADABLE, LADDER, CROWN, LEARN = range(13, 18)


class Ui(menus.Ui):
    def __init__(self) -> None:
        super().__init__()
        self.progress = Progress()
        self.readable = Progress()  # What each start finds, while a part of the save is unreadable.
        self.rung = 0  # Of the game at the table, if that is the ladder's.
        self.selected_rung = 1
        self.guided_turn: int | None = None  # The person's turn in the first game, from 0.
        self.lesson, self.is_fast = 0, False
        self.refusal: Refusal | None = None
        self.log: tuple[Logged, ...] = ()
        self._begin_turn(new_game(0))
        self.show_title()

    def offers_to_resume(self) -> bool:
        return self.progress.is_under_way

    def _title_menu(self) -> list[Line]:
        set_up = partial(self._show, View.SETUP)
        if self.offers_to_resume():
            first = [Line(17, "continue", self._continue), Line(19, "new game", set_up)]
        else:
            play = "play unsaved" if self.save_is_unreadable else "play"
            first = [Line(17, play, self.request_new_game), Line(19, "set-up", set_up)]
        learn = "★ first game ★" if self.progress.status is Status.NO_GAME else "how to play"
        return [
            *first,
            Line(21, f"ladder {self.progress.ladder.won}/{TOP}", self._show_ladder),
            Line(23, learn, partial(self._show, View.LEARN)),
            Line(25, "records", partial(self._show, View.RECORDS)),
            Line(27, "credits", partial(self._show, View.CREDITS)),
        ]

    def page(self) -> Page:
        match self.view:
            case View.TITLE:
                return Page("title", 9, 14, self._title_menu())
            case View.REPLACE:
                return menus.replace_page(self.show_title, self.begin_new_game)
            case View.UNREADABLE:
                return menus.unreadable_page(self.show_title, self._erase_unreadable)
            case View.RECORDS | View.ERASE:
                lines = self._menu_of_the_records() + wording.records(self.progress)
                return Page("page", 3, 26, lines)
            case View.SETUP | View.CODE_ENTRY:
                return Page("page", 3, 26, self._lines_of_the_setup())
            case View.HOW_TO:
                count = f"page {self.lesson + 1} of {len(LESSONS)}"
                number = Line(19, count, turn=self._turn_lesson)
                return Page("table", 2, 28, [number, *wording.lesson(self.lesson)])
            case View.CREDITS:
                return Page("page", 3, 26, CREDITS)
            case View.TABLE | View.OVER:
                return Page("table", 2, 28, [])
            case View.PAUSE:
                resume, leave = (
                    Line(21, "resume", self._resume),
                    Line(25, "quit to title", self._quit),
                )
                rules = [*PAUSE_RULES, Line(5, self._name_of_the_game())]
                return Page("page", 3, 26, [resume, self.music_switch(23), leave, *rules])
            case View.DEATH:
                return Page("death", 2, 28, wording.death(self.game))
            case View.RANKING:
                menu = [*self._ways_on(), Line(27, "title", self.show_title)]
                return Page("ranking", 2, 28, menu + wording.ranking(self.game))
            case View.LEARN:
                menu = [
                    Line(19, "play the first game", self._begin_first_game),
                    Line(21, "read the rules", self._open_lessons),
                    Line(23, "not now", self.show_title),
                ]
                return Page("page", 3, 26, menu + wording.OFFER)
            case View.LADDER:
                lines = wording.rung(self.selected_rung, self.progress.ladder.won)
                return Page("ladder", 12, wording.LADDER_WIDTH, lines)
            case View.CROWN:
                return Page("crown", 2, 28, [Line(26, "the end", self.show_title), *wording.CROWN])

    def press(self, button: Button) -> None:
        leaves = button in (Button.A, Button.B, Button.START)
        match self.view:
            case View.TABLE:
                self._press_at_the_table(button)
            case View.OVER:
                if button in (Button.B, Button.START):
                    self._show(View.DEATH)
            case View.DEATH:
                if leaves:
                    self._show_ranking()
            case View.LADDER:
                self._press_on_the_ladder(button)
            case View.CODE_ENTRY:
                self.press_in_code(button, lambda: self._show(View.SETUP))
            case _ if self.view is not View.CREDITS and self.press_in_menu(button):
                pass
            case View.HOW_TO | View.CREDITS if leaves:
                self.show_title()
            case View.SETUP if button in (Button.START, Button.B):
                self.request_new_game() if button is Button.START else self.show_title()
            case View.SETUP if button is Button.SELECT:
                self.open_sound_test()
            case View.PAUSE if button in (Button.START, Button.B):
                self._resume()
            case View.TITLE if button is Button.B and self.offers_to_resume():
                self._continue()
                self.outcome.effect = "choose"
            case View.RECORDS | View.REPLACE | View.UNREADABLE | View.LEARN | View.CROWN if leaves:
                self.show_title()
            case View.ERASE if button in (Button.START, Button.B):
                self._show(View.RECORDS)

    def restart(self, how: Restart) -> None:
        super().restart(how)
        self.is_fast = False
        if self.save_is_unreadable:
            self.progress = deepcopy(self.readable)
        self._leave_game()
        self.music_is_on = self.progress.music_is_on
        if self.save_is_unreadable:
            self._show(View.UNREADABLE)
        elif how is Restart.POWER and self.progress.status is Status.UNDER_WAY:
            self._continue()
        else:
            self.show_title()

    def switch_music(self, _: int = 1) -> None:
        super().switch_music()
        self.progress.music_is_on = self.music_is_on

    def wait(self) -> None:
        if self.view is View.TABLE and self.game.players[self.game.seat]:
            self._move(computers.choose(self.game))
        elif self.view is View.OVER:
            self._show(View.DEATH)
        elif self.view is View.DEATH:
            self._show_ranking()

    def deal(self) -> None:
        seats, players, decks = self.setup
        if not self.rung:
            self.progress.setup = self.setup
        self._begin(new_game(self.code, players[:seats], decks))
        self.progress.note_deal(self.rung, self.code)
        self.progress.note_move(SavedGame(self.setup, self.game, self.log))

    def _begin(self, game: Game) -> None:
        self.log = ()
        self._begin_turn(game)
        self._resume()
        self.outcome.effect, self.outcome.label = "start", "the deal"
        self.outcome.pause = MOVE_PAUSE

    def show_title(self) -> None:
        self._leave_game()
        self.play_theme("title")
        self._show(View.TITLE)

    def _leave_game(self) -> None:
        self.setup, self.rung, self.guided_turn = self.progress.setup, 0, None
        self.forget_code()

    def _show(self, view: View) -> None:
        self.view, self.item, self.refusal = view, 0, None

    # Before a game.

    def _menu_of_the_records(self) -> list[Line]:
        if self.view is View.RECORDS:
            ask = partial(self._show, View.ERASE)
            return [Line(24, "back", self.show_title), Line(26, "erase save", ask)]
        keep = Line(24, "no, keep", partial(self._show, View.RECORDS))
        return [keep, Line(26, "yes, erase", self._erase), Line(22, "erase these and your game")]

    def _erase(self) -> None:
        if not self.music_is_on:
            self.switch_music()
        self.progress, self.setup = Progress(), Setup()
        self.save_is_unreadable = False
        self._show(View.RECORDS)

    def _erase_unreadable(self) -> None:
        self.save_is_unreadable = False
        self.show_title()

    def _lines_of_the_setup(self) -> list[Line]:
        seats, players, decks = self.setup
        lines = [Line(7, f"{seats} seats", turn=self._turn_seats)]
        for seat, player in enumerate(players):
            name = "empty seat"
            if seat < seats:
                name = f"{rivals.table_name(players[:seats], seat)}: {rivals.KINDS[player]}"
            lines.append(Line(9 + 2 * seat, name, turn=partial(self._turn_player, seat)))
        code = format_code(self.code)
        if self.view is View.CODE_ENTRY:
            lines = [Line(line.row, line.text) for line in lines]
            lines += [Line(17), Line(CODE_ROW, code), Line(21)]
            lines += [Line(24, "A: keep code   B: cancel"), Line(26, "start: play this deal")]
            return [*lines, Line(4, "- set-up -")]
        lines.append(Line(17, f"{decks} decks", turn=self._turn_decks))
        code = code if self.code_is_given else "type a deal code"
        lines.append(Line(CODE_ROW, code, self._type_code))
        return [
            *lines,
            self.music_switch(21),
            Line(4, "- set-up -"),
            Line(24, "select: sound test"),
            Line(26, "start: play   B: back"),
        ]

    def _turn_seats(self, step: int) -> None:
        count = _turned(self.setup.seats, step)
        self.setup = self.progress.setup = self.setup._replace(seats=count, decks=count)

    def _turn_decks(self, step: int) -> None:
        count = _turned(self.setup.decks, step)
        self.setup = self.progress.setup = self.setup._replace(decks=count)

    def _turn_player(self, seat: int, step: int) -> None:
        players = list(self.setup.players)
        if seat < self.setup.seats:
            players[seat] = Player((players[seat] + step) % len(Player))
            self.setup = self.progress.setup = self.setup._replace(players=tuple(players))

    def _type_code(self) -> None:
        self.code_is_typed, self.digit = True, 0
        self._show(View.CODE_ENTRY)

    def _open_lessons(self) -> None:
        self.lesson = 0
        self._show(View.HOW_TO)

    def _turn_lesson(self, step: int) -> None:
        if self.lesson + step == len(LESSONS):
            self.show_title()
        else:
            self.lesson = max(0, self.lesson + step)

    def ask_before_replacing(self) -> None:
        self._show(View.REPLACE)

    def begin_new_game(self) -> None:
        self.code_is_unknown = not self.code_is_given
        self.deal()

    def _begin_first_game(self) -> None:
        self._leave_game()
        self.setup, self.guided_turn = Setup(), 0
        self._begin(guide.first_game())

    # The ladder.

    def _show_ladder(self) -> None:
        self._leave_game()
        self.play_theme("title")
        self._show(View.LADDER)
        self._select_rung(self.progress.ladder.next_rung)

    def _select_rung(self, rung: int) -> None:
        self.selected_rung, self.setup = rung, setup_of_rung(rung)

    def _press_on_the_ladder(self, button: Button) -> None:
        if button is Button.B:
            self.show_title()
        elif button in DOWN and self.selected_rung - DOWN[button] in RUNGS:
            self._select_rung(self.selected_rung - DOWN[button])
            self.outcome.effect = "move"
        elif button in (Button.A, Button.START):
            if self.selected_rung > self.progress.ladder.next_rung:
                self.outcome.effect = "refuse"
            else:
                self.rung = self.selected_rung
                self.request_new_game()

    def _show_crown(self) -> None:
        self.play_jingle("crown")
        self._show(View.CROWN)
        self.outcome.counts = ("crowns",)

    # The game.

    def _name_of_the_game(self) -> str:
        if self.guided_turn is not None:
            return "your first game"
        return f"rung {self.rung} of {TOP}, " * bool(self.rung) + f"deal {format_code(self.code)}"

    def _press_at_the_table(self, button: Button) -> None:
        game, (action, card) = self.game, self.selected
        if button is Button.START:
            self._show(View.PAUSE)
            self.outcome.effect = "choose"
        elif button is Button.SELECT:
            self.is_fast = not self.is_fast
            self._select(self.selected)
        elif game.players[game.seat]:
            if button is Button.B:
                self._move(computers.choose(game))
        elif button is Button.A:
            self._confirm(self.selected if action in (Action.PLAY, Action.ICE) else Move(action))
        elif button in DOWN:
            self._select(Move(Action((action + DOWN[button]) % len(Action)), card))
        elif button in ACROSS:
            # Coming from Draw or Skip, the first press brings the cursor out.
            if action in (Action.PLAY, Action.ICE) and (held := sorted(set(game.hand))):
                card = held[(held.index(card) + ACROSS[button]) % len(held)]
            ice = Move(Action.ICE, card)
            self._select(Move(Action.PLAY, card) if game.refusal(ice) else ice)

    def _select(self, move: Move) -> None:
        self.selected, self.refusal, self.outcome.effect = move, None, "move"

    def _confirm(self, move: Move) -> None:
        if self.guided_turn is None:
            self._move(move)
        elif move == guide.TURNS[self.guided_turn].move:
            self.guided_turn += 1
            self._move(move)
        else:
            self.outcome.effect = "refuse"

    def _move(self, move: Move) -> None:
        before, outcome = self.game, self.outcome
        self.refusal, outcome.pause = before.refusal(move), MOVE_PAUSE
        if self.refusal:
            outcome.effect, outcome.counts = "refuse", ("moves", "refused")
            outcome.label = f"{move.action.name.lower()}, refused"
            return
        self._begin_turn(game := before.play(move))
        self.log = (logged(before, game), *self.log)[:LOG_SIZE]
        if self.guided_turn is None:
            self.progress.note_move(SavedGame(self.setup, game, self.log))
        assert game.last
        outcome.label, outcome.counts = describe(game.last), _counts(before, move, game)
        outcome.effect = "doom" if game.over else move.action.name.lower()
        if game.over:
            self._show(View.OVER)
            self.play_jingle("death")

    def _begin_turn(self, game: Game) -> None:
        self.game, self.selected = game, Move(Action.DRAW, max(game.hand, default=0))

    def _resume(self) -> None:
        self.play_theme("table")
        self._show(View.TABLE)

    def _quit(self) -> None:
        if self.guided_turn is None:
            self.progress.status = Status.SET_ASIDE
        self.show_title()

    def _continue(self) -> None:
        assert self.progress.saved
        self.setup, game, self.log = self.progress.saved
        self.code, self.progress.status = game.code, Status.UNDER_WAY
        self.rung = self.progress.ladder.rung_of(game)
        self._begin_turn(game)
        self._resume()

    def _show_ranking(self) -> None:
        self.play_jingle("ranking")
        self._show(View.RANKING)

    def _ways_on(self) -> list[Line]:
        """Return the ranking's menu, but for its way to the title."""
        if self.guided_turn is not None:
            again = Line(25, "play this game again", self._begin_first_game)
            return [Line(23, "climb the ladder", self._show_ladder), again]
        if not self.rung:
            again = Line(25, "play this deal again", self.deal)
            return [Line(23, "play a new deal", self._deal_anew), again]
        if self.game.rank(0) > 1:
            leave = Line(25, "see the ladder", self._show_ladder)
            return [Line(23, "try this rung again", self._deal_anew), leave]
        if self.rung == TOP:
            return [Line(25, "claim the hoard", self._show_crown)]
        return [Line(25, "climb the ladder", self._show_ladder)]

    def _deal_anew(self) -> None:
        self.forget_code()
        self.request_new_game()


def _turned(count: int, step: int) -> int:
    return COUNTS[(COUNTS.index(count) + step) % len(COUNTS)]


def _counts(before: Game, move: Move, after: Game) -> tuple[str, ...]:
    winners = after.scores.count(max(after.scores))
    happened = {
        "moves": True,
        "ices": move.action is Action.ICE,
        "full slots": move.action is Action.DRAW and len(after.slots[before.seat]) == SLOT_SIZE,
        "deaths": after.over,
        "wins": after.over and winners == 1,
        "ties": after.over and winners > 1,
        "scores above 255": after.over and max(after.scores) > 255,
    }
    return tuple(name for name, did in happened.items() if did)
