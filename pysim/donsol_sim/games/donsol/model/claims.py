"""The cases on which `donsol prove` compares the ROM's routines with the model."""

from collections.abc import Iterator
from itertools import cycle, product
from random import Random

from donsol_sim import Case, Claim, Console

from ...common.model.shuffle import RngState
from . import cards
from .cards import CARD_COUNT, EMPTY, MONSTERS
from .dungeon_map import dungeons_of
from .medals import Dungeon, Medal
from .progress import FULL_WIN_BONUS, HIGHEST_COUNT, HIGHEST_SCORE, Records, SavedGame
from .room import Effect, forecast
from .rules import (
    MAX_HP,
    ROOM_SIZE,
    RUN,
    Difficulty,
    Game,
    Hero,
    Refusal,
    new_game,
)
from .save_check import record_fields

STATE = (
    *("hp", "shield", "shield_wear", "potion_sick", "ran_last", "xp", "room", "deck_count"),
    *("difficulty", "free_redeal", "deal_code", "random_state", "deck"),
)
SCRATCH = ("random_scratch",)
EVENTS: dict[Effect | Refusal, str] = {
    Effect.HEALS: "HEALED",
    Effect.WASTED: "WASTED",
    Effect.EQUIPS: "EQUIPPED",
    Effect.HITS: "HIT",
    Effect.BLOCKED: "BLOCKED",
    Effect.BREAKS: "BROKE",
    Effect.FATAL: "DIED",
    Refusal.EMPTY_SLOT: "REFUSED_EMPTY",
    Refusal.RAN_LAST: "REFUSED_RAN_LAST",
    Refusal.MONSTERS: "REFUSED_MONSTER",
    Refusal.EXPERT: "REFUSED_EXPERT",
}
SETTINGS, DEALS = 1009, 200
XP_CLASSES = (0, 1, 2, CARD_COUNT - 1)

RECORD_LABELS = "wins", "losses", "streaks", "best_streaks", "best_scores"


def rule_claims(nes: Console) -> list[Claim]:
    event = {name: nes.address(f"Event::{name}") for name in (*EVENTS.values(), "RAN", "WON")}
    rng = Random(0)
    heroes = _heroes()
    rng.shuffle(heroes)  # So that a fault shows early.
    settings = [_setting(rng) for _ in range(SETTINGS)]
    runs = _run_situations(rng, settings)

    def picks() -> Iterator[Case]:
        pairs = product(heroes, [*range(CARD_COUNT), EMPTY])
        for (hero, card), (game, slot) in zip(pairs, cycle(settings)):
            game = game._replace(hero=hero, room=(*game.room[:slot], card, *game.room[slot + 1 :]))
            after = game.play(slot)
            outcome = Refusal.EMPTY_SLOT if card == EMPTY else forecast(hero, card).effect
            yield _case(game, after, event["WON" if after.won else EVENTS[outcome]], slot)

    def running(moves: bool) -> Iterator[Case]:
        for game in runs:
            refusal = game.refusal(RUN)
            after = game.play(RUN) if moves else game
            yield _case(game, after, event[EVENTS[refusal] if refusal else "RAN"])

    def deals() -> Iterator[Case]:
        for game, _ in settings[:DEALS]:
            yield _case(game, new_game(game.code, game.difficulty, game.free_redeal), None)

    return [
        Claim("every pick", "rules_pick", picks(), STATE, size=len(heroes) * (CARD_COUNT + 1)),
        Claim("every run rule", "rules_may_run", running(moves=False), STATE, size=len(runs)),
        Claim("runs, with sample decks", "rules_run", running(True), STATE, SCRATCH, len(runs)),
        Claim("sample deals", "rules_start", deals(), STATE, SCRATCH, DEALS),
    ]


def _heroes() -> list[Hero]:
    """Return every living hero, including those that no game reaches."""
    wears = sorted({0, *map(cards.value, MONSTERS)})
    shields = [(0, 0), *product(range(2, 12), wears)]
    everyone = product(range(1, MAX_HP + 1), shields, (False, True))
    return [Hero(hp, *shield, sick) for hp, shield, sick in everyone]


def _setting(rng: Random) -> tuple[Game, int]:
    """Return a random game in which to try a pick, and the slot to pick."""
    deck = rng.sample(range(CARD_COUNT), rng.choice([0, 0, 1, 2, 3, 4, rng.randrange(51)]))
    slot, fullness = rng.randrange(ROOM_SIZE), rng.random()
    room = tuple(
        rng.randrange(CARD_COUNT) if n == slot or rng.random() < fullness else EMPTY
        for n in range(ROOM_SIZE)
    )
    hero = Hero(rng.randint(1, MAX_HP), rng.randint(2, 11), rng.randint(2, 11), True)
    options = rng.choice([*Difficulty]), rng.random() < 0.5, rng.getrandbits(32)
    xp = CARD_COUNT - len(deck) - ROOM_SIZE + room.count(EMPTY)
    rng_state = RngState(*rng.randbytes(5))
    return Game(*options, rng_state, tuple(deck), room, hero, rng.random() < 0.5, xp), slot


def _run_situations(rng: Random, settings: list[tuple[Game, int]]) -> list[Game]:
    """Return games with each arrangement of the kinds of card, and each card alone in a room."""
    kinds = (range(13), range(13, 26), range(26, CARD_COUNT), [EMPTY])
    rooms = [tuple(map(rng.choice, room)) for room in product(kinds, repeat=ROOM_SIZE)][:-1]
    rooms += [
        (*[EMPTY] * slot, card, *[EMPTY] * (ROOM_SIZE - 1 - slot))
        for card, slot in product(range(CARD_COUNT), range(ROOM_SIZE))
    ]
    everything = product(rooms, Difficulty, (False, True), (False, True), XP_CLASSES)
    return [
        game._replace(room=room, difficulty=level, free_redeal=free, ran_last=ran, xp=xp)
        for (room, level, free, ran, xp), (game, _) in zip(everything, cycle(settings))
    ]


def _case(before: Game, after: Game, result: int | None, slot: int | None = None) -> Case:
    spare = bytes(CARD_COUNT - len(before.deck))
    return Case(_bytes_of(before) + spare, _bytes_of(after), x=slot, result=result)


def _bytes_of(game: Game) -> bytes:
    numbers = (*game.hero, game.ran_last, game.xp, *game.room, len(game.deck))
    options = bytes([*numbers, game.difficulty, game.free_redeal]) + game.code.to_bytes(4, "little")
    return options + bytes(game.rng_state + game.deck)


def grades_claim() -> Claim:
    def case(dungeon: Dungeon) -> Case:
        goals = zip(("silver_score", "gold_score", "top_score"), Medal, strict=True)
        after = {label: bytes([dungeon.goal(held)]) for label, held in goals}
        after["dungeon_grade"] = bytes([dungeon.grade])
        return Case(dict.fromkeys(after, b"\xff"), after, a=dungeon.difficulty, y=dungeon.number)

    cases = [case(dungeon) for level in Difficulty for dungeon in dungeons_of(level)]
    return Claim("every door's grade", "medals_look_up", cases, scratch=["medals_table"])


def records_claim() -> Claim:
    size = 2 * (HIGHEST_COUNT + 1)
    return Claim("every count in the records", "records_add_game", _record_cases(), size=size)


def _record_cases() -> Iterator[Case]:
    rng, dealt = Random(0), new_game(0)
    for count, won in product(range(HIGHEST_COUNT + 1), (False, True)):
        hp, xp = (rng.randint(1, MAX_HP), CARD_COUNT) if won else (0, rng.randrange(CARD_COUNT))
        ended = SavedGame(dealt._replace(hero=Hero(hp), xp=xp), 0, rng.randint(0, FULL_WIN_BONUS))
        longest = min(HIGHEST_COUNT, count + rng.choice([0, 0, 1, 255, 256]))
        records = Records(count, count, count, longest, rng.randint(0, HIGHEST_SCORE))
        level, table = rng.choice([*Difficulty]), [Records(1, 2, 3, 4, 5) for _ in Difficulty]
        table[level] = records
        before = _by_label(table) | {"saved_difficulty": bytes([level]), "saved_hp": bytes([hp])}
        before |= {"saved_xp": bytes([xp]), "win_bonus": bytes([ended.win_bonus])}
        shown = {"score": bytes([ended.score]), "best_before": bytes([records.best_score])}
        records.count(won)
        records.best_score = max(records.best_score, ended.score)
        yield Case(before, _by_label(table) | shown)


def _by_label(table: list[Records]) -> dict[str, bytes]:
    return {
        label: data for label, (*_, data) in zip(RECORD_LABELS, record_fields(table), strict=True)
    }
