"""The art and the music that a ROM's screen and sound are held to, read from their own files."""

from dataclasses import dataclass, field
from pathlib import Path

from donsol_sim.conformance.pictures import Sheet, sheets_of
from donsol_sim.debugging.target import Target
from donsol_tools.art import assembly as art_assembly
from donsol_tools.art.compiler import Art, compile_art
from donsol_tools.build import origin as origins
from donsol_tools.build.art_folders import find_pictures
from donsol_tools.build.origin import ART_CHECKSUM, MUSIC_CHECKSUM, Origin
from donsol_tools.errors import DonsolError
from donsol_tools.formats.ines import read_rom
from donsol_tools.formats.symbols import Symbols
from donsol_tools.music.score import MUSIC_FILE, Music, read_music


@dataclass(frozen=True)
class Assets:
    """None for what is not known, and then `unchecked` says why."""

    sheets: dict[str, Sheet] | None = field(default_factory=dict)
    music: Music | None = None
    unchecked: dict[str, str] = field(default_factory=dict)


def assets_of(target: Target, asked: Origin) -> Assets:
    """An art folder that is asked for is taken at its word. Other files have to fit the ROM."""
    symbols, rom = Symbols(target.symbols_path), target.rom
    try:
        recorded = origins.read_origin(rom) or asked
    except DonsolError:  # The checksums tell whether the cartridge's own files will do.
        recorded = asked
    origin, unchecked = asked if asked.art else recorded, {}
    art = compile_art(find_pictures(origin.cartridge, origin.art)[0], origin.palette)
    if not asked.art and not _is_in(art, rom, symbols):
        unchecked["screen"] = f"{rom} was built from other pictures; name their folder with --art"
    music_file = recorded.cartridge.folder / MUSIC_FILE
    music = read_music(music_file)
    if MUSIC_CHECKSUM not in symbols:
        unchecked["sound"] = f"{rom} does not say what music it was built from; build it again"
    elif symbols[MUSIC_CHECKSUM].value != origins.music_checksum(music):
        unchecked["sound"] = f"{rom} was built from other music than its cartridge has now"
    sheets = None if "screen" in unchecked else sheets_of(art)
    return Assets(sheets, None if "sound" in unchecked else music, unchecked)


def _is_in(art: Art, rom: Path, symbols: Symbols) -> bool:
    if ART_CHECKSUM in symbols:
        return symbols[ART_CHECKSUM].value == origins.art_checksum(art)
    if art.split:  # Release 1, which kept no checksum, had no windows.
        return False
    prg, files = read_rom(rom).prg, art_assembly.assembly_files(art)
    return all(data in prg for name, data in files.items() if name.endswith(".bin"))
