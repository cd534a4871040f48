"""Turns RGB values into NES colour numbers."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from donsol_tools.errors import DonsolError
from donsol_tools.files import read_bytes
from donsol_tools.formats import rgb

BLACK = 0x0F
CLEAR = 0x40  # Not a colour: a pixel that shows the backdrop.
PALETTE_SIZES = 64 * 3, 512 * 3  # Of a .pal file, without and with the colours of emphasis.
DRIFT = 8  # How many levels colour management may move a channel.

# One black and one white, so that equal pictures compile alike. $0D, blacker than black, is left
# out because televisions can take it for a sync pulse.
USABLE = np.array(
    [BLACK] + [c for c in range(64) if c & 0x0F < 0x0E and c not in (0x0D, 0x1D, 0x20)], np.uint8
)
_SAME_COLOUR = np.array(
    [c if c in USABLE else 0x30 if c == 0x20 else BLACK for c in range(64)], np.uint8
)
_PREFERENCE = np.array([*USABLE, *(c for c in range(64) if c not in USABLE)])
# The eye is keenest on green.
_WEIGHTS = np.array([3, 4, 2])


def read_palette_file(path: Path) -> bytes:
    data = read_bytes(path, "palette", limit_mb=1)
    # Some programs sign the file with a line of text after the colours.
    is_signed = any(len(data) > size and _is_a_line(data[size:]) for size in PALETTE_SIZES)
    if len(data) not in PALETTE_SIZES and (not is_signed or data[: 64 * 3].isascii()):
        raise DonsolError(
            f"{path}: an emulator's .pal file has 192 or 1,536 bytes, and this has {len(data):,}"
        )
    return data[: 64 * 3]


def _is_a_line(data: bytes) -> bool:
    return re.fullmatch(rb"[ -~]{1,200}[\r\n\0]*", data) is not None


def nearest(
    colours: NDArray[np.int64], tables: tuple[bytes, ...]
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    """For each RGB row, its NES colour and how many levels it is off.

    All are matched in one table, the one that the picture was evidently painted in: the same RGB
    value can be nearest to different colours in two tables.
    """
    matches = [_match(colours, table) for table in tables]

    def misfit(match: tuple[NDArray[np.uint8], NDArray[np.int64]]) -> int:
        numbers, levels_off = match
        # Every table has about the same black and white, so they are no evidence.
        return int(np.minimum(levels_off, DRIFT + 1)[~np.isin(numbers, (BLACK, 0x30))].sum())

    return min(matches, key=misfit)


def _match(colours: NDArray[np.int64], table: bytes) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    entries = np.frombuffer(table, np.uint8).reshape(64, 3)[_PREFERENCE].astype(np.int64)
    best = ((colours[:, None] - entries) ** 2 * _WEIGHTS).sum(axis=2).argmin(axis=1)
    return _SAME_COLOUR[_PREFERENCE[best]], np.abs(colours - entries[best]).max(axis=1)


def parse_colour(text: str) -> tuple[int, int, int]:
    """Such as #FF00FF, ff00ff or magenta."""
    typed = text.strip()
    try:
        red, green, blue, *_ = ImageColor.getrgb(
            "#" * bool(re.fullmatch("[0-9a-fA-F]{6}", typed)) + typed
        )
    except ValueError:
        raise ValueError(f"{text!r} is not a colour like #FF00FF or magenta") from None
    return min(red, 255), min(green, 255), min(blue, 255)


def to_rgb(colour: int) -> tuple[int, int, int]:
    red, green, blue = rgb.DISPLAY[colour * 3 : colour * 3 + 3]
    return red, green, blue


def distance(one: int, other: int) -> int:
    """How unlike two NES colours look."""
    return int((np.subtract(to_rgb(one), to_rgb(other)) ** 2) @ _WEIGHTS)


def brightness(colour: int) -> int:
    return int(np.array(to_rgb(colour)) @ _WEIGHTS)


def names(colours: Iterable[int]) -> str:
    return " ".join(f"${colour:02X}" for colour in sorted(colours))


def gimp_palette(name: str, groups: Mapping[str, Iterable[int]]) -> bytes:
    """A .gpl file, which Aseprite reads too. The groups come first, and then every other colour."""
    labels: dict[int, list[str]] = {}
    for group, colours in groups.items():
        for colour in colours:
            labels.setdefault(colour, []).append(group)
    lines = ["GIMP Palette", f"Name: {' '.join(name.split())}", "Columns: 13"]
    for colour in dict.fromkeys([*labels, *USABLE.tolist()]):
        words = " ".join([f"${colour:02X}", *dict.fromkeys(labels.get(colour, ()))])
        lines.append("{:3} {:3} {:3}\t{}".format(*to_rgb(colour), words))
    return "\n".join([*lines, ""]).encode()
