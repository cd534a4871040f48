"""The two cores leave the very same machine."""

import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from donsol_sim import Console
from donsol_sim.console.boards.catalogue import BOARDS
from donsol_sim.console.cores import core_fast
from donsol_sim.games.donsol import planner
from donsol_tools.analysis.opcodes import OPCODES
from machines import assert_same, consoles
from support import at_title, play
from tiny_rom import assemble, nes2_header

JAMS = {number for number, opcode in enumerate(OPCODES) if opcode.name == "JAM"}


@pytest.mark.parametrize("seed", [0, 5])
@pytest.mark.slow
def test_whole_games(rom, seed):
    pilot = at_title(rom, "fast")
    play(pilot, planner.plan(seed))
    setups = ("py65emu", 1), ("fast", 1), ("fast", 0)
    reference, *others = consoles(rom, *setups, power_on=seed, core_routines=["pad_read"])
    for pad in pilot.pads:
        for nes in (reference, *others):
            nes.run(1, pad & 0xFF, pad >> 8)
        for nes in others:
            assert_same(reference, nes)


def random_rom(seed):
    """Random bytes, leaning toward the devices' addresses, on each board and region in turn."""
    rng = random.Random(seed)
    code = bytearray()
    while len(code) < 0x8000:
        opcode = rng.choice([n for n in range(256) if n not in JAMS])
        page = rng.choice([0, 1, 7, 0x1F, 0x20, 0x3F, 0x40, 0x50, 0x60, 0xFF, rng.randrange(256)])
        low = rng.choice([rng.randrange(0x18), rng.randrange(256)])
        code += bytes([opcode, low, page])[: OPCODES[opcode].size]
    header = nes2_header([*BOARDS][seed], 32, seed % 2 * 8, battery=8, region=(0, 1, 3)[seed % 3])
    Path("random.nes").write_bytes(header + code[:0x8000] + rng.randbytes(0x2000 * header[5]))
    return Path("random.nes")


def test_random_programs_over_all_opcodes():
    executed = set()
    for seed in range(len(BOARDS)):
        rng = random.Random(seed)
        slow, fast = consoles(random_rom(seed), ("py65emu", 1), ("fast", 1), power_on=seed)
        for step in range(8_000):
            # Random code soon jams or loops, so it is sent elsewhere every few instructions.
            target = rng.randrange(0x8000, 0x10000) if step % 12 == 0 else None
            for nes in (slow, fast):
                if target:
                    nes._state.cpu.pc, nes._state.cpu.jammed = target, 0
                if not nes._state.cpu.jammed:
                    nes.run(0, seed, step)
                    nes.step()
            assert bytes(slow._state.cpu) == bytes(fast._state.cpu), OPCODES[slow._state.cpu.opcode]
            executed.add(slow._state.cpu.opcode)
            if step % 500 == 0:
                assert_same(slow, fast)
        for nes in (slow, fast):
            nes.run(2)
        assert_same(slow, fast)
    assert len(executed) == 256


# Nothing answers at $60xx, so the CPU fetches the last byte on the bus, and $60 is RTS.
AWKWARD_LOOPS = {
    "a return address changed": "jsr skip | inx | jmp loop | skip: tsx | inc $101,x | ldx 1 | rts",
    "a return to the open bus": "jsr away | jmp loop | away: lda #$60 | pha | pha | rts",
    "a jump to the open bus": "jsr away | jmp loop | away: jmp $6060",
    "a return that was never pushed": "store 1, $4C | store 2, <loop | store 3, >loop"
    " | ldx #$80 | txs | rts",
    "half a pointer": "store 3, 0 | store 0, 5 | store $100, 7 | ldy #0 | ldx 4 | lda (2),y"
    " | sta 4 | jmp loop",
    "a branch to the next instruction": "lsr | bcc *+2 | inx | txa | jmp loop",
    "shifts in memory": "inc 1 | lda 1 | sta 2 | asl 2 | lda 2 | rol 2 | jmp loop",
    "a stack that overflows": "pha | jsr loop",
    "a stack that underflows": "pla | inx | jmp loop",
}


@pytest.mark.parametrize("name", AWKWARD_LOOPS)
def test_awkward_loops(name):
    rom = assemble(f"store 1, 0 | loop: {AWKWARD_LOOPS[name]}")
    slow, fast = consoles(rom, ("py65emu", 1), ("fast", 1))
    for nes in (slow, fast):
        nes.run(2)
    assert_same(slow, fast)


def test_the_cache_is_named_after_every_file_that_is_compiled(monkeypatch):
    usual = core_fast.cache_folder()
    read = Path.read_bytes
    for name in (
        "bus.py",
        "apu.py",
        "interpreter.py",
        "mmc3.py",
        "irq_line.py",
        "state.py",
        "opcodes.py",
        "core_fast.py",
    ):
        monkeypatch.setattr(Path, "read_bytes", lambda p, n=name: read(p) + b"#" * (p.name == n))
        assert core_fast.cache_folder() != usual, name


def test_a_second_process_loads_the_compiled_core(rom):
    Console(rom, "fast")
    code = "import sys, donsol_sim; donsol_sim.Console(sys.argv[1], 'fast')"
    traced = {**os.environ, "NUMBA_DEBUG_CACHE": "1"}
    done = subprocess.run([sys.executable, "-c", code, rom], capture_output=True, env=traced)
    assert b"data loaded" in done.stdout
    assert b"Compiling" not in done.stderr


def test_without_numba_the_fast_core_says_how_to_get_it(rom):
    code = "import sys; sys.modules['numba'] = None; from donsol_sim.cli import main; main()"
    command = [sys.executable, "-c", code, "check", rom, "--core", "fast"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "pip install numba" in done.stderr) == (2, True)
