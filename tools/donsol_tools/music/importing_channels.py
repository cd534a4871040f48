"""Follows one channel of a FamiTracker song, and makes the instruments that its notes need."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from donsol_tools.formats.famitracker import HALT, RELEASE, Cell, Kind, Macro, Module
from donsol_tools.music import registers
from donsol_tools.music.notation import LONGEST, LOUDEST, NOISES, pitch_range

LOWEST_C = 24  # FamiTracker's C-0 on a pulse, as MIDI numbers it.
DUTIES = 12, 25, 50, 75
LONGEST_MACRO, LONGEST_DELAY = 24, 24  # In frames, so that a sound fits the driver.
LOOPED_FRAMES = 64  # A macro of volumes or duties that loops is written out for so long.
FIXED, RELATIVE = 1, 2
# How far FamiTracker's vibrato moves the period, for each depth.
VIBRATO_STEPS = 1, 1.5, 2.5, 4, 5, 7, 10, 12, 14, 17, 22, 30, 44, 64, 96, 128
VIBRATO_TURN = 64


def label_for(name: str, otherwise: str) -> str:
    words = re.sub(r"[^a-z0-9]+", "_", name.lower()).lstrip("_0123456789")
    return words[:24].rstrip("_") or otherwise


class Manner(NamedTuple):
    """What a channel's effects have set."""

    instrument: int = 0
    duty: int = 0
    arpeggio: int = 0  # This and the next are the effects' own bytes.
    vibrato: int = 0
    delay: int = 0  # Of the vibrato, in frames.
    slide: int = 0  # In frames.


@dataclass
class Struck:
    step: int
    pitch: int | None
    manner: Manner
    volume: int = LOUDEST
    slides_to: int | None = None
    length: int = 0
    instrument: str = ""


class Instruments:
    """One of FamiTracker's becomes several of ours, if effects change it."""

    def __init__(self, module: Module, tune: str) -> None:
        self.module, self._tune = module, tune
        self.tables: dict[str, dict[str, Any]] = {}

    def macros(self, number: int) -> dict[Kind, Macro]:
        own = self.module.instruments.get(number)
        found = (
            (kind, self.module.macros.get((kind, n)))
            for kind, n in (own.macros if own else {}).items()
        )
        return {kind: macro for kind, macro in found if macro and macro.values}

    def losses(self, number: int, channel: str) -> Iterator[str]:
        whose = f"instrument {number:02X}"
        if number not in self.module.instruments:
            yield f"{whose} is not one of the 2A03's, so a plain tone stands in"
        for kind, macro in self.macros(number).items():
            name = f"{whose}'s {kind.name.lower().replace('_', ' ')}"
            if kind in (Kind.PITCH, Kind.HIGH_PITCH) and any(macro.values):
                yield f"{name} is left out"
            elif kind is Kind.DUTY and channel == "noise" and any(v & 1 for v in macro.values):
                yield f"{whose}'s metallic noise is plain"
            elif kind is Kind.ARPEGGIO and len(macro.values) > LONGEST_MACRO:
                yield f"{name} is cut to {LONGEST_MACRO} frames"
            elif (
                kind is Kind.ARPEGGIO
                and macro.setting > FIXED
                and (macro.setting > RELATIVE or macro.loop >= 0)
            ):
                yield f"{name} does not go on as it did"
            elif kind is not Kind.ARPEGGIO and len(set(_looped_part(macro))) > 1:
                yield f"{name} loops for only {LOOPED_FRAMES} frames"

    def label(self, note: Struck, channel: str) -> str:
        assert note.pitch is not None
        manner, macros = note.manner, self.macros(note.manner.instrument)
        volumes = _written_out(macros.get(Kind.VOLUME), LOUDEST)
        table: dict[str, Any] = {"volume": [min(max(v, 0), LOUDEST) for v in volumes]}
        if channel.startswith("pulse"):
            duties = [
                DUTIES[value & 3] for value in _written_out(macros.get(Kind.DUTY), manner.duty)
            ]
            table["duty"] = duties if len(duties) > 1 else duties[0]
        if Kind.ARPEGGIO in macros:
            table |= _bends(macros[Kind.ARPEGGIO], note.pitch - first_pitch(channel), channel)
        if manner.arpeggio:
            table["arpeggio"] = [0, manner.arpeggio >> 4, manner.arpeggio & 15]
        if manner.vibrato >> 4 and channel != "noise" and "arpeggio" not in table:
            period = registers.period(note.pitch + 12 * (channel == "triangle"))
            cents = 1200 * math.log2(1 + VIBRATO_STEPS[manner.vibrato & 15] / period)
            depth, frames = (
                min(10 * max(round(cents / 10), 1), 200),
                VIBRATO_TURN / (manner.vibrato >> 4),
            )
            table["vibrato"] = {
                "depth": depth,
                "period": min(round(frames), 32),
                "delay": manner.delay,
            }
        if note.slides_to is not None:
            table["slide"] = manner.slide
        for label, known in self.tables.items():
            if known == table:
                return label
        own = self.module.instruments.get(manner.instrument)
        label = f"{self._tune}_{label_for(own.name if own else '', 'sound')}_{len(self.tables) + 1}"
        self.tables[label] = table
        return label


def first_pitch(channel: str) -> int:
    return {"noise": 0, "triangle": LOWEST_C - 12}.get(channel, LOWEST_C)


def _looped_part(macro: Macro) -> tuple[int, ...]:
    """A release point holds it, or ends its loop, until the note is released."""
    held = macro.values[: macro.release + 1] if macro.release >= 0 else macro.values
    return held[macro.loop :] if macro.loop >= 0 else ()


def _written_out(macro: Macro | None, otherwise: int) -> list[int]:
    if not macro:
        return [otherwise]
    values = [*macro.values[: macro.release + 1 or None]]
    values = (values + [*_looped_part(macro)] * LOOPED_FRAMES)[
        : max(LOOPED_FRAMES, min(len(values), 128))
    ]
    while len(values) > 1 and values[-1] == values[-2]:
        values.pop()
    return values


def _bends(macro: Macro, note: int, channel: str) -> dict[str, list[int]]:
    values = [*macro.values[: macro.release + 1 or None][:LONGEST_MACRO]]
    loops = 0 <= macro.loop < len(values) and macro.setting < RELATIVE
    if macro.setting == FIXED:  # After it, the note itself sounds.
        values = [value - note for value in values] + [0] * (not loops)
    elif macro.setting == RELATIVE:
        values = [*accumulate(values)]
    values = [v % NOISES if channel == "noise" else min(max(v, -75), 75) for v in values]
    loop = macro.loop if loops else len(values)
    parts = {"bend": values[:loop], "arpeggio": values[loop:]}
    return {key: part for key, part in parts.items() if part and any(values)}


class Channel:
    def __init__(self, name: str, instruments: Instruments, frames_a_row: float) -> None:
        self._name, self._instruments, self._frames_a_row = name, instruments, frames_a_row
        self._manner, self._volume, self._glide = Manner(), LOUDEST, 0
        self._notes = [Struck(0, None, self._manner)]

    def play(self, step: int, cell: Cell, loops_here: bool) -> Iterator[str]:
        """Yields what is lost in this row."""
        before = self._manner, self._volume
        yield from self._settle(cell)
        sounding = self._notes[-1]
        if isinstance(cell.note, int):
            yield from self._strike(step, cell.note + first_pitch(self._name))
        elif cell.note == HALT:
            self._begin(Struck(step, None, self._manner))
        elif cell.note == RELEASE:
            if any(
                m.release >= 0
                for m in self._instruments.macros(sounding.manner.instrument).values()
            ):
                yield "a release cuts the note off"
                self._begin(Struck(step, None, self._manner))
        elif cell.note:
            yield f"{cell.note} is left out"
        elif sounding.pitch is not None and (self._manner, self._volume) != before:
            yield from self._change(step, before[0], before[1])
        yield from self._slide(step, dict(cell.effects))
        last = self._notes[-1]
        if last.step < step and loops_here:
            yield from ["a note is cut where the loop begins"] * (last.pitch is not None)
            self._begin(Struck(step, None, self._manner))
        elif last.pitch is not None and step - last.step == LONGEST:
            yield f"a note is struck again after {LONGEST} rows"

    def finished(self, steps: int) -> list[Struck]:
        ends = [*(note.step for note in self._notes[1:]), steps]
        for note, end in zip(self._notes, ends, strict=True):
            note.length = end - note.step
            if note.pitch is not None:
                note.instrument = self._instruments.label(note, self._name)
        return self._notes

    def _settle(self, cell: Cell) -> Iterator[str]:
        self._volume = self._volume if cell.volume is None else cell.volume
        changes = {} if cell.instrument is None else {"instrument": cell.instrument}
        for sign, value in cell.effects:
            if key := {"0": "arpeggio", "4": "vibrato", "V": "duty"}.get(sign):
                changes[key] = value
            elif sign == "3":
                self._glide = value
            elif sign not in "QR" and value != {"P": 0x80}.get(sign, 0):
                yield f"the effect {sign}xx is left out"
        self._manner = self._manner._replace(**changes)

    def _begin(self, note: Struck) -> None:
        if self._notes[-1].step == note.step:
            self._notes.pop()
        self._notes.append(note)

    def _strike(self, step: int, pitch: int) -> Iterator[str]:
        last, playable = self._notes[-1], pitch_range(self._name)
        if pitch not in playable:
            yield "a note that the channel cannot reach is a rest"
            return self._begin(Struck(step, None, self._manner))
        yield from self._instruments.losses(self._manner.instrument, self._name)
        has_arpeggio = self._manner.arpeggio or any(
            macro.loop >= 0
            for kind, macro in self._instruments.macros(self._manner.instrument).items()
            if kind is Kind.ARPEGGIO
        )
        yield from ["a vibrato on an arpeggio is left out"] * bool(
            has_arpeggio and self._manner.vibrato >> 4
        )
        yield from ["metallic noise is plain"] * (self._name == "noise" and self._manner.duty & 1)
        start = last.slides_to or last.pitch
        self._begin(note := Struck(step, pitch, self._manner, self._volume))
        if self._glide and start is not None and start != pitch:
            note.pitch = start
            self._aim(note, pitch, self._glide)

    def _change(self, step: int, manner: Manner, volume: int) -> Iterator[str]:
        """In the middle of a note. Our driver shapes a note only as it strikes it."""
        note = self._notes[-1]
        if self._volume == 0 < volume:
            self._begin(Struck(step, None, self._manner))
        elif self._volume != volume and self._name != "triangle":
            yield "a volume in the middle of a note starts with the next"
        if self._manner._replace(vibrato=0) != manner._replace(vibrato=0):
            yield "an instrument or effect in the middle of a note starts with the next"
        elif self._manner.vibrato >> 4 and not note.manner.vibrato >> 4:
            delay = min(round((step - note.step) * self._frames_a_row), LONGEST_DELAY)
            note.manner = note.manner._replace(vibrato=self._manner.vibrato, delay=delay)
        elif self._manner != manner:
            yield "a change of vibrato in the middle of a note starts with the next"

    def _slide(self, step: int, effects: dict[str, int]) -> Iterator[str]:
        for sign, direction in (("Q", 1), ("R", -1)):
            last = self._notes[-1]
            if sign in effects and last.pitch is not None:
                start, playable = last.slides_to or last.pitch, pitch_range(self._name)
                if last.step < step:
                    yield "a slide in the middle of a note strikes it again"
                self._begin(note := replace(last, step=step, pitch=start))
                target = min(
                    max(start + direction * (effects[sign] & 15), playable[0]), playable[-1]
                )
                self._aim(note, target, 2 * (effects[sign] >> 4) + 1)

    def _aim(self, note: Struck, target: int, steps_a_frame: int) -> None:
        assert note.pitch is not None
        octave = 12 * (self._name == "triangle")
        distance: float = abs(target - note.pitch)
        if self._name != "noise":
            distance = abs(
                registers.period(target + octave) - registers.period(note.pitch + octave)
            )
        frames = min(max(round(distance / steps_a_frame), 1), LONGEST_MACRO)
        note.slides_to, note.manner = target, note.manner._replace(slide=frames)
