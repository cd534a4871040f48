"""Chooses the games that `verify` plays: `plan(seed)` gives a set-up and a list of words.

Each game is played to its end, and followed by a *tour*: some more words that visit menus, reset
the console and so on. By its seed, a game may also be interrupted, or start from a save.
"""

from collections.abc import Callable
from random import Random

from donsol_sim import Plan

from ...common.model.core_model import OTHER_PAD
from . import computers
from .rules import DRAW, SKIP, Action, Game, Move, Player, new_game
from .script import GO, script_for, word_for

TRIES = 150
RANDOM_MOVE_CHANCE, PAUSE_CHANCE, THINKING_CHANCE = 0.25, 0.004, 0.02
# Beginning a second game shows that nothing is left over from the first.
TOURS = (
    *("ranking again title credits", "wait wait again select pause select", "ranking next"),
    *("ranking title howto random", "ranking again music title options wait random"),
    *("ranking wait title" + " wait" * 8, "ranking again music music", "ranking again"),
)
# Words that interrupt a game, to check that it is saved and resumed.
INTERRUPTIONS = (
    *("power", "reset continue", "title continue", "title power records continue", "music power"),
    *("reset start", "title decline continue"),
)
SAVING_TOURS = "ranking title records", "power records erase power", "reset options power records"
# The kind of save that a game starts from.
SAVES = (
    *("", "full", "old", "torn", "full", "newer", "old", "foreign"),
    *("damaged", "headless", "impossible", "noise", "foreign", "raw", "old", "tailless"),
)
# By the place in SAVES, in place of the other tours. A full save has only the last rung left.
LADDER_TOURS = {
    0: "ranking again title credits ladder look climb finish conquer next look climb pause power"
    " forfeit again down a title continue finish conquer title records",
    2: "ranking next title guide skip draw go play9 ice9 play5 go pause finish again title guide"
    " power",
    3: "ranking title random title guide finish next look climb reset decline continue forfeit"
    " next",
    4: "ranking title ladder climb finish conquer next a ladder look climb title records erase",
    9: "wait wait again select pause select title ladder b howto guide reset ladder climb title"
    " random power finish",
}
# The tours of games that keep an unreadable save. Their seeds are even, so none is interrupted.
UNSAVED_TOURS = {8: "ranking title records reset b records", 12: "ranking title erase power"}

# Rare endings that some seeds search for: a tie, and a person's score above 255.
RARE_ENDINGS: dict[int, Callable[[Game], bool]] = {
    0: lambda end: end.scores.count(max(end.scores)) > 1,
    6: lambda end: any(end.scores[n] > 255 for n, player in enumerate(end.players) if not player),
}


def plan(seed: int) -> Plan:
    """Plan a game. Any 9 seeds in a row cover each number of seats with each number of decks."""
    rng = Random(seed)
    seats, decks = 2 + seed % 3, 2 + seed // 3 % 3
    for _ in range(TRIES):
        # Computers never skip, so only people can make a whole round of it.
        players = tuple(rng.choices([Player.PERSON] if seed % 5 == 3 else [*Player], k=seats))
        start = new_game(rng.getrandbits(32), players, decks)
        end, words = _play_to_end(start, rng)
        if RARE_ENDINGS.get(seed % 18, bool)(end):
            break
    words.insert(rng.randrange(len(words)), OTHER_PAD)
    tour = TOURS[seed % len(TOURS)]
    if seed % 2:
        place = rng.randrange(len(words) - 1)
        words[place:place] = INTERRUPTIONS[seed // 2 % len(INTERRUPTIONS)].split()
    if seed % 3 == 1:
        tour = SAVING_TOURS[seed // 3 % len(SAVING_TOURS)]
    setup, place = script_for(start, ()).setup, seed % len(SAVES)
    if SAVES[place]:
        setup += f" save={SAVES[place]}"
    tour = LADDER_TOURS.get(place, tour)
    if place in UNSAVED_TOURS:
        setup, tour = f"{setup} unreadable=keep", UNSAVED_TOURS[place]
    return Plan((*words, *tour.split()), setup)


def _play_to_end(game: Game, rng: Random) -> tuple[Game, list[str]]:
    words, hoarding = [], rng.random() < 0.5
    while not game.over:
        if rng.random() < PAUSE_CHANCE:
            words.append(rng.choice(["pause", "music"]))
        move = (
            computers.choose(game) if game.players[game.seat] else _person_move(game, hoarding, rng)
        )
        word = word_for(game, move)
        words.append("wait" if word == GO and rng.random() < THINKING_CHANCE else word)
        game = game.play(move)
    return game, words


def _person_move(game: Game, hoarding: bool, rng: Random) -> Move:
    """Choose a person's move, which may be illegal. A skip is usually followed by another."""
    if game.skips and rng.random() < 0.8:
        return SKIP
    if game.hand and rng.random() < RANDOM_MOVE_CHANCE:
        card = rng.choice(game.hand)
        return rng.choice([DRAW, SKIP, Move(Action.PLAY, card), Move(Action.ICE, card)])
    return DRAW if hoarding and not game.refusal(DRAW) else computers.choose(game, Player.LEVEL_2)
