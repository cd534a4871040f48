"""Builds a cartridge folder into a .nes file, with its debug files.

    built = build(find_cartridge("donsol"), Path("build"))

The build compiles the art and the music to assembly, links that with the game and the core, and
checks the worst-case cycle counts against cart.toml's budgets. It returns the memory used.
"""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from donsol_tools.analysis.timing import Bounds, find_bounds
from donsol_tools.art import assembly as art_assembly
from donsol_tools.art.assembly import TileRom
from donsol_tools.art.compiler import Art, compile_art
from donsol_tools.art.faults import explaining_faults
from donsol_tools.art.streaming import tiles_needed
from donsol_tools.art.tiles import TILE_BYTES, TILE_LIMIT
from donsol_tools.build import cc65, origin, texts
from donsol_tools.build.art_folders import find_pictures
from donsol_tools.build.cartridge import MANIFEST, Cartridge, Manifest
from donsol_tools.build.origin import BuiltAssets, Origin, assets_file, pictures_of
from donsol_tools.debuginfo import allowances
from donsol_tools.debuginfo.fceux_labels import fceux_label_files
from donsol_tools.debuginfo.rom_match import stamped
from donsol_tools.debuginfo.segments import Memory
from donsol_tools.debuginfo.symbols import Symbols
from donsol_tools.errors import CheckFailed, DonsolError
from donsol_tools.files import write_all
from donsol_tools.formats.ines import CHR_BANK_SIZE, PRG_BANK_SIZE, Rom, parse_rom
from donsol_tools.music import assembly as music_assembly
from donsol_tools.music.score import MUSIC_FILE, Music, read_music
from donsol_tools.programs import CC65_ENCODING

RAM_SIZE = 0x800
STACK_SIZE = 0x100


class Usage(NamedTuple):
    used: int
    total: int


@dataclass(frozen=True)
class Build:
    rom: Path
    usage: dict[str, Usage]  # In bytes.
    tiles: dict[str, Usage]  # By screen, and for the sprites.
    bounds: Bounds | None
    notes: list[str]
    # The contents of the ROM and the debug file, since another build may replace the files.
    image: Rom
    debug_text: str
    origin: Origin


def build(
    cartridge: Cartridge,
    output: Path,
    art_folder: Path | None = None,
    palette_file: Path | None = None,
    bounded: bool = True,
    music: Music | None = None,
) -> Build:
    """Write the ROM and its debug files into `output`. A failed build leaves the old ones there.

    With `bounded`, raise CheckFailed unless static analysis shows that the ROM keeps its budgets.
    `music` replaces the cartridge's own music.
    """
    name = cartridge.manifest.name
    board_code, config = cartridge.board_files
    sources, notes = find_pictures(cartridge, art_folder)
    with explaining_faults(sources, output):
        art = compile_art(sources, palette_file)
    music = music or read_music(cartridge.folder / MUSIC_FILE)
    tile_rom = TileRom() if cartridge.manifest.tile_rom else None

    # After Ctrl-C, ca65 may still be in the folder, and Windows then refuses to delete it.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        scratch = Path(temporary)
        write_all(scratch, art_assembly.assembly_files(art, tile_rom, art_folder))
        write_all(scratch, music_assembly.assembly_files(music))
        write_all(scratch, allowances.assembly_files(cartridge.allowances))
        write_all(scratch, origin.assembly_files(art, music))
        write_all(scratch, _settings_file(cartridge.manifest))
        if cartridge.manifest.text:
            characters = art_assembly.font_characters(art, art_folder)
            write_all(scratch, texts.assembly_files(cartridge, characters))
        folders = {cartridge.folder: name, cartridge.core: "core", scratch: "generated"}
        code = [
            file
            for folder in (cartridge.core, cartridge.folder, scratch)
            # By name, since paths sort regardless of case on Windows, and the order is the ROM's.
            for file in sorted(folder.glob("[!.]*.s"), key=lambda path: path.name)
        ]
        with cc65.explaining_errors(cartridge):
            linked = cc65.assemble_and_link(name, [*code, board_code], config, folders, scratch)
        symbols = Symbols(scratch / f"{name}.dbg")
        rom = parse_rom(output / f"{name}.nes", linked.rom)
    if _saved_bytes(symbols) and not rom.battery:
        raise DonsolError(f"{cartridge.folder / MANIFEST}: the segment SAVE needs `battery = true`")
    bounds = _check_bounds(rom, symbols, cartridge.manifest) if bounded else None

    assets, debug_file = BuiltAssets(pictures_of(art), music), stamped(linked.debug_file, rom)
    source = Origin(cartridge, art_folder, palette_file, assets)
    files = linked.copies | fceux_label_files(f"{name}.nes", symbols)
    # Both records hold the ROM's checksum, so that a stale one is noticed after an interruption.
    files |= assets_file(assets, rom) | origin.record_file(source, rom)
    write_all(output, files | {f"{name}.nes": rom.data, f"{name}.dbg": debug_file})
    tiles, usage = _tile_usage(art), _memory_usage(symbols, art, rom, tile_rom)
    notes += [*art.notes, *linked.warnings, *filter(None, [cartridge.upgrade_advice])]
    text = debug_file.decode(CC65_ENCODING, errors="replace")
    return Build(rom.path, usage, tiles, bounds, notes, rom, text, source)


def _settings_file(manifest: Manifest) -> dict[str, bytes]:
    """Pass the settings of cart.toml to the assembly, as settings.inc."""
    heading = "; Made by the build. Change cart.toml, not this file."
    settings = f"BATTERY = {manifest.battery:d}", f"TILE_ROM = {manifest.tile_rom:d}"
    lines = [heading, ".ifndef BATTERY", *settings, f"HAS_TEXT = {manifest.text:d}", ".endif", ""]
    return {"settings.inc": "\n".join(lines).encode()}


def _check_bounds(rom: Rom, symbols: Symbols, manifest: Manifest) -> Bounds:
    budgets = manifest.budgets
    bounds = find_bounds(rom, symbols, budgets.core_routines, manifest)
    for name, budget in zip(("vblank", "core"), budgets.limits(rom.region), strict=False):
        if (bound := getattr(bounds, name)) > budget:
            raise CheckFailed(
                f"the worst case takes {bound:,} cycles of the {name} budget, which is {budget:,};"
                " `donsol profile` shows where cycles go"
            )
    return bounds


def _saved_bytes(symbols: Symbols) -> int:
    return sum(segment.size for segment in symbols.segments.values() if segment.name == "SAVE")


def _tile_usage(art: Art) -> dict[str, Usage]:
    """Count each screen's tiles. One with windows gets two counts: above them and below them."""
    counts: dict[str, int] = {}
    for name, table in (art.screens | {"sprites": art.sprites}).items():
        if art.split and name == art.split.screen:
            counts |= {name: len(art.split.bands[0]), f"{name} foot": len(art.split.bands[-1])}
        else:
            counts[name] = tiles_needed(table)
    return {name: Usage(count, TILE_LIMIT) for name, count in counts.items()}


def _memory_usage(
    symbols: Symbols, art: Art, rom: Rom, tile_rom: TileRom | None
) -> dict[str, Usage]:
    prg_size, saved = len(rom.prg), _saved_bytes(symbols)
    banks: Counter[int | None] = Counter()
    for segment in symbols.segments.values():
        if segment.memory is Memory.RAM:
            banks[None] += segment.size
        elif segment.prg_offset is not None:
            banks[segment.prg_offset // PRG_BANK_SIZE] += segment.size
    ram = banks.pop(None) + STACK_SIZE - saved
    if tile_rom:
        tiles = Usage(len(tile_rom.used), len(rom.chr))
    else:
        count = max(map(tiles_needed, art.screens.values())) + len(art.sprites.tiles)
        tiles = Usage(count * TILE_BYTES, CHR_BANK_SIZE)
    return {
        "prg": Usage(banks.total(), prg_size),
        "code": Usage(banks[prg_size // PRG_BANK_SIZE - 1], PRG_BANK_SIZE),
        "data": Usage(banks[0], PRG_BANK_SIZE),
        "chr": tiles,
        "ram": Usage(ram, RAM_SIZE),
    } | ({"save": Usage(saved, rom.battery_ram)} if rom.battery_ram else {})
