"""The default core: py65emu's instruction code, on this console's bus and clock.

py65emu 0.1.0 has the official instructions right. The subclass replaces what surrounds them:
its memory, its addressing modes (which make no dummy reads), its interrupts (which never fire),
its opcode search and flag lookups (which take most of its time), and a few unofficial opcodes.
"""

from collections.abc import Callable
from itertools import repeat
from types import SimpleNamespace
from typing import Any, cast

from py65emu.cpu import CPU, FlagBit, Registers

from donsol_sim.console.model import bus, control, interrupts, waits
from donsol_sim.console.model.control import JUMP, WATCHED
from donsol_sim.console.model.memory_map import (
    IO_START,
    WORK_RAM_START,
)
from donsol_sim.console.state import BREAK, NEGATIVE, UNWRITTEN, ZERO, State
from donsol_sim.console.structs import view
from donsol_tools.opcodes import OPCODES, Mode, opcode_of

_BITS: dict[Any, int] = {key: flag.value for flag in FlagBit for key in (flag, flag.name)}
_ZERO_AND_NEGATIVE = [value & NEGATIVE | (ZERO if value == 0 else 0) for value in range(256)]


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
    def __init__(self, state: State) -> None:
        self.cycle = self.deadline = self.at = self.started = 0
        self.data = 0  # The last byte on the bus.
        # The unofficial read-modify-writes ask the memory for the byte that they have just stored.
        super().__init__(cast(Any, SimpleNamespace(read=lambda _: self.data)), disable_bcd=True)
        self.r = _Registers()
        self.op = self.opcodes[opcode_of("NOP")]  # Only NOP looks at it.
        # ctypes makes a new wrapper each time a part is looked up, so these are made once.
        parts = {field[0]: getattr(state, field[0]) for field in state._fields_}
        self.s = cast(State, SimpleNamespace(**parts))
        self.ram = view(state.ram).data
        self.prg = view(state.prg, "B").data
        self.bank = -1
        self.rom = b""  # Indexed by CPU address.
        self.busy_jumps: set[int] = set()  # Those in this ROM window that never close a wait.
        self.instructions = [self._bind(opcode) for opcode in range(256)]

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
        r, instructions, busy_jumps = self.r, self.instructions, self.busy_jumps
        opcode = self.s.cpu.opcode
        while (cycle := self.cycle) < self.deadline:
            self.at = at = r.pc
            self.started = cycle
            if 0x8000 <= at < 0xFFFF:
                self.data = opcode = self.rom[at]
                self.cycle = cycle + 1
                r.pc = at + 1
            else:
                opcode = self.nextByte()
            execute, operand, watched = instructions[opcode]
            execute(operand())
            if watched and (watched != JUMP or (r.pc <= at and at not in busy_jumps)):
                self._store(opcode)
                control.after_instruction(self.s)
                self.cycle, self.deadline = self.s.cpu.cycle, self.s.cpu.deadline
                self.started = self.s.cpu.instruction_cycle
                if watched == JUMP and r.pc >= 0x8000 and not waits.loop_period(self.s, r.pc, at):
                    busy_jumps.add(at)
        self._store(opcode)

    # The registers and the clock live in plain attributes while instructions run.

    def _load(self) -> None:
        r, cpu = self.r, self.s.cpu
        r.a, r.x, r.y, r.s, r.p, r.pc = cpu.a, cpu.x, cpu.y, cpu.s, cpu.p, cpu.pc
        self.cycle, self.deadline, self.data = cpu.cycle, cpu.deadline, cpu.open_bus
        self.at, self.started = cpu.instruction_at, cpu.instruction_cycle
        self.stack_floor = self.s.guard.stack_floor
        self._map_rom()

    def _store(self, opcode: int) -> None:
        r, cpu = self.r, self.s.cpu
        cpu.a, cpu.x, cpu.y, cpu.s, cpu.p, cpu.pc = r.a, r.x, r.y, r.s, r.p, r.pc
        cpu.cycle, cpu.open_bus, cpu.opcode = self.cycle, self.data, opcode
        cpu.instruction_at, cpu.instruction_cycle = self.at, self.started

    def _map_rom(self) -> None:
        board = self.s.board
        if self.bank != board.prg_low:
            self.bank = board.prg_low
            banks = (self.prg[start : start + 0x4000] for start in (self.bank, board.prg_high))
            self.rom = b"".join([bytes(0x8000), *banks])
            self.busy_jumps.clear()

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
        else:
            self._on_bus(bus.write, addr, value & 0xFF)
            if addr >= 0x8000:
                self._map_rom()

    def nextByte(self) -> int:
        r = self.r
        pc = r.pc
        r.pc = (pc + 1) & 0xFFFF
        if pc < 0x8000:
            return self.readByte(pc)
        self.cycle += 1
        self.data = value = self.rom[pc]
        return value

    def nextWord(self) -> int:
        r = self.r
        pc = r.pc
        if not 0x8000 <= pc < 0xFFFE:
            return self.nextByte() | self.nextByte() << 8
        r.pc = pc + 2
        self.cycle += 2
        self.data = high = self.rom[pc + 1]
        return self.rom[pc] | high << 8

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

    def _bind(self, opcode: int) -> tuple[Callable[[Any], None], Callable[[], Any], int]:
        """py65emu's method for the opcode, and what gives that method its argument."""
        theirs, ours = self.opcodes.ops[opcode], OPCODES[opcode]
        assert theirs
        method = getattr(self, theirs.opname)
        if theirs.config:
            return method, repeat(theirs.config).__next__, WATCHED[opcode]
        address = self._addressing(ours.mode, ours.stores or ours.modifies)
        if ours.mode is Mode.IMM or ours.stores or ours.modifies or ours.name in ("JMP", "JSR"):
            operand = address
        else:
            read = self.readByte

            def operand() -> int:
                return read(address())

        return (lambda _: None) if ours.name == "NOP" else method, operand, WATCHED[opcode]

    def _addressing(self, mode: Mode, writes: bool) -> Callable[[], int]:
        r, byte, word, read = self.r, self.nextByte, self.nextWord, self.readByte

        def pointer(address: int) -> int:
            """The high byte comes from the same page as the low one."""
            return read(address) | read(address & 0xFF00 | (address + 1) & 0xFF) << 8

        def in_zero_page(base: int, index: int) -> int:
            self.cycle += 1
            return (base + index) & 0xFF

        def indexed(base: int, index: int) -> int:
            """The CPU first reads before carrying into the high byte."""
            address = (base + index) & 0xFFFF
            if writes or (base ^ address) & 0xFF00:
                if IO_START <= base < WORK_RAM_START:
                    self._on_bus(bus.dummy_read, base & 0xFF00 | address & 0xFF)
                else:
                    self.cycle += 1
            return address

        modes: dict[Mode, Callable[[], int]] = {
            Mode.IMM: byte,
            Mode.ZP: byte,
            Mode.ZPX: lambda: in_zero_page(byte(), r.x),
            Mode.ZPY: lambda: in_zero_page(byte(), r.y),
            Mode.ABS: word,
            Mode.ABX: lambda: indexed(word(), r.x),
            Mode.ABY: lambda: indexed(word(), r.y),
            Mode.IZX: lambda: pointer(in_zero_page(byte(), r.x)),
            Mode.IZY: lambda: indexed(pointer(byte()), r.y),
            Mode.IND: lambda: pointer(word()),
        }
        return modes[mode]

    def rel_a(self) -> int:
        offset = self.nextByte()
        return (self.r.pc + (offset ^ 0x80) - 0x80) & 0xFFFF

    # Corrected instructions.

    def breakOperation(self, irq_type: str) -> None:
        self._store(interrupts.BRK)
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
