"""Everything that the console knows, in one block of memory. A snapshot is a copy of it.

Time is counted from power-on in CPU cycles, or in PPU dots, three to a cycle.
"""

from ctypes import Structure, c_int64, c_uint8, c_uint16
from typing import Annotated

from donsol_sim.console.structs import Array, Ints, struct

NEVER = 1 << 60
NONE = -1

# A cell of RAM holds its byte, plus this flag until something stores to it.
UNWRITTEN = 0x100

PRG_LIMIT = 512 * 1024
CHR_LIMIT = 128 * 1024
HAZARD_LOG_SIZE = 32
CORE_ROUTINE_LIMIT = 16
NMI_DEPTH_LIMIT = 8
TRACE_SIZE = 1 << 15  # More instructions than a frame can hold.

CARRY, ZERO, IRQ_MASK, DECIMAL, BREAK, ALWAYS, OVERFLOW, NEGATIVE = (1 << bit for bit in range(8))


@struct
class Cpu(Structure):
    a: int
    x: int
    y: int
    s: int
    p: int
    pc: int
    cycle: int
    deadline: int  # The cycle from which the model needs a turn between instructions.
    open_bus: int  # The last byte on the data bus.
    opcode: int  # These three describe the current instruction, or the one just finished.
    instruction_at: int
    instruction_cycle: int
    irq_masked: int  # The I flag as polling sees it.
    nmi_cycle: int  # When a pending NMI's edge was seen, or NEVER.
    dma_page: int  # A pending OAM DMA, or NONE.
    jammed: int


@struct
class Board(Structure):
    mapper: int
    prg_size: int
    chr_size: int  # 0 for CHR RAM.
    has_work_ram: int
    has_bus_conflicts: int
    nametable_pages: int  # Two bits for each nametable: the kilobyte behind it.
    prg_low: int  # The offsets of the banks at $8000, $C000 and PPU $0000.
    prg_high: int
    chr_offset: int


@struct
class Ppu(Structure):
    ctrl: int
    mask: int
    in_vblank: int  # The flag in PPUSTATUS.
    oam_address: int
    v: int  # v, t, fine_x and second_write are the scroll registers v, t, x and w.
    t: int
    fine_x: int
    second_write: int
    read_buffer: int
    latch: int  # The last byte on the PPU's own data bus.
    warm: int
    odd_frame: int
    vblank_suppressed: int
    sprite_zero_dot: int  # When each flag rises, or NEVER.
    overflow_dot: int
    frame_start: int  # The dot at which scanline 0 began.
    next_event: int  # Counted from frame_start.
    due: int  # Up to this dot there is nothing to catch up on.
    lines_begun: int
    lines_ended: int
    band_count: int
    split_line: int  # Lines above it were drawn from `earlier_video`.
    rendered: int  # Whether any line of this picture had rendering on.
    picture_done: int
    counted_height: int  # The sprite height that `sprites_on_line` holds for; 0 if outdated.
    crowded: int  # Whether any line has all the sprites that it can show.


@struct
class Band(Structure):
    """The settings for the scanlines from `first_line` to the next band."""

    first_line: int
    v: int
    t: int
    fine_x: int
    ctrl: int
    mask: int
    chr_offset: int
    palette: Annotated[Ints, c_uint16 * 32]


@struct
class Video(Structure):
    nametables: Annotated[Ints, c_uint16 * 0x1000]
    chr_ram: Annotated[Ints, c_uint16 * 0x2000]
    oam: Annotated[Ints, c_uint16 * 0x100]
    palette: Annotated[Ints, c_uint16 * 32]


@struct
class Apu(Structure):
    enabled: int
    halted: int  # One bit a channel, as in `enabled`.
    lengths: Annotated[Ints, c_int64 * 4]
    frame_control: int  # The last write to $4017.
    five_step: int
    sequence_start: int
    next_step: int  # Counted from sequence_start.
    restart_cycle: int
    frame_irq_cycle: int  # When each flag rose, or NEVER.
    dmc_irq_cycle: int
    dmc_control: int
    dmc_length: int
    dmc_remaining: int
    dmc_buffer_full: int
    dmc_next_byte: int  # When the output unit next empties the buffer.


@struct
class Pads(Structure):
    held: Annotated[Ints, c_int64 * 2]
    shift: Annotated[Ints, c_int64 * 2]
    strobe: int


@struct
class Wait(Structure):
    """The last pass through a loop that may be waiting for an interrupt."""

    registers: int
    cycle: int
    period: int  # Non-zero once the loop is known to be waiting.


@struct
class Cycles(Structure):
    vblank: int
    core: int
    frame: int


@struct
class Meter(Structure):
    current: Cycles
    last: Cycles
    worst: Cycles
    worst_frame: Cycles
    charged_until: int
    vblank_cycle: int
    timing_raster: int  # Whether PPU writes are now raster effects, not late vblank work.
    core_routine_stack: int  # S once the running core routine has returned, or NONE.
    core_routine_count: int
    core_routines: Annotated[Ints, c_int64 * CORE_ROUTINE_LIMIT]


@struct
class NmiEntry(Structure):
    stack: int  # S after the pushes.
    pushed: int
    registers: int


@struct
class Guard(Structure):
    """What the hazard checks remember."""

    log_count: int
    stack_floor: int
    nmi_depth: int
    nmis: Annotated[Array[NmiEntry], NmiEntry * NMI_DEPTH_LIMIT]
    reset_frame: int
    lost_writes: int  # One bit a PPU register.
    mask_written_at: int
    mask_written_offset: int
    torn_line: int
    oam_fresh_dot: int
    oam_decayed: int
    unwritten_oam: int
    unwritten_palette: int
    unwritten_chr: int
    unwritten_nametables: Annotated[Ints, c_int64 * 4]
    may_show_unwritten: int
    inspect_picture: int


@struct
class Report(Structure):
    kind: int
    frame: int
    scanline: int
    address: int  # Of the instruction, and its place in the PRG ROM.
    prg_offset: int
    target: int  # The address that it touched, or NONE.


@struct
class Run(Structure):
    frame: int  # Frames finished since power-on.
    stop_frame: int
    stepping: int
    skip_waits: int
    call_stack: int  # S once the routine under test has returned, or NONE.


@struct
class Executed(Structure):
    address: int
    prg_offset: int
    opcode: int
    start: int
    end: int
    next_address: int  # If no interrupt comes first.
    stack: int  # S afterwards.
    waiting: int


@struct
class Trace(Structure):
    on: int
    count: int
    executed: Annotated[Array[Executed], Executed * TRACE_SIZE]


@struct
class State(Structure):
    cpu: Cpu
    board: Board
    ppu: Ppu
    apu: Apu
    pads: Pads
    wait: Wait
    meter: Meter
    guard: Guard
    run: Run
    # `Console.call` puts everything above back, and keeps the memories below.
    log: Annotated[Array[Report], Report * HAZARD_LOG_SIZE]
    lost_writes: Annotated[Array[Report], Report * 8]
    bands: Annotated[Array[Band], Band * 240]
    sprites_on_line: Annotated[Ints, c_uint8 * 256]
    ram: Annotated[Ints, c_uint16 * 0x800]
    work_ram: Annotated[Ints, c_uint16 * 0x2000]
    video: Video
    earlier_video: Video
    # Snapshots leave out the rest.
    prg: Annotated[Ints, c_uint8 * PRG_LIMIT]
    chr: Annotated[Ints, c_uint8 * CHR_LIMIT]
    trace: Trace
