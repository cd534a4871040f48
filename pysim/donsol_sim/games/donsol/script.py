"""A game as words, as it stands in a movie's comments, and the presses that play it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from donsol_sim.conformance.adapter import Script, Step
from donsol_sim.games.donsol.rules import ROOM_SIZE, RUN, Difficulty, Game, describe, new_game
from donsol_sim.games.shuffle import format_code, parse_code
from donsol_tools.buttons import Button

MOVE_WORDS = ("1", "2", "3", "4", "run")
NEW_GAME = "new:"  # Followed by a code: after an ending, another game with the same options.


class Seat(NamedTuple):
    """What the player has in front of them."""

    game: Game
    cursor: int = 0
    on_title: bool = False


def script_for(start: Game, moves: Iterable[int]) -> Script:
    setup = (
        f"code={format_code(start.code)} difficulty={start.difficulty.name.lower()}"
        f" redeal={'on' if start.free_redeal else 'off'}"
    )
    return Script("donsol", setup, tuple(MOVE_WORDS[move] for move in moves))


def steps(script: Script) -> Iterator[Step]:
    game = _parse_setup(script.setup)
    presses = _turn(game.difficulty, len(Difficulty), Button.RIGHT, Button.LEFT)
    if game.free_redeal:
        presses += (Button.DOWN, Button.RIGHT, Button.UP)
    yield from _start(game, presses)

    cursor = 0
    for number, word in enumerate(script.moves, 1):
        if word.startswith(NEW_GAME) and game.over:
            code = parse_code(word.removeprefix(NEW_GAME))
            game, cursor = new_game(code, game.difficulty, game.free_redeal), 0
            yield from _start(game, (Button.START,), f"move {number}, a new game: ", ("moves",))
            continue
        if word not in MOVE_WORDS:
            raise ValueError(f"move {number} is {word!r}, and should be 1, 2, 3, 4 or run")
        move = MOVE_WORDS.index(word)
        presses = (Button.B if move == RUN else Button.A,)
        if move != RUN and not game.over:
            presses = _turn(move - cursor, ROOM_SIZE, Button.RIGHT, Button.LEFT) + presses
            cursor = move
        label, after = f"move {number}, {describe(game, move)}", game.play(move)
        yield Step(label, presses, Seat(after, cursor), ("moves", *_outcome(game, after, move)))
        game = after


def _outcome(before: Game, after: Game, move: int) -> tuple[str, ...]:
    if after is before:
        return ("refused",)
    if after.over:
        return ("wins",) if after.won else ("deaths",)
    return ("runs",) if move == RUN else ()


def _start(
    game: Game, presses: tuple[Button, ...], prefix: str = "", tallies: tuple[str, ...] = ()
) -> Iterator[Step]:
    """From the title's first item: goes up to the last one, types the code, and starts."""
    yield Step(f"{prefix}the title", presses, Seat(game, on_title=True), tallies)
    typing = [Button.UP, Button.A]
    for digit in format_code(game.code).rstrip("0"):
        typing += [*_turn(int(digit, 16), 16, Button.UP, Button.DOWN), Button.RIGHT]
    yield Step(f"{prefix}the deal", (*typing, Button.START), Seat(game))


def _turn(distance: int, places: int, forward: Button, back: Button) -> tuple[Button, ...]:
    """The shorter way round."""
    distance %= places
    return (forward,) * distance if distance <= places // 2 else (back,) * (places - distance)


def _parse_setup(setup: str) -> Game:
    try:
        fields = dict(pair.split("=") for pair in setup.split())
        difficulty = Difficulty[fields["difficulty"].upper()]
        free_redeal = {"off": False, "on": True}[fields["redeal"]]
        return new_game(parse_code(fields["code"]), difficulty, free_redeal)
    except (KeyError, ValueError):
        example = "code=1F3A09C4 difficulty=normal redeal=off"
        raise ValueError(f"the set-up is {setup!r}, and should be like {example!r}") from None
