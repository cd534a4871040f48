"""Runs the benchmarks and prints a table. To run only some: python -m benchmarks frames art"""

import sys
import tempfile
from pathlib import Path

from benchmarks import art, commands, exploring, frames, journey, page, simulator, verifying
from donsol_tools.build.builder import build
from donsol_tools.build.cartridge import find_cartridge

with tempfile.TemporaryDirectory() as folder:
    cartridge = find_cartridge("donsol")
    rom = build(cartridge, Path(folder)).rom
    parts = {
        "start": commands.start_rows(rom, Path(folder)),
        "make": commands.make_rows(Path(folder)),
        "games": frames.game_rows(),
        "frames": frames.rows(rom, cartridge.manifest),
        "explore": exploring.game_rows(),
        "goals": exploring.goal_rows(rom, Path(folder)),
        "planted": exploring.planted_rows(Path(folder)),
        "verify": verifying.rows(rom, cartridge),
        "profile": commands.profile_rows(Path(folder)),
        "simulator": simulator.rows(),
        "journey": journey.rows(),
        "art": art.rows(cartridge, Path(folder)),
        "page": page.rows(rom, Path(folder)),
    }
    for name in sys.argv[1:] or parts:
        for row in parts[name]:
            verdict = {None: "", True: "met", False: "MISSED"}[row.met]
            print(f"{row.what:<32}{row.figure:>20}  {row.ratio:<44} {verdict}".rstrip(), flush=True)
