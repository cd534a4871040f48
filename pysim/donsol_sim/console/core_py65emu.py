"""The default core: py65emu's instruction code, on this console's bus and clock.

py65emu 0.1.0 has the official instructions right. The subclass replaces what surrounds them:
its memory, its addressing modes (which make no dummy reads), its interrupts (which never fire),
its opcode search and flag lookups (which take most of its time), and a few unofficial opcodes.
"""

from collections import Counter
from collections.abc import Callable
from ctypes import Structure
from functools import lru_cache, partial
from itertools import repeat
from types import SimpleNamespace
from typing import Any, cast

from py65emu.cpu import CPU, FlagBit, Registers

from donsol_sim.console.model import bus, control, interrupts, meter, ppu_registers, waits
from donsol_sim.console.model.control import CALL, JUMP, RETURN, WATCHED
from donsol_sim.console.model.memory_map import (
    IO_START,
    ROM_START,
    WORK_RAM_START,
)
from donsol_sim.console.py65emu_runs import Decoded, Run, make_run
from donsol_sim.console.state import BREAK, NEGATIVE, UNWRITTEN, ZERO, State
from donsol_sim.console.structs import view
from donsol_tools.opcodes import OPCODES, SIZES, Mode, opcode_of

_BITS: dict[Any, int] = {key: flag.value for flag in FlagBit for key in (flag, flag.name)}
_ZERO_AND_NEGATIVE = [value & NEGATIVE | (ZERO if value == 0 else 0) for value in range(256)]
_SIGNED = [*range(128), *range(-128, 0)]

FIXED_BANK = 0xC000
BOUND_LIMIT = 8192  # Code in RAM may rewrite its operands without end.

HOT = 30  # An instruction that has been done alone this often begins a run.


def _parts(structure: Structure) -> dict[str, Any]:
    return {field[0]: getattr(structure, field[0]) for field in structure._fields_}


def _ignore(_: int) -> None:
    """An unofficial NOP reads its operand and does nothing with it."""


class _Registers(Registers):
    def getFlag(self, flag: Any) -> bool:
        return self.p & _BITS[flag] != 0

    def setFlag(self, flag: Any, v: int = True) -> None:
        if v:
            self.p |= _BITS[flag]
        else:
            self.p &= ~_BITS[flag]

    def clearFlag(self, flag: Any) -> None:
        self.p &= ~_BITS[flag]

    def ZN(self, v: int) -> None:
        self.p = self.p & 0x7D | _ZERO_AND_NEGATIVE[v]


class Py65emuCore(CPU):
    # CPython looks attributes up much more slowly once an object has over 30 outside of slots.
    __slots__ = ("at", "cycle", "data", "deadline", "opcode", "r", "ram", "rom", "s", "started")

    def __init__(self, state: State) -> None:
        self.cycle = self.deadline = self.at = self.started = self.opcode = 0
        self.data = 0  # The last byte on the bus.
        # The unofficial read-modify-writes ask the memory for the byte that they have just stored.
        super().__init__(cast(Any, SimpleNamespace(read=lambda _: self.data)), disable_bcd=True)
        self.r = _Registers()
        self.op = self.opcodes[opcode_of("NOP")]  # Only NOP looks at it.
        # ctypes makes a new wrapper each time a part is looked up, so these are made once.
        # Memory is also indexed faster through a memoryview.
        self.ram, self.prg = view(state.ram).data, view(state.prg, "B").data
        self.s = cast(State, SimpleNamespace(**_parts(state)))
        video = {name: view(memory).data for name, memory in _parts(state.video).items()}
        vars(self.s).update(video=SimpleNamespace(**video), ram=self.ram, prg=self.prg)
        self.bank = -1
        self.rom = b""  # Indexed by CPU address.
        self.decoded: dict[int, Decoded] = {}  # By address, for the ROM that is mapped.
        self.switchable: set[int] = set()  # Those of them that a change of bank outdates.
        self.steady_rom = FIXED_BANK if state.board.mapper == bus.UXROM else ROM_START
        self.runs: dict[int, Run] = {}
        self.heat: Counter[int] = Counter()
        self.bind = lru_cache(BOUND_LIMIT)(self._bind)

    def advance(self, frames: int, pad1: int, pad2: int) -> bool:
        """Returns whether the hazard log needs attention, which may be before the last frame."""
        s = self.s
        control.begin_run(s, frames, pad1, pad2)
        while True:
            self._load()
            self._run_to_deadline()
            if not control.between_instructions(s):
                return control.needs_attention(s)

    def _run_to_deadline(self) -> None:
        r, decoded, tracing = self.r, self.decoded, self.s.trace.on
        runs = {} if tracing else self.runs
        while self.cycle < self.deadline:
            run = runs.get(r.pc)
            if run and run():
                continue
            self.at = at = r.pc
            self.started = cycle = self.cycle
            instruction = decoded.get(at) or self._decode(at)
            if not run and not tracing and at >= self.steady_rom:
                self._warm_up(at)
            self.opcode, size, r.pc, self.data, execute, argument, watched, _ = instruction
            self.cycle = cycle + size
            execute(argument())
            if watched and (watched != RETURN or self.watches_returns):
                self._store()
                control.after_instruction(self.s)
                self._load_clock()
            if tracing:
                self._store()
                control.trace_instruction(self.s)
        self._store()

    def _warm_up(self, at: int) -> None:
        self.heat[at] += 1
        if self.heat[at] == HOT:
            self.runs[at] = make_run(self, at, self.steady_rom, self._decode)

    def _decode(self, at: int) -> Decoded:
        """Fetches an instruction. From ROM that has no side effects, so it is done only once."""
        opcode = self.readByte(at)
        size, watched = SIZES[opcode], WATCHED[opcode]
        operand = sum(self.readByte((at + n) & 0xFFFF) << 8 * (n - 1) for n in range(1, size))
        following = (at + size) & 0xFFFF
        in_rom = ROM_START <= at < following
        if in_rom and watched == JUMP:
            target = operand if size == 3 else following + _SIGNED[operand] & 0xFFFF
            if target >= ROM_START and not waits.loop_period(self.s, target, at):
                watched = 0
        elif in_rom and watched == CALL and not meter.is_core_routine(self.s, operand):
            watched = 0
        found = Decoded(
            opcode, size, following, self.data, *self.bind(opcode, operand), watched, operand
        )
        if in_rom:
            self.decoded[at] = found
            if at < FIXED_BANK + waits.LONGEST_LOOP:
                self.switchable.add(at)
        return found

    # The registers and the clock live in plain attributes while instructions run.

    def _load(self) -> None:
        r, cpu = self.r, self.s.cpu
        r.a, r.x, r.y, r.s, r.p, r.pc = cpu.a, cpu.x, cpu.y, cpu.s, cpu.p, cpu.pc
        self.at, self.data, self.opcode = cpu.instruction_at, cpu.open_bus, cpu.opcode
        self.stack_floor = self.s.guard.stack_floor
        self._load_clock()
        self._map_rom()

    def _load_clock(self) -> None:
        cpu = self.s.cpu
        self.cycle, self.deadline, self.started = cpu.cycle, cpu.deadline, cpu.instruction_cycle
        self.watches_returns = control.watches_returns(self.s)

    def _store(self) -> None:
        r, cpu = self.r, self.s.cpu
        cpu.a, cpu.x, cpu.y, cpu.s, cpu.p, cpu.pc = r.a, r.x, r.y, r.s, r.p, r.pc
        cpu.cycle, cpu.open_bus, cpu.opcode = self.cycle, self.data, self.opcode
        cpu.instruction_at, cpu.instruction_cycle = self.at, self.started

    def _map_rom(self) -> None:
        board = self.s.board
        if self.bank != board.prg_low:
            self.bank = board.prg_low
            banks = (self.prg[start : start + 0x4000] for start in (self.bank, board.prg_high))
            self.rom = b"".join([bytes(0x8000), *banks])
            while self.switchable:
                del self.decoded[self.switchable.pop()]

    def _on_bus(self, access: Callable[..., Any], *arguments: int) -> int:
        cpu = self.s.cpu
        cpu.cycle, cpu.open_bus = self.cycle, self.data
        cpu.instruction_at, cpu.instruction_cycle = self.at, self.started
        access(self.s, *arguments)
        self.cycle, self.deadline, self.data = cpu.cycle, cpu.deadline, cpu.open_bus
        return self.data

    # The bus. ROM and written RAM have no side effects, so they are read in place.

    def readByte(self, addr: int) -> int:
        if addr >= 0x8000:
            value = self.rom[addr]
        elif addr >= 0x800 or (value := self.ram[addr]) >= UNWRITTEN:
            return self._on_bus(bus.read, addr)
        self.cycle += 1
        self.data = value
        return value

    def writeByte(self, addr: int, value: int) -> None:
        if addr < 0x800:
            self.ram[addr] = self.data = value & 0xFF  # ASL hands over nine bits.
            self.cycle += 1
        elif 0x2000 <= addr < 0x4000:  # Most of a game's writes to devices: the shortest way there.
            cpu = self.s.cpu
            cpu.cycle, cpu.instruction_at = self.cycle, self.at
            cpu.instruction_cycle, self.data = self.started, value & 0xFF
            ppu_registers.write(self.s, addr & 7, self.data)
            self.cycle, self.deadline = self.cycle + 1, cpu.deadline
        else:
            self._on_bus(bus.write, addr, value & 0xFF)
            if addr >= 0x8000:
                self._map_rom()

    def stackPush(self, v: int) -> None:
        r = self.r
        if r.s == self.stack_floor:
            self.s.cpu.s = r.s
            self._on_bus(bus.push, v & 0xFF)
        else:
            self.writeByte(0x100 + r.s, v)
        r.s = (r.s - 1) & 0xFF

    def increment_cycle_count(self, cycles: int = 1) -> None:
        self.cycle += cycles

    increment_extra_cycle = increment_cycle_count

    # Addressing modes.

    def _bind(self, opcode: int, operand: int) -> tuple[Callable[[Any], None], Callable[[], Any]]:
        """py65emu's method for the instruction, and what gives that method its argument."""
        theirs, ours = self.opcodes.ops[opcode], OPCODES[opcode]
        assert theirs
        method = getattr(self, theirs.opname)
        if theirs.config:
            return method, repeat(theirs.config).__next__
        if ours.name == "NOP":
            method = _ignore
        writes, read = ours.stores or ours.modifies, self.readByte
        address = self._addressing(ours.mode, operand, writes)
        if writes or ours.mode is Mode.IMM or ours.name in ("JMP", "JSR"):
            return method, address or repeat(operand).__next__
        return method, (lambda: read(address())) if address else partial(read, operand)

    def _addressing(self, mode: Mode, operand: int, writes: bool) -> Callable[[], int] | None:
        """None when the operand is the address."""
        r, pointer, indexed = self.r, self._pointer, self._indexed
        modes: dict[Mode, Callable[[], int]] = {
            Mode.ZPX: lambda: self._in_zero_page(operand + r.x),
            Mode.ZPY: lambda: self._in_zero_page(operand + r.y),
            Mode.ABX: lambda: indexed(operand, r.x, writes),
            Mode.ABY: lambda: indexed(operand, r.y, writes),
            Mode.IZX: lambda: pointer(self._in_zero_page(operand + r.x)),
            Mode.IZY: lambda: indexed(pointer(operand), r.y, writes),
            Mode.IND: lambda: pointer(operand),
        }
        return modes.get(mode)

    def _pointer(self, at: int) -> int:
        """The high byte comes from the same page as the low one."""
        return self.readByte(at) | self.readByte(at & 0xFF00 | (at + 1) & 0xFF) << 8

    def _in_zero_page(self, address: int) -> int:
        self.cycle += 1
        return address & 0xFF

    def _indexed(self, base: int, index: int, writes: bool) -> int:
        """The CPU first reads before carrying into the high byte."""
        address = (base + index) & 0xFFFF
        if writes or (base ^ address) & 0xFF00:
            if IO_START <= base < WORK_RAM_START:
                self._on_bus(bus.dummy_read, base & 0xFF00 | address & 0xFF)
            else:
                self.cycle += 1
        return address

    def rel_a(self) -> int:
        target: int = self.r.pc + _SIGNED[self.data] & 0xFFFF  # The offset was fetched last.
        return target

    # Corrected instructions.

    def breakOperation(self, irq_type: str) -> None:
        self._store()
        interrupts.enter_break(self.s)
        self._load()

    def RTI(self, _: Any) -> None:
        super().RTI(_)
        self.r.p &= ~BREAK

    def ASR(self, v: int) -> None:
        self.r.setFlag("C", self.r.a & v & 1)
        self.r.a = (self.r.a & v) >> 1
        self.r.ZN(self.r.a)

    def ATX(self, v: int) -> None:
        self.LAX(v)

    def AXA(self, a: int) -> None:
        self._store_unstable(a, self.r.y, self.r.a & self.r.x)

    def SXA(self, a: int) -> None:
        self._store_unstable(a, self.r.y, self.r.x)

    def SYA(self, a: int) -> None:
        self._store_unstable(a, self.r.x, self.r.y)

    def XAS(self, a: int) -> None:
        self.r.s = self.r.a & self.r.x
        self._store_unstable(a, self.r.y, self.r.s)

    def _store_unstable(self, address: int, index: int, value: int) -> None:
        """The value mixes with the address's high byte, and replaces it when a page is crossed."""
        base_page = ((address - index) & 0xFFFF) >> 8
        value &= base_page + 1
        self.writeByte(address if base_page == address >> 8 else value << 8 | address & 0xFF, value)
