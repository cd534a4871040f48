"""Searches for a winning line, with the order of the deck and of every reshuffle known.

The deck does not depend on the order in which a room is picked, only on which cards are picked
before a run. So a node of the search is a newly dealt room together with all the heroes that can
arrive in it, less those that another one beats in every respect.
"""

import heapq
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from donsol_sim.games.donsol import cards
from donsol_sim.games.donsol.cards import CARD_COUNT, EMPTY, Kind
from donsol_sim.games.donsol.rules import ROOM_SIZE, RUN, Difficulty, Game, Hero, deal, face

ROOM_LIMIT = 50_000

# Guesses, in HP, that only decide what is tried first.
_WORTH_BY_KIND = {Kind.POTION: 0.9, Kind.SHIELD: 1.5, Kind.MONSTER: -1.0}
_CARD_WORTH = [_WORTH_BY_KIND[cards.kind(card)] * cards.value(card) for card in range(CARD_COUNT)]
_RUN_COST = 0.5
_UNWORN = 22  # Stands for a new shield's wear: it stops any monster.

Line = tuple[Any, int] | None  # The line before the last move, and that move.
Heroes = dict[Hero, Line]


class Solution(NamedTuple):
    winnable: bool | None  # None: the search reached its limit.
    moves: list[int]  # Empty unless winnable.
    rooms_searched: int


class _Node(NamedTuple):
    rank: float
    serial: int
    outlook: float  # What the line has gained on the cards that it used up.
    game: Game  # Its hero is not used.
    heroes: Heroes
    runs: bool  # Whether a run from `game` comes first. Shuffling waits until it is needed.


def solve(start: Game, room_limit: int = ROOM_LIMIT) -> Solution:
    """Takes the most promising node at each depth in turn, so that no dead end holds it up."""
    if start.over:
        return Solution(start.won, [], 0)
    serials = count()
    depths: list[list[_Node]] = [[] for _ in range(CARD_COUNT // ROOM_SIZE + 1)]

    def add(outlook: float, game: Game, heroes: Heroes, runs: bool) -> None:
        rank = -outlook - max(map(_worth, heroes))
        node = _Node(rank, next(serials), outlook, game, heroes, runs)
        heapq.heappush(depths[game.xp // ROOM_SIZE], node)

    add(0, start, {start.hero: None}, runs=False)
    searched = 0
    while any(depths):
        for nodes in filter(None, depths):
            if searched >= room_limit:
                return Solution(None, [], searched)
            searched += 1
            _, _, outlook, game, heroes, runs = heapq.heappop(nodes)
            if runs:
                game = game.play(RUN)
                heroes = {hero: (line, RUN) for hero, line in heroes.items()}
            slots = [slot for slot, card in enumerate(game.room) if card != EMPTY]
            *partial, cleared = _pick_every_way(unbeaten(heroes), game.room, slots)
            if cleared and not game.deck:
                return Solution(True, _checked(start, cleared[max(cleared)]), searched)
            if cleared:
                deck, room = deal(game.deck)
                xp = game.xp + len(slots)
                onward = game._replace(deck=deck, room=room, ran_last=False, xp=xp)
                used = sum(_CARD_WORTH[game.room[slot]] for slot in slots)
                add(outlook - used, onward, cleared, runs=False)
            if game.difficulty is Difficulty.EXPERT and not game.run_is_free:
                continue
            for subset, survivors in enumerate(partial):
                picked = [slot for bit, slot in enumerate(slots) if subset >> bit & 1]
                room = tuple(EMPTY if n in picked else card for n, card in enumerate(game.room))
                leaving = game._replace(room=room, xp=game.xp + len(picked))
                if survivors and not leaving.refusal(RUN):
                    used = sum(_CARD_WORTH[game.room[slot]] for slot in picked)
                    add(outlook - used - _RUN_COST, leaving, survivors, runs=True)
    return Solution(False, [], searched)


def _pick_every_way(heroes: Heroes, room: tuple[int, ...], slots: list[int]) -> list[Heroes]:
    """For each subset of the slots, by bit mask, the heroes that survive picking it."""
    reached: list[Heroes] = [heroes] + [{} for _ in range((1 << len(slots)) - 1)]
    choices = [(1 << bit, slot, room[slot]) for bit, slot in enumerate(slots)]
    for subset, before in enumerate(reached):
        if before:
            for bit, slot, card in choices:
                if not subset & bit:
                    after = reached[subset | bit]
                    for hero, line in before.items():
                        hero = face(hero, card)
                        if hero.hp:
                            after[hero] = (line, slot)
    return reached


def unbeaten(heroes: Heroes) -> Heroes:
    """Drops each hero for which another has as much HP, shield and wear left, and is no sicker.

    The other can copy every later move and stays ahead, so no win is lost.
    """
    kept: Heroes = {}
    strengths: list[tuple[int, int, bool]] = []
    ranked = ((h.hp, h.shield, _wear_left(h), not h.potion_sick, h) for h in heroes)
    for _, shield, wear, well, hero in sorted(ranked, reverse=True):
        for other_shield, other_wear, other_well in strengths:
            if other_shield >= shield and other_wear >= wear and other_well >= well:
                break
        else:
            strengths.append((shield, wear, well))
            kept[hero] = heroes[hero]
    return kept


def _wear_left(hero: Hero) -> int:
    return (hero.wear or _UNWORN) if hero.shield else 0


def _worth(hero: Hero) -> float:
    return hero.hp + 1.5 * hero.shield * min(_wear_left(hero), 16) / 16


def _checked(start: Game, line: Line) -> list[int]:
    moves = []
    while line:
        line, move = line
        moves.append(move)
    moves.reverse()
    if not play_out(start, moves).won:
        raise AssertionError(f"the engine does not win with the solver's line {moves}")
    return moves


def play_out(game: Game, moves: Iterable[int]) -> Game:
    for move in moves:
        game = game.play(move)
    return game
