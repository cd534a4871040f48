"""Presses buttons and waits for the cartridge's `ready` flag, recording the input."""

from donsol_sim.console.console import Console
from donsol_sim.console.state import UNWRITTEN

PATIENCE_FRAMES = 300
# Emulators differ by a few frames at power-on, so the first press waits for the slowest.
BOOT_MARGIN_FRAMES = 8


class Hang(Exception):
    pass


class Pilot:
    def __init__(self, nes: Console) -> None:
        self.nes = nes
        self.pads: list[int] = []  # One for each frame so far.
        self._ram = nes._state.ram
        self._ready = nes.address("ready") & 0x7FF

    def boot(self) -> None:
        self._settle()
        self._run(BOOT_MARGIN_FRAMES, 0)

    def press(self, button: int, at_least: int = 2) -> None:
        """Holds the button for one frame, and lets go for the rest."""
        self._run(1, button)
        self._run(at_least - 1, 0)
        self._settle()

    def _run(self, frames: int, pad: int) -> None:
        self.nes.run(frames, pad)
        self.pads += [int(pad)] * frames

    def _settle(self) -> None:
        for _ in range(PATIENCE_FRAMES):
            if 0 < self._ram[self._ready] < UNWRITTEN:
                return
            self._run(1, 0)
        s = self.nes._state
        raise Hang(
            f"the ROM hangs: `ready` stayed 0 for {PATIENCE_FRAMES} frames,"
            f" and the CPU {'has halted' if s.cpu.jammed else 'is'} at {self.nes._locate()}"
        )
