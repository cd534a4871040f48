"""`Ui`: models which screen the cartridge is on, its menu, and what each button does there.

room.py has the buttons of the playing screen, and scenes.py draws.
"""

from copy import deepcopy
from enum import Enum, auto

from donsol_sim import Button

from ...common.model import menus
from ...common.model.drawing import CODE_ROW
from ...common.model.menus import ACROSS, DOWN, SILENCE, Line, Page, Restart
from ...common.model.shuffle import format_code
from . import demo, door_scenes, wording
from .cards import CARD_COUNT
from .dungeon_map import DUNGEON_COUNT, DUNGEONS, Doors, dungeons_of, is_under_way
from .medals import JOURNEY, Dungeon
from .progress import Options, Progress, Status
from .room import MOVE_PAUSE, Room
from .rules import Difficulty, Game, new_game
from .text import page, say
from .tutorial import Tutorial
from .wording import LESSONS, RULES_PAGES


class View(Enum):
    TITLE = auto()
    OPTIONS = auto()
    CODE_ENTRY = auto()
    HOW_TO = auto()
    CREDITS = auto()
    ROOM = auto()
    UNSEEN = auto()
    PAUSE = auto()
    ENDING = auto()
    MAP = auto()
    ERASE = auto()
    DEMO = auto()
    REPLACE = auto()
    UNREADABLE = auto()
    TUTORIAL = auto()
    JOURNEY = auto()
    FINALE = auto()


class Ui(menus.Ui):
    def __init__(self) -> None:
        super().__init__()
        self.progress = self._found_at_power_on = Progress()
        self.lesson = self.rules_page = 0
        self.doors, self.tutorial = Doors(JOURNEY, self.progress), Tutorial()
        self.room = Room(new_game(0))
        self.show_title()

    @property
    def game(self) -> Game:
        return self.room.game

    @property
    def cursor(self) -> int:
        return self.room.cursor

    @property
    def is_on_the_journey(self) -> bool:
        return Dungeon(self.difficulty, self.dungeon) in JOURNEY

    def offers_to_resume(self) -> bool:
        return self.progress.under_way is not None

    def load(self, progress: Progress, is_unreadable: bool) -> None:
        """Load the readable part of a save. Call this before switching on."""
        self.progress = self._found_at_power_on = progress
        self.save_is_unreadable = is_unreadable

    def page(self) -> Page:
        match self.view:
            case View.TITLE:
                return Page("title", 9, 14, self._title_menu())
            case View.MAP | View.JOURNEY:
                picture = self.view.name.lower()
                return door_scenes.caption(picture, self.doors, self.progress)
            case View.ROOM | View.DEMO:
                return Page("room", 3, 27, wording.room_lines(self.room, self.view is View.DEMO))
            case View.HOW_TO:
                return Page("room", 3, 27, wording.lesson(self.lesson))
            case View.TUTORIAL:
                return Page("room", 3, 27, wording.tutorial(self.tutorial))
            case View.UNSEEN:
                return Page("room", 3, 27, wording.unseen(self.game))
            case View.ENDING:
                lines = self._ending_menu() + wording.ending(self.progress, self.cursor)
                return Page("victory" if self.game.won else "death", 2, 28, lines)
            case View.FINALE:
                return Page("dawn", 2, 28, wording.finale(self.doors.medals))
            case _:
                return Page("page", 3, 26, self._lines_of_the_page())

    def _lines_of_the_page(self) -> list[Line]:
        """Return the text of a screen that has only a frame for its picture."""
        match self.view:
            case View.OPTIONS:
                return self._options_menu()
            case View.CODE_ENTRY:
                texts = _texts("code", heading=6, digit=11, place=13, play=23, cancel=25)
                return [Line(CODE_ROW, format_code(self.code)), *texts]
            case View.ERASE:
                keep = Line(19, say("erase.keep"), self._back_to_the_menu)
                texts = _texts("erase", heading=8, what=12, warning=14)
                return [keep, Line(21, say("erase.erase"), self._erase), *texts]
            case View.REPLACE:
                assert self.progress.saved
                cost = Line(14, say("replace.cost") if self.progress.saved.game.xp else "")
                keep = Line(19, say("replace.keep"), self.show_title)
                replace = Line(21, say("replace.replace"), self.begin_new_game)
                return [keep, replace, *_texts("replace", heading=8, warning=12), cost]
            case View.UNREADABLE:
                keep = Line(21, say("unreadable.keep"), self.show_title)
                erase = Line(23, say("unreadable.erase"), self._erase_unreadable)
                return [keep, erase, *page("unreadable.page", 0, 5)]
            case View.PAUSE:
                return self._pause_menu()
            case _:
                return page("credits.page", 0, 5)

    def press(self, button: Button) -> None:
        match self.view:
            case View.ROOM if self.game.over:
                self._press_after_the_end(button)
            case View.ROOM | View.UNSEEN:
                self._press_in_the_room(button)
            case View.CODE_ENTRY:
                self.press_in_code(button, self._back_to_the_menu)
            case View.HOW_TO:
                self._press_in_a_lesson(button)
            case View.TUTORIAL:
                self._press_in_the_tutorial(button)
            case View.CREDITS:
                if button in (Button.A, Button.B, Button.START):
                    self.show_title()
            case View.FINALE:
                if button is Button.START:
                    self._show(View.CREDITS)
            case View.MAP | View.JOURNEY:
                self._press_at_the_doors(button)
            case View.DEMO if button is Button.START and not self.progress.under_way:
                self.request_new_game()
            case View.DEMO:
                self.show_title()
            case View.TITLE if button is Button.A and self.item == 0 and not self.shows_continue:
                self.request_new_game()  # Left and Right turn that item, and A presses it.
            case _ if self.press_in_menu(button):
                pass
            case View.TITLE | View.OPTIONS if button is Button.START:
                self.request_new_game()
            case View.TITLE:
                self._press_beside_the_menu(button)
            case View.OPTIONS if button is Button.SELECT:
                self.open_sound_test()
            case View.OPTIONS | View.ERASE if button in (Button.B, Button.START):
                self._back_to_the_menu()
            case View.REPLACE | View.UNREADABLE if button is Button.B:
                self.show_title()
            case View.PAUSE if button in (Button.START, Button.B):
                self._resume()

    def request_new_game(self, dungeon: int = 0) -> None:
        self.dungeon = dungeon
        super().request_new_game()

    def wait(self) -> None:
        if self.view is View.ROOM and self.game.over:
            self._show(View.ENDING)
        elif self.view is View.DEMO:
            self._go_on_with_the_demo()
        elif self.view is View.TITLE and self.is_left_idle:
            self.room = Room(new_game(demo.CODE, self.difficulty, self.free_redeal))
            self.play_theme(self.room.theme)
            self._show(View.DEMO)

    def restart(self, how: Restart) -> None:
        super().restart(how)
        self.rules_page = 0
        if self.save_is_unreadable:
            self.progress = deepcopy(self._found_at_power_on)
            self.progress.marks_maps = False
        self.music_is_on = self.progress.options.music_is_on
        if self.save_is_unreadable:
            self._restore_options()
            self._show(View.UNREADABLE)
        elif how is Restart.POWER and self.progress.status is Status.UNDER_WAY:
            self._continue()
        else:
            self.show_title()

    def deal(self) -> None:
        self.room = Room(new_game(self.code, self.difficulty, self.free_redeal))
        self._note_options()
        self.progress.begin(self.game, self.dungeon)
        self.theme = SILENCE
        self._resume()
        self.outcome.effect, self.outcome.label = "start", "the deal"
        self.outcome.pause = MOVE_PAUSE

    def show_title(self) -> None:
        self._restore_options()
        self.play_theme("title")
        self._show(View.TITLE)

    def switch_music(self, _: int = 1) -> None:
        super().switch_music()
        self.progress.options = self.progress.options._replace(music_is_on=self.music_is_on)

    def _restore_options(self) -> None:
        """Return to the saved options, since a continued game may have had others."""
        self.difficulty, self.free_redeal, self.dungeon, _ = self.progress.options
        self.forget_code()

    def _note_options(self) -> None:
        options = self.difficulty, self.free_redeal, self.dungeon, self.music_is_on
        self.progress.options = Options(*options)

    def _show(self, view: View) -> None:
        self.view, self.item = view, 0
        self.is_left_idle = False  # The next wait is long enough for the demonstration.
        # This selects one of the title's two menus. A typed code is meant for a new game.
        self.shows_continue = self.offers_to_resume() and not self.code_is_given

    # The title.

    def _title_menu(self) -> list[Line]:
        if self.shows_continue:
            first = Line(15, say("title.continue"), self._continue)
            second = Line(17, say("title.new_game"), self._offer_new)
        else:
            play = say("title.play", difficulty=say("levels.difficulties", self.difficulty))
            is_fresh = self.progress.status is Status.NO_GAME
            tutorial = say("title.first_tutorial" if is_fresh else "title.tutorial")
            first = Line(15, play, turn=self._turn_difficulty)
            second = Line(17, tutorial, self._open_tutorial)
        hint = "not_saving" if self.save_is_unreadable else "code" if self.code_is_given else "hint"
        return [
            first,
            second,
            Line(19, say("title.journey"), self._open_journey),
            Line(21, say("title.how_to"), self._open_lessons),
            Line(23, say("title.options"), lambda: self._show(View.OPTIONS)),
            Line(25, say(f"title.{hint}", code=format_code(self.code))),
        ]

    def _offer_new(self) -> None:
        self.shows_continue, self.item = False, 0

    def music_switch(self, row: int) -> Line:
        return Line(row, say("options.music", not self.music_is_on), turn=self.switch_music)

    def _options_menu(self) -> list[Line]:
        return [
            Line(7, say("options.code"), self._type_code),
            Line(9, say("options.redeal", self.free_redeal), turn=self._turn_redeal),
            self.music_switch(11),
            Line(13, say("options.erase"), lambda: self._show(View.ERASE)),
            Line(15, say("options.credits"), lambda: self._show(View.CREDITS)),
            Line(17, say("options.back"), self._back_to_the_menu),
            *page("options.help", self.item, 20),
            *_texts("options", heading=4, hint=25),
        ]

    def _press_beside_the_menu(self, button: Button) -> None:
        if button is Button.SELECT:
            self._open_map()
        elif button is Button.B and self.shows_continue:
            self.outcome.effect = "choose"
            self._continue()
        elif button is Button.B:
            self.forget_code()
            self._back_to_the_menu()

    def _turn_difficulty(self, step: int) -> None:
        self.difficulty = Difficulty((self.difficulty + step) % len(Difficulty))
        self._note_options()

    def _turn_redeal(self, _: int) -> None:
        self.free_redeal = not self.free_redeal
        self._note_options()

    def _erase(self) -> None:
        if not self.music_is_on:
            self.switch_music()
        self.progress, self.save_is_unreadable = Progress(), False
        self.show_title()

    def _erase_unreadable(self) -> None:
        self.progress.marks_maps, self.save_is_unreadable = True, False
        self.show_title()

    def _go_on_with_the_demo(self) -> None:
        if not (button := demo.next_press(self.room)):
            self.show_title()
            return
        self.room.press(button, self.outcome)
        self.outcome.counts = ()  # They are not the player's moves.
        self._follow_with_music()

    def _type_code(self) -> None:
        self.code_is_typed, self.digit = True, 0
        self._show(View.CODE_ENTRY)

    def _back_to_the_menu(self) -> None:
        self.outcome.effect = "choose"
        self._show(View.TITLE)

    def _open_lessons(self) -> None:
        self.lesson = 0
        self._show(View.HOW_TO)

    def _press_in_a_lesson(self, button: Button) -> None:
        lesson = self.lesson + ACROSS.get(button, button is Button.A)
        if button in (Button.B, Button.START) or lesson == len(LESSONS):
            self.show_title()
        elif 0 <= lesson != self.lesson:
            self.lesson, self.outcome.effect = lesson, "move"

    def _open_tutorial(self) -> None:
        self.tutorial = Tutorial()
        self.room = self.tutorial.room
        self.difficulty, self.free_redeal = self.game.difficulty, self.game.free_redeal
        self.forget_code()
        self.play_theme(self.room.theme)
        self._show(View.TUTORIAL)

    def _press_in_the_tutorial(self, button: Button) -> None:
        if button is not Button.START:
            self.tutorial.press(button, self.outcome)
        if button is Button.START or self.game.over:  # Only changed rules can end it.
            self.show_title()
        elif self.tutorial.is_finished:
            self._open_journey()
        else:
            self.play_theme(self.room.theme)

    def ask_before_replacing(self) -> None:
        self._show(View.REPLACE)

    def begin_new_game(self) -> None:
        if self.dungeon:
            self.code = DUNGEONS[self.difficulty][self.dungeon - 1]
        elif not self.code_is_given:
            self.code_is_unknown = True
        self.deal()
        if self.code_is_unknown and self.music_is_on:
            self.outcome.tune = "dungeon or donsol"  # The first room may hold one.

    # The map and the journey.

    def _open_map(self) -> None:
        self.doors = Doors(dungeons_of(self.difficulty), self.progress)
        if self.dungeon:
            self.doors.place = self.dungeon - 1
        self.outcome.effect = "choose"
        self._show(View.MAP)

    def _open_journey(self, is_first_win: bool = False) -> None:
        self.doors = Doors(JOURNEY, self.progress)
        if is_first_win and self.doors.are_all_won:
            self._open_finale()
            return
        self.difficulty, self.free_redeal, self.dungeon, _ = self.progress.options
        self.play_theme("title")
        self._show(View.JOURNEY)

    def _open_finale(self) -> None:
        self.play_theme("dawn")
        self._show(View.FINALE)

    def _press_at_the_doors(self, button: Button) -> None:
        doors, is_journey = self.doors, self.view is View.JOURNEY
        enters = button in (Button.A, Button.START)
        if button is Button.START and is_journey and doors.are_all_won:
            self._open_finale()
        elif enters and is_journey and is_under_way(self.progress, doors.selected):
            self.outcome.effect = "choose"
            self._continue()
        elif enters:
            self.forget_code()
            self.difficulty = doors.selected.difficulty
            self.request_new_game(doors.selected.number)
        elif button is Button.B:
            self.show_title()
        elif button is Button.SELECT and is_journey:
            self._open_map()
        elif button is Button.SELECT:
            self._turn_difficulty(1)
            self.doors = Doors(dungeons_of(self.difficulty), self.progress)
            self.doors.place, self.outcome.effect = doors.place, "move"
        elif button in ACROSS or button in DOWN:
            self.outcome.effect = "move"
            doors.step(button)

    # The game.

    def _press_in_the_room(self, button: Button) -> None:
        was_looking, before = self.view is View.UNSEEN, self.game
        self._show(View.ROOM)
        self.room.press(button, self.outcome)
        if self.game is not before:
            self.progress.note_move(self.game)
            self._follow_with_music()
        elif button is Button.START or (button is Button.SELECT and not was_looking):
            self._show(View.PAUSE if button is Button.START else View.UNSEEN)
            self.outcome.effect, self.outcome.pause = "choose", MOVE_PAUSE

    def _follow_with_music(self) -> None:
        if self.game.over:
            self.play_jingle("victory" if self.game.won else "death")
        else:
            self.play_theme(self.room.theme)

    def _press_after_the_end(self, button: Button) -> None:
        if button in (Button.START, Button.SELECT):
            self._show(View.ENDING)
        elif button in (Button.A, Button.B):
            self.outcome.counts = "moves", "refused"

    def _pause_menu(self) -> list[Line]:
        number = say("pause.page", number=self.rules_page + 1, total=RULES_PAGES)
        return [
            Line(20, say("pause.resume"), self._resume),
            Line(22, number, turn=self._turn_rules),
            self.music_switch(24),
            Line(26, say("pause.quit"), self._quit),
            Line(4, wording.setup(self.game, self.dungeon)),
            *page("pause.rules", self.rules_page, 7),
        ]

    def _turn_rules(self, step: int) -> None:
        self.rules_page = (self.rules_page + step) % RULES_PAGES

    def _resume(self) -> None:
        self.room.redraw()
        self.play_theme(self.room.theme)
        self._show(View.ROOM)

    def _quit(self) -> None:
        self.progress.status = Status.SET_ASIDE
        self.show_title()

    def _continue(self) -> None:
        assert self.progress.saved
        game, self.dungeon, _ = self.progress.saved
        self.difficulty, self.free_redeal, self.code = game.difficulty, game.free_redeal, game.code
        self.room, self.progress.status = Room(game), Status.UNDER_WAY
        self._resume()

    def _ending_menu(self) -> list[Line]:
        where = "journey" if self.is_on_the_journey else "next" if self.dungeon else "new"
        items = [(where, self._go_on), ("again", self.deal), ("title", self.show_title)]
        # A numbered dungeon can always be won, so after a death there the first item is to retry.
        if self.game.lost and self.dungeon:
            items[:2] = ("retry", self.deal), items[0]
        return [Line(23 + 2 * n, say(f"ending.{key}"), act) for n, (key, act) in enumerate(items)]

    def _go_on(self) -> None:
        self.forget_code()
        if self.is_on_the_journey:
            self._open_journey(self.game.won and self.progress.score_to_beat < CARD_COUNT)
        else:
            self.request_new_game(self.dungeon and self.dungeon % DUNGEON_COUNT + 1)


def _texts(table: str, **rows: int) -> list[Line]:
    """Return lines of a table of text.toml. Each keyword is a key, with its row."""
    return [Line(row, say(f"{table}.{key}")) for key, row in rows.items()]
