"""Plants small faults in Donsol's ROM, one at a time, and counts how many the checks catch.

    python -m mutants          # every group
    python -m mutants rules    # only that group

A ROM with one such fault is a *mutant*. It goes through `verify`, then `prove` (in a group that is
not sampled), then some tests. The run fails if a group's share of caught mutants is too low.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from donsol_sim.cli.output import progress
from donsol_sim.console.target import Target
from donsol_sim.games.finding import rom_under_test
from donsol_sim.nes.cpu.cores import CoreName
from donsol_sim.parallel import results_in_order
from donsol_sim.progress import no_progress
from donsol_sim.proofs.claims import check_claims
from donsol_sim.verification.running import Job, verify
from donsol_tools.build.builder import build
from donsol_tools.build.cartridge import find_cartridge
from donsol_tools.build.origin import Origin
from donsol_tools.debuginfo.rom_match import stamped
from donsol_tools.debuginfo.symbols import Symbols
from donsol_tools.formats.ines import HEADER_SIZE, read_rom
from mutants.changes import Mutant, mutants

GAMES = 16
CARTRIDGE = find_cartridge("donsol")
TESTS = Path(__file__).parent.parent / "tests/donsol"


class Group(NamedTuple):
    """Source files whose mutants are counted together."""

    files: str
    tables: tuple[str, ...] = ()
    share: float = 0.9  # The share of its mutants that has to be caught.
    sample: int | None = 60  # With None, all are tried, and equivalent.toml explains survivors.
    tests: str = "test_animation.py test_text.py"  # For what `verify` cannot see.


GROUPS = {
    "rules": Group(
        "donsol/rules donsol/hero donsol/deck core/random", ("card_values",), 0.95, sample=None
    ),
    "drawing": Group(
        "donsol/room donsol/room_cards donsol/room_hud donsol/room_sprites donsol/room_text"
        " donsol/room_motion donsol/mood donsol/unseen core/bands core/cells core/display"
        " core/sprites core/text core/tint"
    ),
    "menus": Group(
        "donsol/title donsol/options donsol/pause donsol/ending donsol/how_to donsol/setup"
        " donsol/play donsol/moves donsol/map donsol/demo donsol/questions core/page"
        " core/deal_code core/flows"
    ),
    "journey": Group(
        "donsol/tutorial donsol/journey donsol/doors donsol/medals donsol/finale donsol/fields"
        " core/say",
        tests="test_journey.py",
    ),
    "saves": Group(
        "donsol/progress donsol/records core/save core/save_survey",
        tests="test_battery.py test_questions.py",
    ),
    "sound": Group("core/sound core/themes"),
}


def catching_check(rom: Path, chosen: list[Mutant], group: Group, number: int) -> str:
    """Return the name of the check that catches mutant `number`, or "none"."""
    data, (_, _, offset, replacement) = bytearray(rom.read_bytes()), chosen[number]
    data[HEADER_SIZE + offset : HEADER_SIZE + offset + len(replacement)] = replacement
    with tempfile.TemporaryDirectory() as folder:
        changed = Path(folder, rom.name)
        changed.write_bytes(data)
        debug_file = stamped(rom.with_suffix(".dbg").read_bytes(), read_rom(changed))
        changed.with_suffix(".dbg").write_bytes(debug_file)
        under_test = rom_under_test(Target(changed, CoreName.FAST), Origin(CARTRIDGE), None)
        if verify(Job(under_test), range(GAMES)).failure:
            return "verify"
        proves = not group.sample
        if proves and not all(finding.ok for finding in check_claims(under_test, no_progress)):
            return "prove"
        return "none" if passes_tests(changed, group.tests) else "tests"


def passes_tests(rom: Path, files: str) -> bool:
    command = [sys.executable, "-m", "pytest", "--exitfirst"]
    command += [str(TESTS / file) for file in files.split()]
    environment = os.environ | {"DONSOL_MUTANT": str(rom)}
    return subprocess.run(command, env=environment, capture_output=True).returncode == 0


def passes(name: str, group: Group, rom: Path) -> bool:
    equivalent = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text())
    files, symbols = [f"{file}.s" for file in group.files.split()], Symbols(rom.with_suffix(".dbg"))
    possible = list(mutants(read_rom(rom).prg, symbols, files, group.tables))
    chosen = Random(0).sample(possible, group.sample) if group.sample else possible
    catchers = {}
    work, jobs = partial(catching_check, rom, chosen, group), os.cpu_count() or 1
    with progress(len(chosen), f"mutants of the {name}") as advance:
        for number, check in enumerate(results_in_order(work, range(len(chosen)), jobs)):
            catchers[chosen[number]] = check
            advance()

    counts = Counter(catchers.values())
    caught = 1 - counts["none"] / len(chosen)
    survivors = [mutant for mutant in chosen if catchers[mutant] == "none"]
    for mutant in survivors:
        print(f"{mutant.source}: {mutant.name}\n  {equivalent.get(mutant.name, 'unexplained')}")
    print(
        f"{name}: {caught:.1%} of {len(chosen)} mutants caught, of {len(possible):,} possible:"
        f" {counts['verify']} by verify, {counts['prove']} more by prove,"
        f" and {counts['tests']} more by tests",
        flush=True,
    )
    explained = bool(group.sample) or all(mutant.name in equivalent for mutant in survivors)
    return caught >= group.share and explained


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        rom = build(CARTRIDGE, Path(folder)).rom
        if catching_check(rom, [Mutant("no change", "", 0, b"")], GROUPS["rules"], 0) != "none":
            sys.exit("the checks fail on the ROM as it is")
        verdicts = [passes(name, GROUPS[name], rom) for name in sys.argv[1:] or GROUPS]
    return all(verdicts)


if __name__ == "__main__":
    sys.exit(not main())
