"""Compares what another emulator made of the same input with what the console made of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from donsol_sim.console.console import Console
from donsol_sim.console.state import UNWRITTEN
from donsol_sim.emulators.captures import Capture
from donsol_tools import rgb


@dataclass(frozen=True)
class Checkpoint:
    label: str
    frames: int
    ram: NDArray[np.uint16]
    picture: NDArray[np.uint8]

    @classmethod
    def of(cls, nes: Console, label: str) -> "Checkpoint":
        return cls(label, nes.frame, np.frombuffer(nes._state.ram, np.uint16).copy(), nes.picture())


class Comparison:
    """For the checkpoints of one game, in which the two palettes have to correspond throughout."""

    def __init__(self, nes: Console, emulator: str) -> None:
        self._nes, self._emulator = nes, emulator
        self._their_colour: dict[bytes, int] = {}
        self._our_colour: dict[int, bytes] = {}

    def difference(self, ours: Checkpoint, theirs: Capture) -> str | None:
        return self._in_ram(ours.ram, theirs.ram) or self._in_picture(ours.picture, theirs.pixels)

    def _in_ram(self, ours: NDArray[np.uint16], theirs: NDArray[np.uint8]) -> str | None:
        differs = (ours != theirs) & (ours < UNWRITTEN)
        differs[0x100:0x200] = False  # What an NMI leaves on the stack depends on its exact cycle.
        for address in np.flatnonzero(differs)[:1].tolist():
            label = self._nes._symbols and self._nes._symbols.name_at(address)
            return (
                f"{label or 'RAM'} (${address:04X}) is {theirs[address]} in {self._emulator}"
                f" and {ours[address]} in the harness"
            )
        return None

    def _in_picture(self, ours: NDArray[np.uint8], theirs: NDArray[np.uint32]) -> str | None:
        pairs, firsts, counts = np.unique(
            theirs.astype(np.int64) << 8 | ours, return_index=True, return_counts=True
        )
        for index in np.argsort(-counts):  # The common pairs set the palette; a rare one is wrong.
            theirs_rgb, number = divmod(int(pairs[index]), 0x100)
            ours_rgb = rgb.DISPLAY[number * 3 : number * 3 + 3]  # Several numbers are black.
            if (
                self._their_colour.setdefault(ours_rgb, theirs_rgb) != theirs_rgb
                or self._our_colour.setdefault(theirs_rgb, ours_rgb) != ours_rgb
            ):
                y, x = divmod(int(firsts[index]), ours.shape[1])
                return (
                    f"pixel ({x}, {y}) is #{theirs_rgb:06X} in {self._emulator}"
                    f" and colour ${number:02X} in the harness; elsewhere those do not match"
                )
        return None
