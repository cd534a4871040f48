"""Chooses the games that `verify` plays: `plan(seed)` gives a set-up and a list of words.

Random play dies within a few rooms, so these games follow the solver: half of them to victory, and
half to a random point, from which they play at random. Refused moves are mixed into both. Each
ends with a *tour*: some more words that visit menus, reset the console and so on.
"""

import random
from collections.abc import Callable
from functools import partial

from donsol_sim import Plan

from ...common.model.core_model import BUTTON_WORDS, OTHER_PAD
from .beam_search import beam_search
from .dungeon_map import DUNGEON_COUNT
from .rules import RUN, Difficulty, Game, new_game
from .script import MOVE_WORDS, script_for, winning_line
from .search import play_out

ROOM_LIMIT = 200
RUN_CHANCE = 0.3
REFUSED_RUN_CHANCE = 0.4
EMPTY_PICK_CHANCE = 0.1
SECOND_GAME_MOVES = 2
DEALS_SOLVED, DEALS_SEARCHED = 200, 10  # How many each search tries on one difficulty.
MASHED_BUTTONS = 24
# The seed picks one. A word with "=" joins the set-up, N is a random dungeon, and "mash" is random
# buttons. The first four play the dungeons at the edges of the cartridge's table of codes.
TOURS = (
    "dungeon:65 1 reset continue 2 reset start decline dungeon:0 map",
    "save=old dungeon:1 rules 2 power title power continue rush again",
    "save=full dungeon:100 rush next title power map gate:20 gold onward journey tutorial",
    "save=torn dungeon:64 rush wait next 1 options continue power rush again map",
    "save=full door:N win again rush power map erase power map",
    "save=newer dungeon:N credits demo:2 start",
    "save=damaged unreadable=keep dungeon:N new:A5 options erase reset",
    "save=headless dungeon:N dungeon:0 rush demo:1 start",
    "save=noise howto demo:99 tutorial",
    "save=impossible unreadable=keep options wait power mash",
    "rules wait rules wait reset mash",
    "door:1 win next gold title power door:1 rush map gate:1 gold again win onward journey",
    "save=tailless unreadable=keep rush next door:N rush map reset map journey mash",
    "save=tailless credits gate:7 1 gate:7 rush onward mash",
    "save=foreign options mash",
    "save=raw mash",
)


def plan(seed: int) -> Plan:
    """Plan a game. Any 16 seeds in a row cover each difficulty and redeal, won and not won."""
    rng = random.Random(seed)
    difficulty, free_redeal = Difficulty(seed % 4), bool(seed // 4 % 2)
    aims_to_win = (seed + seed // 4 + seed // 8) % 2 == 0
    start, line = _deal(rng, difficulty, free_redeal, aims_to_win)

    game, moves, planned = start, [], iter(line)
    while not game.over:
        moves += _refused_moves(game, rng)
        move = next(planned, None)
        moves.append(_random_move(game, rng) if move is None else move)
        game = game.play(moves[-1])
    script = script_for(start, [*moves, rng.randrange(RUN + 1)])
    words = list(script.moves)
    words.insert(rng.randrange(len(moves)), rng.choice(["look", "look", "look", "pause"]))
    words.insert(rng.randrange(len(moves)), OTHER_PAD)

    # A second game shows that nothing is left over from the first. Its code is quick to type.
    words.append(rng.choice(["again", f"new:{rng.choice('012EF')}0000000"]))
    words += rng.choices(MOVE_WORDS, k=SECOND_GAME_MOVES)
    tour = TOURS[seed % len(TOURS)].split()
    words += _tour(" ".join(word for word in tour if "=" not in word), rng)
    return Plan(tuple(words), " ".join([script.setup, *(word for word in tour if "=" in word)]))


def _deal(
    rng: random.Random, difficulty: Difficulty, free_redeal: bool, aims_to_win: bool
) -> tuple[Game, list[int]]:
    """Return a game and its first moves, which win it if that is the aim and a search can.

    Changed rules may be beyond the solver, or leave this difficulty with hardly a deal to win.
    """
    solving = partial(winning_line, room_limit=ROOM_LIMIT)
    attempts: list[tuple[Difficulty, Callable[[Game], list[int]]]] = [
        *[(difficulty, solving)] * DEALS_SOLVED,
        *[(Difficulty.EASY, solving)] * DEALS_SOLVED,
        *[(difficulty, beam_search)] * DEALS_SEARCHED,
        *[(Difficulty.EASY, beam_search)] * DEALS_SEARCHED,
    ]
    for level, search in attempts:
        start = new_game(rng.getrandbits(32), level, free_redeal)
        redeals = [RUN] * rng.randrange(3) if free_redeal else []
        line = redeals + search(play_out(start, redeals))
        if not aims_to_win:
            return start, line[: rng.randint(len(redeals), max(len(redeals), len(line) - 1))]
        if len(line) > len(redeals):
            break
    return start, line


def _tour(pattern: str, rng: random.Random) -> list[str]:
    tour = pattern.replace("N", str(rng.randint(1, DUNGEON_COUNT)))
    mashing = " ".join(rng.choices([*BUTTON_WORDS], k=MASHED_BUTTONS)).replace("select", "browse")
    # The second game may be over already, and these two words need one that is under way.
    fresh = ["new:1"] * tour.startswith(("rules", "rush"))
    return fresh + tour.replace("mash", mashing).split()


def _refused_moves(game: Game, rng: random.Random) -> list[int]:
    moves = []
    if rng.random() < EMPTY_PICK_CHANCE:
        moves += [slot for slot in range(RUN) if game.refusal(slot)][:1]
    if rng.random() < REFUSED_RUN_CHANCE and game.refusal(RUN):
        moves.append(RUN)
    return moves


def _random_move(game: Game, rng: random.Random) -> int:
    legal = game.legal_moves()
    if RUN in legal and rng.random() < RUN_CHANCE:
        return RUN
    return rng.choice([move for move in legal if move != RUN])
