"""Reads the words of one track. docs/music.md lists them."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
# As MIDI numbers them. The pulses' timer cannot go lower, and the triangle sounds an octave below.
LOWEST, HIGHEST = 33, 108
NOISES, LOUDEST, LONGEST = 16, 15, 255
WORD_LIMIT, DEPTH_LIMIT = 50_000, 16  # Of a track, with its repeats and patterns written out.

_PITCH = r"[a-g][#b]?[0-9]|n[0-9]{1,2}"
_NOTE = re.compile(rf"(?:({_PITCH})(?:>({_PITCH}))?|r)(?::([0-9]{{1,3}}))?")
_WORD = re.compile(r"[|\[]|\] *(?:x *[0-9]+)?|[^\s|\[\]]+")
_BREAK = "["  # In words that are written out: a repeat or a pattern begins or ends here.


class Note(NamedTuple):
    pitch: int | None  # None is a rest. For noise, 0 is the lowest of its 16 rates.
    length: int  # In steps for a tune, and in frames for an effect.
    instrument: str
    volume: int = LOUDEST
    slides_to: int | None = None


@dataclass(frozen=True)
class Track:
    """Its notes are cut into parts where the text repeats, so that the ROM can share equals."""

    parts: tuple[tuple[Note, ...], ...] = ()
    loop_from: int = 0  # The part to which it goes back.

    @cached_property
    def notes(self) -> list[Note]:
        return [note for part in self.parts for note in part]

    @cached_property
    def length(self) -> int:
        return sum(note.length for note in self.notes)

    @cached_property
    def intro(self) -> int:
        """The length of what is heard only once."""
        return sum(note.length for part in self.parts[: self.loop_from] for note in part)


def pitch_range(channel: str) -> range:
    down = 12 * (channel == "triangle")
    return range(NOISES) if channel == "noise" else range(LOWEST - down, HIGHEST + 1 - down)


def read_track(
    text: str,
    channel: str,
    bar: int | None,
    instruments: Container[str],
    patterns: Mapping[str, str],
) -> Track:
    """Raises ValueError, with the bar if there are bars."""
    parts: list[list[Note]] = [[]]
    instrument, length, volume, bar_number, filled, loop_from = "", 1, LOUDEST, 1, 0, None
    for word in _written_out(_words(text), patterns, 0):
        place = f"bar {bar_number}: " if bar else ""
        if word in (_BREAK, "loop"):
            parts += [[]] * bool(parts[-1])
            if word == "loop" and loop_from is not None:
                raise ValueError(f"{place}there is a second `loop`")
            loop_from = len(parts) - 1 if word == "loop" else loop_from
        elif word == "|":
            if bar and filled != bar:
                raise ValueError(f"bar {bar_number} has {filled} steps, and should have {bar}")
            bar_number, filled = bar_number + 1, 0
        elif word.startswith("@"):
            if (instrument := word[1:]) not in instruments:
                raise ValueError(f"{place}there is no instrument {instrument!r}")
        elif re.fullmatch(r"v[0-9]{1,3}", word):
            if (volume := int(word[1:])) > LOUDEST:
                raise ValueError(f"{place}{word!r} is not a volume from v0 to v{LOUDEST}")
        elif found := _NOTE.fullmatch(word):
            length = int(found[3] or length)
            if not 1 <= length <= LONGEST:
                raise ValueError(f"{place}the length of {word!r} is not from 1 to {LONGEST}")
            pitch, target = (_pitch(found[n], channel, place) for n in (1, 2))
            if pitch is not None and not instrument:
                raise ValueError(f"{place}choose an instrument with @name before {word!r}")
            filled += length
            parts[-1].append(Note(pitch, length, instrument, volume, target))
        else:
            raise ValueError(f"{place}{word!r} is not a note like C#4:2, a rest like r:4 or @name")
    if loop_from is not None and not parts[loop_from]:
        raise ValueError("nothing follows `loop`")
    return Track(tuple(map(tuple, filter(None, parts))), loop_from or 0)


def _words(text: str) -> Iterator[str]:
    return iter(_WORD.findall(text.lower()))


def _written_out(
    words: Iterator[str], patterns: Mapping[str, str], depth: int, in_repeat: bool = False
) -> list[str]:
    """Up to the end, or in a repeat up to its `]`, and then as many times as that says."""
    if depth > DEPTH_LIMIT:
        raise ValueError(f"patterns and repeats are over {DEPTH_LIMIT} deep; does one use itself?")
    found: list[str] = []
    times = None
    for word in words:
        if word == "[":
            found += _written_out(words, patterns, depth + 1, in_repeat=True)
        elif word.startswith("]"):
            if not in_repeat:
                raise ValueError("a ] has no [ before it")
            times = int(word.strip("]x ")[:9] or 2)
            break
        elif word.startswith("*"):
            if word[1:] not in patterns:
                raise ValueError(f"there is no pattern {word[1:]!r}")
            found += [
                _BREAK,
                *_written_out(_words(patterns[word[1:]]), patterns, depth + 1),
                _BREAK,
            ]
        else:
            found.append(word)
        _require_short(len(found))
    if not in_repeat:
        return found
    if not times:
        raise ValueError("a [ needs a ] after it, or a count such as ]x3")
    _require_short((len(found) + 2) * times)
    return [_BREAK, *found, _BREAK] * times


def _require_short(count: int) -> None:
    if count > WORD_LIMIT:
        raise ValueError(f"written out, it has over {WORD_LIMIT:,} words")


def _pitch(word: str | None, channel: str, place: str) -> int | None:
    if not word:
        return None
    if channel == "noise":
        if word[0] != "n" or int(word[1:]) >= NOISES:
            raise ValueError(f"{place}{word!r} is not a noise from n0 to n{NOISES - 1}")
        return int(word[1:])
    if word[0] != "n":
        pitch = 12 * (int(word[-1]) + 1) + SEMITONES[word[0]] + {"#": 1, "b": -1, "": 0}[word[1:-1]]
        if pitch in pitch_range(channel):
            return pitch
    down = channel == "triangle"
    raise ValueError(f"{place}{word!r} is not a note from A{1 - down} to C{8 - down}")
