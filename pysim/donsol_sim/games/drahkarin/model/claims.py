"""The cases on which `donsol prove` compares the ROM's routines with the model.

They cover the rules, the computer players, the records and the ladder.
"""

from collections.abc import Iterator
from itertools import product
from random import Random

from donsol_sim import Case, Claim, Console

from ...common.model.shuffle import RngState
from . import computers, memory
from .ladder import TOP, Ladder
from .progress import DREW_DEATH, LEVELS, MOST_GAMES, Records
from .rules import (
    CARDS,
    COUNTS,
    DEATH,
    SLOT_SIZE,
    Action,
    Game,
    Move,
    Player,
    Refusal,
    Turn,
    new_game,
)

MOST_COPIES, PILE_SIZE = 16, 176
LABELS = (*(label for label in memory.fields(new_game(0)) if label != "pile"), "pile")
STATE = ("move_action", "move_card", *LABELS)
JUDGING = ("points", "others")
EVENTS = {
    Refusal.FULL: "REFUSED_FULL",
    Refusal.NOT_HELD: "REFUSED_NOT_HELD",
    Refusal.NO_COPY: "REFUSED_NO_COPY",
    Refusal.TOO_FEW: "REFUSED_TOO_FEW",
    Refusal.MUST_MOVE: "REFUSED_SKIP",
}

# Scores on both sides of each change of the high byte.
POINTS = [0, 1, 99, 255, 256, 257, 300, 511, 512, 600, 767, 768]
RECORD_SCRATCH = "value", "toughest", "has_person"


def rule_claims(nes: Console) -> list[Claim]:
    event = {name: nes.address(f"Event::{name}") for name in (*EVENTS.values(), "DREW_DEATH")}
    rng = Random(0)
    holdings = product(CARDS, COUNTS, range(SLOT_SIZE + 1), range(MOST_COPIES))
    boards = [
        (card, _board(rng, card, seats, own, others))
        for card, seats, own, others in holdings
        if own + others <= MOST_COPIES
    ]

    def moves() -> Iterator[Case]:
        for (card, game), action in product(boards, Action):
            move = Move(action, card)
            after, refusal = game.play(move), game.refusal(move)
            drawn = game.pile[-1] if action is Action.DRAW and not refusal else card
            name = EVENTS[refusal] if refusal else "DREW_DEATH" if after.over else None
            yield _case(game, move, after, Move(action, drawn), event[name] if name else action)

    def choices() -> Iterator[Case]:
        for (card, board), level in product(boards, LEVELS):
            game = _with_pile_about_half(rng, board)._replace(players=(level,) * len(board.players))
            yield _case(game, Move(Action.SKIP, card), game, computers.choose(game), None)

    moving = (*JUDGING, "lost", "random_scratch")
    best = "best_action", "best_card", "best_points"
    choosing = (*JUDGING, *best, "weights_row", "most_held", "worth")
    count = len(LEVELS) * len(boards)
    return [
        Claim("every move and holding", "rules_move", moves(), STATE, moving, 4 * len(boards)),
        Claim("sample computer choices", "computer_choose", choices(), STATE, choosing, count),
    ]


def _with_pile_about_half(rng: Random, game: Game) -> Game:
    """Give the game a random pile of about the size at which level 3 changes its strategy."""
    game = game._replace(decks=rng.choice(COUNTS))
    size = game.death_zone + rng.choice([-30, -1, 0, 1, 2, 30])
    return game._replace(pile=tuple(rng.choices([*CARDS, DEATH], k=size)))


def _board(rng: Random, card: int, seats: int, own: int, others: int) -> Game:
    """Return a random game in which the seat to move and its rivals hold so many of a card."""
    seat = rng.randrange(seats)
    slots: list[list[int]] = [[card] * own * (number == seat) for number in range(seats)]
    for _ in range(others):
        slots[(seat + rng.randrange(1, seats)) % seats].append(card)
    rest = [other for other in CARDS if other != card] * 16
    rng.shuffle(rest)
    for slot in slots:
        slot += [rest.pop() for _ in range(rng.randint(0, SLOT_SIZE - len(slot)))]
    return Game(
        tuple(rng.choices(LEVELS, k=seats)),
        *(4, 0, RngState(*rng.randbytes(5)), (DEATH, *rest[: rng.randrange(5)])),
        tuple(tuple(sorted(slot)) for slot in slots),
        tuple(rng.randrange(1000) for _ in slots),
        *(seat, rng.randint(0, seats)),
    )


def _case(before: Game, move: Move, after: Game, left: Move, result: int | None) -> Case:
    spare = bytes(PILE_SIZE - len(before.pile))
    return Case(_bytes_of(before, move) + spare, _bytes_of(after, left), result=result)


def _bytes_of(game: Game, move: Move) -> bytes:
    fields = memory.fields(game)
    fields["seat_kinds"] = fields["seat_kinds"].ljust(memory.MOST_SEATS, b"\0")
    return bytes(move) + b"".join(fields[label] for label in LABELS)


def records_claim() -> Claim:
    size = 2 * (MOST_GAMES + 1)
    return Claim(
        "every count in the records", "records_add_move", _record_cases(), (), RECORD_SCRATCH, size
    )


def _record_cases() -> Iterator[Case]:
    """Yield two cases for each count: a person's win, and either any ending or an ice."""
    rng, dealt = Random(0), new_game(0)
    for count in range(MOST_GAMES + 1):
        for ending in ("won", rng.choice(["any", "ice"])):
            seats = rng.choice(COUNTS)
            players, scores = rng.choices([*Player], k=seats), rng.choices(POINTS, k=seats)
            if ending == "won":
                person, computer = rng.sample(range(seats), 2)
                players[person], players[computer] = Player.PERSON, rng.choice(LEVELS)
                scores[person] = max(scores)
            seat, points = rng.randrange(seats), rng.choice(POINTS)
            is_ice = ending == "ice"
            last = (
                Turn(seat, Action.ICE, 1, points) if is_ice else Turn(seat, Action.DRAW, DEATH, 0)
            )
            game = dealt._replace(players=tuple(players), scores=tuple(scores), last=last)
            played, won = dict.fromkeys(LEVELS, count), dict.fromkeys(LEVELS, count)
            records = Records(played, won, *rng.choices(POINTS, k=2))

            ram = memory.fields(game)
            before = {key: ram[key] for key in ("seats", "seat_kinds", "scores_low", "scores_high")}
            before |= _by_label(records) | {
                "log_seats": bytes([seat]),
                "log_events": bytes([Action.ICE if is_ice else DREW_DEATH]),
                "log_details_low": bytes([points & 0xFF]),
                "log_details_high": bytes([points >> 8]),
            }
            records.add_move(game)
            yield Case(before, _by_label(records))


def _by_label(records: Records) -> dict[str, bytes]:
    words = {
        "games_played": [*records.played.values()],
        "games_won": [*records.won.values()],
        "best_score": [records.best_score],
        "best_ice": [records.best_ice],
    }
    return {key: b"".join(n.to_bytes(2, "little") for n in words[key]) for key in words}


def ladder_claim() -> Claim:
    """Try each rung from each height, with each rival behind, level or ahead in either byte."""
    dealt, leads = new_game(0), (-256, -1, 0, 1, 255)
    tables = [gaps for seats in COUNTS for gaps in product(leads, repeat=seats - 1)]

    def cases() -> Iterator[Case]:
        for won, rung, gaps in product(range(TOP + 1), range(1, TOP + 1), tables):
            own = 256 + (won + rung) % 2 * 255  # Its low byte is $00 or $FF.
            scores = own, *(own + gap for gap in gaps)
            game = dealt._replace(players=(Player.PERSON,) * len(scores), scores=scores)
            ram = memory.fields(game)
            before = {key: ram[key] for key in ("seats", "scores_low", "scores_high")}
            before |= {"rung": bytes([rung]), "rungs_won": bytes([won])}
            yield Case(before, {"rungs_won": Ladder(won, rung, game.code).after(game).won})

    size = (TOP + 1) * TOP * len(tables)
    return Claim("every end of a rung", "ladder_climb", cases(), (), (), size)
