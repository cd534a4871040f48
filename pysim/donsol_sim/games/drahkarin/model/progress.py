"""`Progress`: the options, game, records and ladder that the cartridge saves, and their bytes.

docs/saves.md has the layout. `make_up_save` invents the save that a game of `verify` starts from.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum
from random import Random
from typing import NamedTuple

from ...common.model.saves import (
    Field,
    SaveKind,
    StartingSave,
    assert_fields,
    build_save,
    pack_fields,
    read_part,
)
from . import memory
from .ladder import RUNGS, TOP, Ladder
from .rules import COUNTS, DEATH, Action, Game, Player, new_game

PART, LADDER_PART, VERSION, SIZE = 0, 1, 1, 129
DREW_DEATH, NO_EVENT = 4, 5  # In the log. The other events are the actions.
LOG_SIZE, MOST_GAMES = 3, 9999
LEVELS = Player.LEVEL_1, Player.LEVEL_2, Player.LEVEL_3

ABOUT_TO_CARRY = 255, 511, 9983  # Counts whose low byte is $FF.
ROUNDS = 4  # Played in an invented game. Death lies too deep to be drawn in them.


class Status(IntEnum):
    NO_GAME, UNDER_WAY, SET_ASIDE, OVER = range(4)


class Setup(NamedTuple):
    seats: int = 2
    players: tuple[Player, ...] = (Player.PERSON, *[Player.LEVEL_1] * 3)  # Unused seats too.
    decks: int = 2

    def __bytes__(self) -> bytes:
        return bytes([self.seats, *self.players, self.decks])


def setup_of_rung(rung: int) -> Setup:
    players = RUNGS[rung].players
    return Setup(len(players), players + Setup().players[len(players) :], decks=len(players))


class Logged(NamedTuple):
    """A move in the table's log of the last three."""

    seat: int
    action: Action
    card: int
    detail: int  # For a play, the seat that lost the other copy. For an ice, its points.


def logged(before: Game, after: Game) -> Logged:
    assert after.last
    seat, action, card, points = after.last
    if action is not Action.PLAY:
        return Logged(seat, action, card, points)
    poorer = [n for n, slot in enumerate(after.slots) if n != seat and slot != before.slots[n]]
    return Logged(seat, action, card, poorer[0] if poorer else seat)


def log_bytes(log: tuple[Logged, ...]) -> bytes:
    """Lay the moves out as five lists: seats, events, cards, and the details' two bytes."""
    rows = [
        (seat, DREW_DEATH if card == DEATH else action, card, detail & 0xFF, detail >> 8)
        for seat, action, card, detail in log
    ]
    rows += [(0, NO_EVENT, 0, 0, 0)] * (LOG_SIZE - len(rows))
    return b"".join(map(bytes, zip(*rows, strict=True)))


@dataclass
class Records:
    played: dict[Player, int] = field(default_factory=lambda: dict.fromkeys(LEVELS, 0))
    won: dict[Player, int] = field(default_factory=lambda: dict.fromkeys(LEVELS, 0))
    best_score: int = 0
    best_ice: int = 0

    def add_move(self, game: Game) -> None:
        """Update the records after a move. A game counts against its highest computer level."""
        people = [seat for seat, player in enumerate(game.players) if not player]
        if game.last and game.last.action is Action.ICE and game.last.seat in people:
            self.best_ice = max(self.best_ice, game.last.points)
        if game.over and people:
            self.best_score = max(self.best_score, *(game.scores[seat] for seat in people))
            if level := max(game.players):
                won = any(game.rank(seat) == 1 for seat in people)
                self.played[level] = min(self.played[level] + 1, MOST_GAMES)
                self.won[level] = min(self.won[level] + won, MOST_GAMES)


class SavedGame(NamedTuple):
    setup: Setup
    game: Game
    log: tuple[Logged, ...]  # Newest first.


@dataclass
class Progress:
    setup: Setup = field(default_factory=Setup)
    music_is_on: bool = True
    status: Status = Status.NO_GAME
    saved: SavedGame | None = None
    records: Records = field(default_factory=Records)
    ladder: Ladder = field(default_factory=Ladder)

    @property
    def is_under_way(self) -> bool:
        return self.status in (Status.UNDER_WAY, Status.SET_ASIDE)

    def note_move(self, saved: SavedGame) -> None:
        self.saved, self.status = saved, Status.OVER if saved.game.over else Status.UNDER_WAY
        self.records.add_move(saved.game)
        if saved.game.over:
            self.ladder = self.ladder.after(saved.game)

    def note_deal(self, rung: int, code: int) -> None:
        self.ladder = self.ladder._replace(rung=rung, code=code)

    def assert_saved_in(self, battery: bytes) -> None:
        if (part := read_part(battery, PART, VERSION)) is None:
            assert self == Progress(), "the battery RAM holds no save"
        else:
            assert_fields(part, self._fields())
        ladder = read_part(battery, LADDER_PART, VERSION) or bytes(Ladder())
        size = None if self.ladder.rung else 2  # With no rung, the code may be any.
        assert_fields(ladder, [("the ladder", 0, bytes(self.ladder)[:size])])

    def __bytes__(self) -> bytes:
        return pack_fields(SIZE, [("the game's set-up", 8, bytes(Setup())), *self._fields()])

    def _fields(self) -> list[Field]:
        records = self.records
        counts = *records.played.values(), *records.won.values()
        words = *counts, records.best_score, records.best_ice
        fields = [
            ("the set-up", 0, bytes(self.setup) + bytes([not self.music_is_on])),
            ("the game's status", 7, bytes([self.status])),
            ("the records", 113, b"".join(word.to_bytes(2, "little") for word in words)),
        ]
        if self.saved:
            ram, setup = memory.fields(self.saved.game), bytes(self.saved.setup)
            fields += [
                ("the game's set-up", 8, setup),
                ("the turn", 14, ram["turn"] + ram["skips"] + ram["pile_count"]),
                ("the last moves", 17, log_bytes(self.saved.log)),
                ("the slots and scores", 32, ram["held"] + ram["scores_low"] + ram["scores_high"]),
                ("the code and its generator", 104, ram["deal_code"] + ram["random_state"]),
            ]
        return fields


def make_up_save(kind: SaveKind, rng: Random) -> tuple[StartingSave, Progress]:
    """Return a random save of that kind, and as much of its progress as the ROM can read."""
    progress, decoy = _progress(kind, rng), _progress(SaveKind.OLD, rng)
    parts = [[bytes(each), bytes(each.ladder)] for each in (progress, decoy)]
    if kind is SaveKind.OLD and rng.random() < 0.5:  # As from before there was a ladder.
        parts, progress.ladder = [each[:1] for each in parts], Ladder()
    save = build_save(kind, parts[0], parts[1], VERSION, rng)
    ladder = Ladder() if LADDER_PART in save.lost else progress.ladder
    return save, replace(Progress() if PART in save.lost else progress, ladder=ladder)


def _progress(kind: SaveKind, rng: Random) -> Progress:
    is_full = kind is SaveKind.FULL
    status = Status.SET_ASIDE if is_full else Status.UNDER_WAY
    music_is_on = kind is not SaveKind.OLD
    won = TOP - 1 if is_full else rng.randint(0, TOP)
    rung = rng.choice([0, min(won + 1, TOP)])
    saved = _game(setup_of_rung(rung) if rung else _setup(rng), rng)
    ladder = Ladder(won, rung, saved.game.code)
    if not rung:  # As if the power had failed between the two writes that begin a rung.
        ladder = Ladder(won, 1, saved.game.code ^ 1 << rng.randrange(32))
    return Progress(_setup(rng), music_is_on, status, saved, _records(is_full, rng), ladder)


def _setup(rng: Random) -> Setup:
    players = Player.PERSON, *rng.choices([*Player], k=memory.MOST_SEATS - 1)
    return Setup(rng.choice(COUNTS), players, rng.choice(COUNTS))


def _game(setup: Setup, rng: Random) -> SavedGame:
    """Play whole rounds, so that it is a person's turn and nothing moves by itself."""
    game = new_game(rng.getrandbits(32), setup.players[: setup.seats], setup.decks)
    log: tuple[Logged, ...] = ()
    for _ in range(ROUNDS * setup.seats):
        before, game = game, game.play(rng.choice(game.legal_moves()))
        log = (logged(before, game), *log)[:LOG_SIZE]
    return SavedGame(setup, game, log)


def _records(is_full: bool, rng: Random) -> Records:
    """Invent records. A full save's best scores have a low byte of 0, to test the high one."""
    if is_full:
        played, won = dict.fromkeys(LEVELS, MOST_GAMES), dict.fromkeys(LEVELS, MOST_GAMES - 1)
        return Records(played, won, best_score=0x400, best_ice=0x100)
    played = {level: rng.choice(ABOUT_TO_CARRY) for level in LEVELS}
    return Records(played, dict.fromkeys(LEVELS, 255), rng.randrange(99), rng.randrange(20))
