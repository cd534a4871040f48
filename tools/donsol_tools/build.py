"""From a cartridge's folder to a .nes file."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from donsol_tools import cc65
from donsol_tools.art.assembly import assembly_files
from donsol_tools.art.compiler import Art, compile_art
from donsol_tools.art.faults import explaining_faults
from donsol_tools.art.folders import find_pictures
from donsol_tools.art.tiles import TILE_LIMIT
from donsol_tools.cartridge import Cartridge
from donsol_tools.fceux_labels import label_files
from donsol_tools.files import write_all
from donsol_tools.ines import read_rom
from donsol_tools.symbols import Symbols

RAM_SIZE = 0x800
STACK_SIZE = 0x100
TILE_BYTES = 16


class Use(NamedTuple):
    used: int
    total: int


@dataclass(frozen=True)
class Build:
    rom: Path
    usage: dict[str, Use]
    notes: list[str]


def build(
    cartridge: Cartridge,
    output: Path,
    art_folder: Path | None = None,
    palette_file: Path | None = None,
) -> Build:
    """Writes the ROM, its debug file and its label files, or leaves the earlier ones alone."""
    name = cartridge.manifest.name
    sources, notes = find_pictures(cartridge, art_folder)
    with explaining_faults(sources, output):
        art = compile_art(sources, palette_file)

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        write_all(scratch, assembly_files(art))
        folders = {cartridge.folder: name, cartridge.core: "core", scratch: "generated"}
        code = [
            file
            for folder in (cartridge.core, cartridge.folder, scratch)
            for file in sorted(folder.glob("[!.]*.s"))
        ]
        linked = cc65.assemble_and_link(name, code, cartridge.core / "nrom.cfg", folders, scratch)
        symbols = Symbols(scratch / f"{name}.dbg")
        rom = read_rom(scratch / f"{name}.nes")

    files = {f"{name}.nes": linked.rom, f"{name}.dbg": linked.debug_file}
    write_all(output, files | label_files(f"{name}.nes", symbols))
    usage = _usage(symbols, art, len(rom.prg), len(rom.chr))
    return Build(output / f"{name}.nes", usage, notes + art.notes + linked.warnings)


def _usage(symbols: Symbols, art: Art, prg_size: int, chr_size: int) -> dict[str, Use]:
    segments = symbols.segments.values()
    background, sprites = len(art.background.tiles), len(art.sprites.tiles)
    variables = sum(segment.size for segment in segments if segment.prg_offset is None)
    return {
        "prg": Use(sum(segment.size for segment in segments if segment.start >= 0x8000), prg_size),
        "chr": Use((background + sprites) * TILE_BYTES, chr_size),
        "ram": Use(variables + STACK_SIZE, RAM_SIZE),
        "background_tiles": Use(background, TILE_LIMIT),
        "sprite_tiles": Use(sprites, TILE_LIMIT),
    }
