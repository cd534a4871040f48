"""Strings the py65emu core's hot instructions together into straight-line Python.

py65emu's method still executes each one. A run only saves the work around it: the fetch, the
addressing, and the look at the deadline. For `LDA $10` then `INX` it is:

    if (value := ram[16]) > 255: ...leave it to the core...
    method0(value)
    method1(None)

A run returns True if it ended by itself, and None if the core has to do the next instruction.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from donsol_sim.console.model.control import RETURN
from donsol_sim.console.model.memory_map import ROM_START
from donsol_tools.opcodes import OPCODES, Mode, opcode_of

LONGEST_RUN = 40
RUN_CYCLES = 8 * LONGEST_RUN  # A run starts only if the deadline is further off than this.
RAM_END = 0x800
# When a push or a pull could be a hazard.
STACK_CHECKS = dict.fromkeys(["PHA", "PHP", "JSR"], "r.s - core.stack_floor < 2") | {
    "PLA": "r.s > 254 or ram[r.s + 257] > 255",
    "RTS": "r.s > 253 or ram[r.s + 257] | ram[r.s + 258] > 255 or core.watches_returns",
}
JUMPS = (opcode_of("JMP", Mode.ABS), opcode_of("JSR", Mode.ABS))
INDEXES = {Mode.ZPX: "r.x", Mode.ZPY: "r.y", Mode.ABX: "r.x", Mode.ABY: "r.y"}

Run = Callable[[], bool | None]


class Decoded(NamedTuple):
    opcode: int
    size: int
    following: int
    last_byte: int
    method: Callable[[Any], None]
    argument: Callable[[], Any]
    watched: int
    operand: int


def make_run(core: Any, start: int, lowest: int, decode: Callable[[int], Decoded]) -> Run:
    """It follows JMP and JSR, as long as they lead to `lowest` or above."""
    writer = _Writer(core, start)
    at = start
    for _ in range(LONGEST_RUN):
        if not lowest <= at < 0xFFFD:
            break
        instruction = decode(at)
        name = OPCODES[instruction.opcode].name
        if instruction.watched not in (0, RETURN) or name == "BRK":
            return writer.finish(writer.leaving(at, None))
        writer.add_instruction(at, instruction)
        if name == "RTS" or OPCODES[instruction.opcode].mode is Mode.IND:
            return writer.finish(f"r.cycle += {writer.owed}; return True")
        at = instruction.operand if name in ("JMP", "JSR") else instruction.following
    return writer.finish(writer.leaving(at, at != start))


class _Writer:
    def __init__(self, core: Any, start: int) -> None:
        self.start = start
        self.names = {"core": core, "r": core.r, "ram": core.ram}
        self.lines: list[str] = []
        self.owed = 0  # Cycles that have passed, and that r.cycle does not count yet.

    def add(self, *lines: str) -> None:
        self.lines += lines

    def leaving(self, at: int, result: bool | None) -> str:
        return f"r.cycle += {self.owed}; r.pc = {at}; return {result}"

    def finish(self, last_line: str) -> Run:
        head = ["def run():", f" while r.cycle + {RUN_CYCLES} < r.deadline:"]
        exec("\n".join(head + [f"  {line}" for line in (*self.lines, last_line)]), self.names)
        run: Run = self.names["run"]
        return run

    def add_instruction(self, at: int, instruction: Decoded) -> None:
        op, following = OPCODES[instruction.opcode], instruction.following
        method, argument = (f"{part}{len(self.lines)}" for part in ("method", "argument"))
        self.names[method] = instruction.method
        if op.name in STACK_CHECKS:
            check = STACK_CHECKS[op.name]
            self.add(f"if {check}: {self.leaving(at, None)}", f"r.pc = {following}")
        if not self._add_in_memory(at, instruction, method, argument):
            # It may reach a device or a hazard check, so the core's whole state has to be right.
            self.names[argument] = instruction.argument
            self.add(
                f"r.instruction_cycle = cycle = r.cycle + {self.owed}",
                f"r.cycle = cycle + {instruction.size}; r.opcode = {instruction.opcode}",
                f"r.instruction_at = {at}; r.pc = {following}",
                f"r.open_bus = {instruction.last_byte}",
                f"{method}({argument}())",
                f"if r.cycle + {RUN_CYCLES} >= r.deadline: return True",
            )
            self.owed = 0

    def _add_in_memory(self, at: int, instruction: Decoded, method: str, argument: str) -> bool:
        """Adds an instruction that keeps to the registers, the RAM and the ROM, if it is one."""
        op, operand = OPCODES[instruction.opcode], instruction.operand
        following = instruction.following
        if op.mode in (Mode.IMP, Mode.IMM, Mode.REL) or instruction.opcode in JUMPS:
            self.names[argument] = instruction.argument()
            self.owed += instruction.size
            if op.mode is not Mode.REL:
                self.add(f"{method}({argument})")
                return True
            loops = (following + (operand ^ 0x80) - 0x80) == self.start
            self.add(
                f"r.pc = {following}; r.open_bus = {operand}; {method}({argument})",
                f"if r.pc != {following}:",
                f" r.cycle += {self.owed}; {'continue' if loops else 'return True'}",
            )
            return True

        give_up = self.leaving(at, None)
        index, writes = INDEXES.get(op.mode), op.stores or op.modifies
        cycles, crossing, memory = instruction.size, "", "ram"
        if op.mode in (Mode.ZPX, Mode.ZPY):
            address, cycles = f"{operand} + {index} & 255", cycles + 1
        elif op.mode is Mode.IZY and operand < 0xFF and not op.modifies:
            address, cycles, crossing = "address", cycles + 2, "low + r.y > 255"
            elsewhere = f"address >= {RAM_END}" if writes else f"{RAM_END} <= address < {ROM_START}"
            self.add(
                f"low = ram[{operand}]; high = ram[{operand + 1}]",
                "address = (high << 8) + low + r.y",
                f"if low > 255 or address > 65535 or {elsewhere}: {give_up}",
            )
            memory = f"(ram if address < {RAM_END} else core.rom)"
        elif op.mode in (Mode.ZP, Mode.ABS, Mode.ABX, Mode.ABY):
            highest = operand + 255 * bool(index)
            if ROM_START <= operand <= highest <= 0xFFFF and not writes:
                memory = "core.rom"
            elif highest >= RAM_END:
                return False
            address = f"{operand} + {index}" if index else str(operand)
            crossing = f"{index} > {255 - operand % 256}" if index else ""
        else:
            return False

        if not op.stores:
            self.add(f"if (value := {memory}[{address}]) > 255: {give_up}")
        if crossing and not writes:
            self.add(f"if {crossing}: r.cycle += 1")
        self.add(f"{method}({address if writes else 'value'})")
        self.owed += cycles + (bool(crossing) if writes else 1)
        return True
