"""Turns a FamiTracker song into a tune, and says by row what it could not carry over.

A row becomes a step. The song is followed as it is played, up to the first row that comes again.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from donsol_tools.formats.famitracker import Cell, Module, Song
from donsol_tools.music.importing_channels import Channel, Instruments, Struck
from donsol_tools.music.notation import LONGEST, LOUDEST
from donsol_tools.music.score import CHANNELS, FASTEST, SLOWEST, STEPS_PER_BEAT

STEERING = JUMP, STOP, SKIP, SPEED = "B", "C", "D", "F"  # Effects on the whole song.
USUAL_SPLIT, USUAL_TEMPO, ROWS_A_MINUTE = 32, 150, 24  # The last is times tempo over speed.
NOTE_NAMES = "C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"
WORDS_A_LINE = 14

Place = tuple[int, int]  # An entry of the song's order, which FamiTracker calls a frame, and a row.


class Loss(NamedTuple):
    channel: str
    what: str
    places: list[Place]


@dataclass
class Imported:
    tables: dict[str, dict[str, Any]]  # Of music.toml.
    losses: list[Loss] = field(default_factory=list)


def import_song(module: Module, song: Song, name: str) -> Imported:
    places, loop_at = _route(song)
    rows = [song.row(*place) for place in places]
    lost: dict[tuple[str, str], list[Place]] = defaultdict(list)
    tempo = _tempo(module, song, places, rows, lost)
    frames_a_row = 3600 / tempo / STEPS_PER_BEAT
    instruments, patterns = Instruments(module, name), dict[str, str]()
    tune: dict[str, Any] = {"tempo": tempo} | ({"loop": False} if loop_at is None else {})
    for number, channel in enumerate(CHANNELS):
        player = Channel(channel, instruments, frames_a_row)
        for step, (place, cells) in enumerate(zip(places, rows, strict=True)):
            own = [effect for effect in cells[number].effects if effect[0] not in STEERING]
            for what in player.play(
                step, cells[number]._replace(effects=tuple(own)), step == loop_at
            ):
                lost[channel, what].append(place)
        notes = player.finished(len(places))
        if any(note.pitch is not None for note in notes):
            tune[channel] = _track(notes, channel, places, loop_at, patterns, name)
    for place, cells in zip(places, rows, strict=True):
        for number, cell in enumerate(cells[len(CHANNELS) :]):
            if isinstance(cell.note, int):
                lost["expansion" if number else "dpcm", "its notes are left out"].append(place)
    tables: dict[str, dict[str, Any]] = {
        "instruments": instruments.tables,
        "patterns": {v: k for k, v in patterns.items()},
    }
    return Imported(tables | {"tunes": {name: tune}}, [Loss(*key, lost[key]) for key in lost])


def _route(song: Song) -> tuple[list[Place], int | None]:
    """Each row that is played, and the step to which the last leads back, if it does."""
    steps: dict[Place, int] = {}
    order = row = 0
    while (order, row) not in steps:
        steps[order, row] = len(steps)
        effects = {sign: value for cell in song.row(order, row) for sign, value in cell.effects}
        if STOP in effects:
            return [*steps], None
        if JUMP in effects:
            order, row = min(effects[JUMP], len(song.orders) - 1), 0
        elif SKIP in effects or row + 1 == song.rows:
            order, row = (order + 1) % len(song.orders), min(effects.get(SKIP, 0), song.rows - 1)
        else:
            row += 1
    return [*steps], steps[order, row]


def _tempo(
    module: Module,
    song: Song,
    places: list[Place],
    rows: list[list[Cell]],
    lost: dict[tuple[str, str], list[Place]],
) -> float:
    """A tune has one tempo, so it gets the one that keeps the song's length."""
    frame_rate = module.settings.get("FRAMERATE") or (50 if module.settings.get("MACHINE") else 60)
    if frame_rate != 60:
        lost["song", f"its instruments were made for {frame_rate} frames a second"].append(
            places[0]
        )
    speed, tempo = song.speed, song.tempo or USUAL_TEMPO * frame_rate / 60
    minutes: list[float] = []
    for place, cells in zip(places, rows, strict=True):
        for value in (v for cell in cells for sign, v in cell.effects if sign == SPEED and v):
            is_tempo = value >= (module.settings.get("SPLIT") or USUAL_SPLIT)
            speed, tempo = (speed, value) if is_tempo else (value, tempo)
        minutes.append(speed / tempo / ROWS_A_MINUTE)
        if len(minutes) > 1 and minutes[-1] != minutes[-2]:
            lost["song", "its speed changes, and the average is used"].append(place)
    beats = round(len(minutes) / sum(minutes)) / STEPS_PER_BEAT
    if not SLOWEST <= beats <= FASTEST:
        lost["song", f"its tempo of {beats:g} is brought within {SLOWEST} to {FASTEST}"].append(
            places[0]
        )
    return min(max(beats, SLOWEST), FASTEST)


def _track(
    notes: list[Struck],
    channel: str,
    places: list[Place],
    loop_at: int | None,
    patterns: dict[str, str],
    name: str,
) -> str:
    """The notes that begin in one entry of the order are a pattern. `patterns` has them by text."""
    words = []
    sections = groupby(notes, lambda note: (places[note.step][0], note.step >= (loop_at or 0)))
    for _, section in sections:
        own = [*section]
        words += ["loop"] * (own[0].step == loop_at != 0)
        label = patterns.setdefault(_text(own, channel), f"{name}_{len(patterns) + 1}")
        words.append(f"*{label}")
    return _in_lines(words)


def _text(notes: list[Struck], channel: str) -> str:
    words, instrument, volume, length = [], "", None, None
    for note in notes:
        sign = "r"
        if note.pitch is not None:
            words += [f"@{note.instrument}"] * (note.instrument != instrument)
            words += [f"v{note.volume}"] * (note.volume != (LOUDEST if volume is None else volume))
            pitches = [note.pitch] + ([] if note.slides_to is None else [note.slides_to])
            sign, instrument = ">".join(_name(p, channel) for p in pitches), note.instrument
            volume = note.volume
        for start in range(0, note.length, LONGEST):
            part = min(LONGEST, note.length - start)
            words.append(sign if part == length else f"{sign}:{part}")
            length = part
    return _in_lines(words + [f"v{LOUDEST}"] * (volume not in (None, LOUDEST)))


def _name(pitch: int, channel: str) -> str:
    return f"n{pitch}" if channel == "noise" else f"{NOTE_NAMES[pitch % 12]}{pitch // 12 - 1}"


def _in_lines(words: list[str]) -> str:
    starts = range(0, len(words), WORDS_A_LINE)
    return "\n".join(" ".join(words[start : start + WORDS_A_LINE]) for start in starts)
