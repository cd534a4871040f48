"""Keeps each numbered dungeon's win rate and top score, and the journey, true to the rules.

They stand in the cartridge's grades.s and in its model's grades.toml. The second also has the moves
that reach each top score, so `prove` can play them again. `regrade` writes both files.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from pathlib import Path
from textwrap import wrap
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field, StrictInt

from donsol_sim import Console, DonsolError, Finding
from donsol_sim.progress import Progress
from donsol_tools.files import read_bytes, write_all
from donsol_tools.shell import command_line
from donsol_tools.toml_models import TomlModel, read_toml

from . import fair_player
from .grading import Line, best_line, win_rate
from .protocol import DonsolGame

CHECK_NAME = "medals and journey"
ASSEMBLY, LIST = "grades.s", "grades.toml"
RUN = "r"  # Among a line's moves, which are otherwise slots, from 1.
TRIES = 200
FLOOR_SIZE = 5  # The journey has a floor of so many dungeons for each difficulty.
FIRST_RATE, LAST_RATE = 0.84, 0.08  # The win rates that it aims for fall evenly between these.
# The dungeons nearest to a floor's rates are measured again, more exactly and with other noise.
CANDIDATES, EXACT_TRIES = 15, 1500

Codes = Mapping[IntEnum, Sequence[int]]


class Grade(NamedTuple):
    percent_won: Annotated[StrictInt, Field(ge=0, le=100)]
    top_score: Annotated[StrictInt, Field(ge=0, le=255)]
    moves: Annotated[str, Field(pattern=r"^[1-9r]*$")]


class Grades(TomlModel):
    """The contents of grades.toml. Both tables go by the difficulty's name."""

    journey: dict[str, list[Annotated[StrictInt, Field(ge=1, le=255)]]]
    dungeons: dict[str, list[Grade]]


def read_grades(game: DonsolGame) -> Grades | None:
    """Return None for a copy from before the dungeons had grades."""
    path = game.dungeons_file.with_name(LIST)
    if not path.is_file():
        return None
    grades = read_toml(path, "list of grades", Grades)
    counts = {level.name.lower(): len(codes) for level, codes in game.dungeons.items()}
    if not {*grades.journey} == {*grades.dungeons} == {*counts}:
        raise DonsolError(f"{path}: both tables have to have just the keys {', '.join(counts)}")
    for name, count in counts.items():
        floor, rows = grades.journey[name], grades.dungeons[name]
        if len(rows) < count:
            raise DonsolError(f"{path}: dungeons.{name} needs a line for each of {count} dungeons")
        if not len(floor) == len({*floor}) == FLOOR_SIZE or max(floor) > len(rows):
            raise DonsolError(
                f"{path}: journey.{name} is {floor}, and has to be {FLOOR_SIZE} different numbers"
                f" from 1 to {len(rows)}"
            )
    # The ROM's tables go from the easiest difficulty, whatever the order of the file.
    return Grades(
        journey={name: grades.journey[name] for name in counts},
        dungeons={name: grades.dungeons[name] for name in counts},
    )


def check_grades(game: DonsolGame, grades: Grades, nes: Console, cart: str) -> Finding:
    """Play each top score's moves, and check that the ROM has the model's figures."""
    remedy = f"`{command_line('donsol', 'dungeons', cart)}` mends that"
    nes.run_until("main")  # By then the bank that holds the tables is switched in.
    for label, table in _tables(grades).items():
        if nes.read(label, len(table)) != table:
            return Finding(CHECK_NAME, False, f"the ROM's {label} is not the model's; {remedy}")
    reached = _scores_reached(game, game.dungeons, grades)
    for (level, number), (score, top_score) in reached.items():
        if score < top_score:
            message = (
                f"the medals of dungeon {number} on {level.name.title()} go by a score of"
                f" {top_score}, which its moves do not win by these rules; {remedy}"
            )
            return Finding(CHECK_NAME, False, message)
    message = f"the solver's moves reach all {len(reached)} top scores by the model's rules"
    return Finding(CHECK_NAME, True, message, {"cases": len(reached)})


def _scores_reached(
    game: DonsolGame, codes: Codes, grades: Grades
) -> dict[tuple[IntEnum, int], tuple[int, int]]:
    """Return what each dungeon's moves score, or -1 if they do not win, and its top score."""
    reached = {}
    for level, own in codes.items():
        pairs = zip(own, grades.dungeons[level.name.lower()], strict=False)
        for number, (code, grade) in enumerate(pairs, 1):
            moves = [game.run if move == RUN else int(move) - 1 for move in grade.moves]
            line = Line(game.new_game(code, level)).then(m for m in moves if m <= game.run)
            reached[level, number] = line.score(game) if line.state.won else -1, grade.top_score
    return reached


def regrade(game: DonsolGame, codes: Codes, cartridge: Path, progress: Progress) -> list[str]:
    """Grade all the dungeons anew, if a rule or a deal has changed what any line scores.

    Return the names of the files that changed. If the fair player cannot play by the rules, only
    the top scores are new.
    """
    if not (cartridge / ASSEMBLY).is_file() or not (grades := read_grades(game)):
        return []
    is_stale = any(now != before for now, before in _scores_reached(game, codes, grades).values())
    if is_stale:
        grades = _measure(game, codes, grades, progress)
    files = {str(game.dungeons_file.with_name(LIST)): _toml(grades)} if is_stale else {}
    if read_bytes(cartridge / ASSEMBLY, "table", 1).split() != _assembly(grades).split():
        files[ASSEMBLY] = _assembly(grades)
    write_all(cartridge, files)
    return [Path(file).name for file in files]


def _measure(game: DonsolGame, codes: Codes, old: Grades, progress: Progress) -> Grades:
    can_rate, new = fair_player.can_play(game), old.model_copy(deep=True)
    aims = np.linspace(FIRST_RATE, LAST_RATE, FLOOR_SIZE * len(codes)).reshape(len(codes), -1)
    with progress(sum(map(len, codes.values())), "grades") as advance:
        for (level, own), floor_aims in zip(codes.items(), aims, strict=True):
            starts, name = [game.new_game(code, level) for code in own], level.name.lower()
            rows = new.dungeons[name]
            for index, start in enumerate(starts):
                line = best_line(game, start)
                moves = "".join(RUN if move == game.run else str(move + 1) for move in line.moves)
                percent = round(100 * win_rate(game, start, TRIES)) if can_rate else rows[index][0]
                rows[index] = Grade(percent, line.score(game), moves)
                advance()
            if can_rate:
                rough = {n: rows[n].percent_won / 100 for n in range(len(starts))}
                near = _nearest(rough, np.linspace(floor_aims[0], floor_aims[-1], CANDIDATES))
                exact = {n: win_rate(game, starts[n], EXACT_TRIES, seed=1) for n in near}
                for index, rate in exact.items():
                    rows[index] = rows[index]._replace(percent_won=round(100 * rate))
                floor = sorted(_nearest(exact, floor_aims), key=lambda index: -exact[index])
                new.journey[name] = [index + 1 for index in floor]
    return new


def _nearest(rates: Mapping[int, float], aims: np.ndarray) -> list[int]:
    """Return a different key for each aim, while they last: the one whose rate is nearest."""
    left, chosen = dict(rates), []
    for aim in aims[: len(rates)]:
        _, key = min((abs(rate - aim), key) for key, rate in left.items())
        chosen.append(key)
        del left[key]
    return chosen


def _tables(grades: Grades) -> dict[str, bytes]:
    """Return the ROM's tables by label."""
    tables = {"journey_dungeons": bytes(n for floor in grades.journey.values() for n in floor)}
    for name, rows in grades.dungeons.items():
        tables[f"{name}_percents"] = bytes(row.percent_won for row in rows)
        tables[f"{name}_top_scores"] = bytes(row.top_score for row in rows)
    return tables


def _assembly(grades: Grades) -> bytes:
    lines = [
        "; Written by `donsol dungeons`, with the model's grades.toml. For each difficulty: how",
        "; often in 100 the noisy fair player wins each dungeon, and the solver's top score in it.",
        "",
        ".export dungeon_percents, dungeon_top_scores, journey_dungeons",
        "",
        ".rodata",
    ]
    for kind in ("percents", "top_scores"):
        lines.append(f"dungeon_{kind}: .addr {', '.join(f'{n}_{kind}' for n in grades.dungeons)}")
    for label, table in _tables(grades).items():
        rows = wrap(", ".join(map(str, table)), 88)
        lines += ["", f"{label}:", *(f"    .byte {row.rstrip(',')}" for row in rows)]
    return "\n".join([*lines, ""]).encode()


def _toml(grades: Grades) -> bytes:
    lines = [
        "# Written by `donsol dungeons`, along with the cartridge's grades.s.",
        "",
        "# The numbers of the dungeons on each floor. After changing them, run that command again.",
        "[journey]",
        *(f"{name} = {floor}" for name, floor in grades.journey.items()),
        "",
        "# For each dungeon: how often in 100 the noisy fair player wins, the solver's top score,",
        "# and the moves that reach that score. A move is a slot, from 1, or r for a run.",
        "[dungeons]",
    ]
    for name, rows in grades.dungeons.items():
        lines += [f"{name} = [", *(f'    [{a}, {b}, "{moves}"],' for a, b, moves in rows), "]"]
    return "\n".join([*lines, ""]).encode()
