"""Reads FamiTracker's text export, which FamiStudio writes too. Only the 2A03's parts are kept."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from donsol_tools.errors import DonsolError
from donsol_tools.files import read_text

HALT, RELEASE = "---", "==="
SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
MOST_ROWS = MOST_ORDERS = 256

_CELL = re.compile(
    r"([A-G][-#B][0-9]|[0-9A-F]-#|\.\.\.|---|===|\^-[0-9]) +(\.\.|&&|[0-9A-F]{2}) +([.0-9A-F])"
    r"((?: +(?:\.\.\.|\S[0-9A-F]{2}))*)"
)


class Kind(IntEnum):
    """Of a macro, which gives a value for each frame."""

    VOLUME, ARPEGGIO, PITCH, HIGH_PITCH, DUTY = range(5)


class Macro(NamedTuple):
    values: tuple[int, ...]
    loop: int  # This and the next are places in the values, or -1.
    release: int
    setting: int  # Of an arpeggio: 0 from the note, 1 fixed notes, 2 from the frame before.


class Instrument(NamedTuple):
    name: str
    macros: dict[Kind, int]  # Their numbers.


class Cell(NamedTuple):
    note: int | str | None = None  # Semitones from C-0, a noise from 0 to 15, or its own sign.
    instrument: int | None = None
    volume: int | None = None
    effects: tuple[tuple[str, int], ...] = ()


@dataclass
class Song:
    name: str
    rows: int  # Of a pattern.
    speed: int
    tempo: int
    orders: list[list[int]] = field(default_factory=list)  # For each, every channel's pattern.
    cells: dict[tuple[int, int, int], Cell] = field(default_factory=dict)  # Pattern, row, channel.

    def row(self, order: int, row: int) -> list[Cell]:
        patterns = enumerate(self.orders[order])
        return [self.cells.get((pattern, row, channel), Cell()) for channel, pattern in patterns]


@dataclass
class Module:
    settings: dict[str, int] = field(default_factory=dict)  # MACHINE, FRAMERATE and SPLIT.
    macros: dict[tuple[Kind, int], Macro] = field(default_factory=dict)
    instruments: dict[int, Instrument] = field(default_factory=dict)
    songs: list[Song] = field(default_factory=list)


def read_module(path: Path) -> Module:
    module, pattern = Module(), 0
    for number, line in enumerate(read_text(path, "song", limit_mb=16).splitlines(), 1):
        words = line.upper().split()
        try:
            if words[:1] == ["PATTERN"]:
                pattern = int(words[1], 16)
            elif words:
                _take(module, words, line, pattern)
        except (ValueError, IndexError):
            raise DonsolError(f"{path}:{number}: cannot read this {words[0]} line") from None
    if not any(song.orders for song in module.songs):
        raise DonsolError(
            f"{path} has no song. In FamiTracker use File, Export text; in FamiStudio export as"
            " FamiTracker Text"
        )
    return module


def _take(module: Module, words: list[str], line: str, pattern: int) -> None:
    name = line.partition('"')[2].rpartition('"')[0]
    match words:
        case ["MACHINE" | "FRAMERATE" | "SPLIT" as key, value]:
            module.settings[key] = int(value)
        case ["MACRO", *_]:
            head, _, values = line.partition(":")
            kind, index, *marks = map(int, head.split()[1:])
            loop, release, setting = marks
            macro = Macro(tuple(map(int, values.split())), loop, release, setting)
            module.macros[Kind(kind), index] = macro
        case ["INST2A03", index_word, *numbers]:
            macros = {kind: int(numbers[kind]) for kind in Kind}
            module.instruments[int(index_word)] = Instrument(name, macros)
        case ["TRACK", *_]:
            rows, speed, tempo = map(int, words[1:4])
            if not (0 < rows <= MOST_ROWS and 0 < speed < 256 and 0 <= tempo < 256):
                raise ValueError
            module.songs.append(Song(name, rows, speed, tempo))
        case ["ORDER", *_]:
            patterns = [int(word, 16) for word in line.partition(":")[2].split()]
            if len(patterns) < 4 or len(module.songs[-1].orders) == MOST_ORDERS:
                raise ValueError
            module.songs[-1].orders.append(patterns)
        case ["ROW", *_]:
            head, *cells = " ".join(words).split(" : ")
            for channel, text in enumerate(cells):
                module.songs[-1].cells[pattern, int(head[4:], 16), channel] = _cell(text)


def _cell(text: str) -> Cell:
    if not (found := _CELL.fullmatch(text)):
        raise ValueError
    sign, instrument, volume, effects = found.groups()
    note: int | str | None = None if sign == "..." else sign
    if sign.endswith("-#"):
        note = int(sign[0], 16)
    elif sign[0] in SEMITONES:
        note = 12 * int(sign[2]) + SEMITONES[sign[0]] + {"-": 0, "#": 1, "B": -1}[sign[1]]
    return Cell(
        note,
        None if instrument in ("..", "&&") else int(instrument, 16),
        None if volume == "." else int(volume, 16),
        tuple((word[0], int(word[1:], 16)) for word in effects.split() if word != "..."),
    )
