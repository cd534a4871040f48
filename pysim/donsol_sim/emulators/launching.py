"""Opens a ROM in an emulator's own window, for a person to play."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from donsol_sim.emulators import Emulator
from donsol_tools.errors import DonsolError
from donsol_tools.programs import find_program

FCEUX_KEYS = "the arrows, F for A, D for B, S for Select, Enter for Start"
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


class Launcher(NamedTuple):
    name: str  # As the user gave it.
    command: list[str]

    @property
    def is_fceux(self) -> bool:
        return Path(self.name).stem.lower().startswith(Emulator.FCEUX)

    def require_display(self, rom: Path) -> None:
        has_display = sys.platform != "linux" or any(map(os.environ.get, DISPLAY_VARIABLES))
        if self.name == Emulator.FCEUX and not has_display:
            raise DonsolError(f"{rom} is built, but there is no display for FCEUX to open it on")

    def open(self, rom: Path) -> None:
        """Returns when the emulator is closed."""
        if status := subprocess.run([*self.command, str(rom.absolute())]).returncode:
            raise DonsolError(f"{self.name} failed with status {status}")


def find_launcher(emulator: str) -> Launcher:
    """`emulator` is a command line, or a program's path, which may hold spaces."""
    try:
        name, *arguments = [emulator] if Path(emulator).is_file() else shlex.split(emulator)
    except ValueError:
        raise DonsolError(f"--emulator {emulator!r} is not a command") from None
    return Launcher(name, [find_program(name), *arguments])
