"""Converts `Progress` to the bytes of a save, as docs/saves.md lays them out.

`assert_holds` compares the ROM's battery RAM with them. `make_up_save` invents the save that a game
of `verify` starts from.
"""

from collections.abc import Iterator
from random import Random
from struct import Struct

from ...common.model.saves import (
    Field,
    SaveKind,
    StartingSave,
    assert_fields,
    build_save,
    pack_fields,
    read_part,
)
from .cards import CARD_COUNT
from .dungeon_map import DUNGEON_COUNT, DUNGEONS
from .medals import JOURNEY, Medal
from .progress import HIGHEST_COUNT, HIGHEST_SCORE, Options, Progress, Records, SavedGame, Status
from .rules import Difficulty, new_game

VERSION = 1
MAIN_PART, FIRST_MAP_PART = 0, 1
MAIN_SIZE, MAP_SIZE = 119, 100
GAME_AT, CODE_AT, RECORDS_AT = 5, 13 + CARD_COUNT, 83
COUNTS = Struct("<4H")  # One for each difficulty.

ABOUT_TO_CARRY = 255, 511, 9983  # Counts whose low byte is $FF.
MOST_MOVES = 12  # The most moves in an invented game that is under way.


def assert_holds(battery: bytes, progress: Progress) -> None:
    """Assert that battery RAM holds this progress. A part never written counts as zeros."""
    main = read_part(battery, MAIN_PART, VERSION) or bytes(MAIN_SIZE)
    assert_fields(main, _main_fields(progress))
    for level, records in progress.records.items():
        results = read_part(battery, FIRST_MAP_PART + level, VERSION) or bytes(MAP_SIZE)
        found = {n: mark - 1 for n, mark in enumerate(results, 1) if mark} if any(results) else {}
        if found != records.dungeon_scores:
            raise AssertionError(
                f"the saved map of {level.name.title()} has the scores {found},"
                f" and should have {records.dungeon_scores}"
            )


def parts_of(progress: Progress) -> list[bytes]:
    """Return the data of the main part, and then of each map."""
    maps = [
        bytes(records.dungeon_scores.get(n, -1) + 1 for n in range(1, MAP_SIZE + 1))
        for records in progress.records.values()
    ]
    return [pack_fields(MAIN_SIZE, _main_fields(progress)), *maps]


def _main_fields(progress: Progress) -> Iterator[Field]:
    *options, music_is_on = progress.options
    yield "the options", 0, bytes([*options, not music_is_on])
    yield "the game's status", 4, bytes([progress.status])
    if progress.saved:
        yield from _game_fields(progress.saved)
    yield from record_fields([*progress.records.values()])


def _game_fields(saved: SavedGame) -> Iterator[Field]:
    game = saved.game
    yield "the game's set-up", GAME_AT, bytes([game.difficulty, game.free_redeal, saved.dungeon])
    yield "the cards", GAME_AT + 3, bytes([len(game.deck), *game.room, *game.deck])
    yield "the deal code", CODE_AT, game.code.to_bytes(4, "little")
    yield "the random generator", CODE_AT + 4, bytes(game.rng_state)
    yield "the hero", CODE_AT + 9, bytes([*game.hero, game.ran_last, game.xp, saved.win_bonus])


def record_fields(records: list[Records]) -> Iterator[Field]:
    yield "the wins", RECORDS_AT, COUNTS.pack(*[r.wins for r in records])
    yield "the losses", RECORDS_AT + 8, COUNTS.pack(*[r.losses for r in records])
    yield "the streaks", RECORDS_AT + 16, COUNTS.pack(*[r.streak for r in records])
    yield "the longest streaks", RECORDS_AT + 24, COUNTS.pack(*[r.longest_streak for r in records])
    yield "the best scores", RECORDS_AT + 32, bytes([r.best_score for r in records])


def make_up_save(kind: SaveKind, rng: Random) -> tuple[StartingSave, Progress]:
    """Return a random save of that kind, and as much of its progress as the ROM can read."""
    progress, decoy = _progress(kind, rng), _progress(SaveKind.OLD, rng)
    save = build_save(kind, parts_of(progress), parts_of(decoy), VERSION, rng)
    maps = {level: records.dungeon_scores for level, records in progress.records.items()}
    if MAIN_PART in save.lost:
        progress = Progress()
    for level, records in progress.records.items():
        records.dungeon_scores = {} if FIRST_MAP_PART + level in save.lost else maps[level]
    if progress.saved and progress.status is Status.OVER:
        progress.mark_map(progress.saved)  # The power failed before the cartridge could.
    return save, progress


def _progress(kind: SaveKind, rng: Random) -> Progress:
    progress = Progress()
    progress.options = Options(
        rng.choice([*Difficulty]),
        free_redeal=rng.random() < 0.5,
        dungeon=rng.randint(0, DUNGEON_COUNT),
        music_is_on=kind is not SaveKind.OLD,
    )
    _play_a_game(progress, rng, to_the_end=kind is SaveKind.TORN)
    if kind is SaveKind.FULL:
        progress.status = Status.SET_ASIDE
    progress.records = {level: _records(kind is SaveKind.FULL, rng) for level in Difficulty}
    if kind is SaveKind.FULL:
        _win_all_but_the_last_gate(progress, rng)
    return progress


def _win_all_but_the_last_gate(progress: Progress, rng: Random) -> None:
    """Give the journey's dungeons scores at a medal's limit or just under it, or all gold."""
    is_all_gold = rng.random() < 0.5
    for dungeon in JOURNEY:
        silver, gold = dungeon.goal(Medal.BRONZE), dungeon.goal(Medal.SILVER)
        score = gold if is_all_gold else rng.choice([0, silver - 1, silver, gold - 1, gold])
        score = CARD_COUNT - 1 if dungeon == JOURNEY[-1] else max(CARD_COUNT, score)
        progress.records[dungeon.difficulty].dungeon_scores[dungeon.number] = score


def _play_a_game(progress: Progress, rng: Random, to_the_end: bool) -> None:
    level, dungeon = rng.choice([*Difficulty]), rng.randint(1, DUNGEON_COUNT)
    game, moves = new_game(DUNGEONS[level][dungeon - 1], level), 0
    progress.saved, progress.status = SavedGame(game, dungeon), Status.UNDER_WAY
    while not game.over and (to_the_end or moves < MOST_MOVES):
        after, moves = game.play(rng.choice(game.legal_moves())), moves + 1
        if to_the_end or not after.over:
            progress.note_move(game := after)


def _records(is_full: bool, rng: Random) -> Records:
    if is_full:
        scores = {n: rng.randint(0, HIGHEST_SCORE) for n in range(1, DUNGEON_COUNT + 1)}
        wins, losses = rng.sample([HIGHEST_COUNT - 1, HIGHEST_COUNT], 2)
        return Records(wins, losses, 255, rng.choice([255, 256]), HIGHEST_SCORE, scores)
    scores = {n: rng.randint(0, 150) for n in rng.sample(range(1, DUNGEON_COUNT + 1), 20)}
    wins, losses, streak = rng.choice(ABOUT_TO_CARRY), rng.choice(ABOUT_TO_CARRY), rng.randrange(9)
    return Records(wins, losses, streak, rng.randint(streak, wins), max(scores.values()), scores)
