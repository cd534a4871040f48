"""Writes compiled art as ca65 source: art.s, art.inc and the binary files that art.s includes.

docs/new-cartridge.md lists the labels and constants that a game can use.
"""

from dataclasses import dataclass, field
from pathlib import Path

from donsol_tools.art.compiler import Art, Sheet, attribute_bytes
from donsol_tools.art.low_priority import FIRST_CHARACTER, FONT, is_coloured
from donsol_tools.art.split_screen import BANK_TILES, Split
from donsol_tools.art.streaming import lay_out
from donsol_tools.art.tiles import TILE_BYTES, TILE_LIMIT, PatternTable, Placed
from donsol_tools.errors import DonsolError
from donsol_tools.formats.ca65_source import HEADING, byte_table
from donsol_tools.formats.ines import CHR_BANK_SIZE, PRG_BANK_SIZE

ART_BANKS = range(1, 7)  # As in core/boards/banked.cfg.
BANK_START = 0x8000
RESET_STUB_SIZE = 16  # On the MMC1, each bank ends in one.
SPRITE_LIMIT = 63
NO_PALETTE = 0xFF
BANK_SIZE = BANK_TILES * TILE_BYTES
MOST_BANKS = 256  # The most that an MMC3 can address.


class TileRom:
    """A cartridge's CHR ROM, which is filled in banks of 1 KB."""

    def __init__(self) -> None:
        self.used = b""

    def add(self, banks: bytes) -> int:
        """Append whole banks, and return the number of the first."""
        first, self.used = len(self.used) // BANK_SIZE, self.used + banks
        if len(self.used) > MOST_BANKS * BANK_SIZE:
            raise DonsolError(f"the art does not fit the cartridge's {MOST_BANKS} KB of tile ROM")
        return first

    def chip(self) -> bytes:
        """Return the contents, padded to a power of two as ROM chips are."""
        return self.used.ljust(max(CHR_BANK_SIZE, 1 << (len(self.used) - 1).bit_length()), b"\xff")


@dataclass
class _Output:
    """What has been generated so far. Bulky data goes into `banks`, and the rest into RODATA."""

    tile_rom: TileRom | None
    tables: dict[str, bytes] = field(default_factory=dict)
    lists: dict[str, list[bytes]] = field(default_factory=dict)  # Each gets a table of addresses.
    addresses: dict[str, list[str]] = field(default_factory=dict)  # Tables of other labels.
    constants: dict[str, int] = field(default_factory=dict)
    banks: dict[int, bytes] = field(default_factory=lambda: dict.fromkeys(ART_BANKS, b""))

    def store(self, data: bytes) -> bytes:
        """Put data into a switched bank. Return its far address: low byte, high byte, bank."""
        for bank, held in self.banks.items():
            if len(held) + len(data) <= PRG_BANK_SIZE - RESET_STUB_SIZE:
                self.banks[bank] += data
                return (BANK_START + len(held)).to_bytes(2, "little") + bytes([bank])
        raise DonsolError(f"the art does not fit the cartridge's {len(ART_BANKS)} banks of 16 KB")


def assembly_files(
    art: Art, tile_rom: TileRom | None = None, repainted: Path | None = None
) -> dict[str, bytes]:
    """Return the generated files by name.

    Tiles go into `tile_rom`, or without one into PRG ROM, from where the game copies them to CHR
    RAM. `repainted` is the folder given with --art, if any.
    """
    output = _Output(tile_rom)
    output.tables["art_sprite_palettes"] = art.sprites.palette_bytes()
    if tile_rom:
        output.constants["art_sprite_bank"] = tile_rom.add(_pattern_table(art.sprites))
    else:
        output.tables["art_sprite_tiles"] = output.store(_pattern_table(art.sprites))
    for sheet in art.sheets:
        name = f"art_{sheet.picture.source.name}"
        if sheet.picture.is_screen:
            _add_screen(output, name, sheet, art.split if sheet.picture.source.windows else None)
        else:
            _add_sheet(output, name, sheet, art.split)
    _add_windows(output, art)
    _add_blank_characters(output, art, repainted)
    _add_inks(output, art)
    _add_tints(output, art)
    output.constants["art_rom_banks"] = len(tile_rom.chip()) // CHR_BANK_SIZE if tile_rom else 0

    include = [f".global {label}" for label in (*output.tables, *output.lists, *output.addresses)]
    constants = [f"{name.upper()} = {value}" for name, value in output.constants.items()]
    include += [".ifndef ART_INK_COUNT", *constants, ".endif"]  # It may be included twice.
    source = ['.include "art.inc"', ".rodata"]
    source += [byte_table(label, data) for label, data in output.tables.items()]
    source += [f"{label}: .addr {', '.join(to)}" for label, to in output.addresses.items()]
    for label, items in output.lists.items():
        source += [f"{label}:", *(f"    .addr @cell{number}" for number in range(len(items)))]
        source += [byte_table(f"@cell{number}", data) for number, data in enumerate(items)]
    source += [f'.segment "ART{bank}"\n.incbin "art{bank}.bin"' for bank in ART_BANKS]
    files = {f"art{bank}.bin": data for bank, data in output.banks.items()}
    if tile_rom:
        files["tiles.bin"] = tile_rom.chip()
        source.append('.segment "TILES"\n.incbin "tiles.bin"')
    return files | {
        "art.inc": "\n".join([HEADING, *include, ""]).encode(),
        "art.s": "\n".join([HEADING, *source, ""]).encode(),
    }


def _add_screen(output: _Output, name: str, sheet: Sheet, split: Split | None) -> None:
    """Store a screen in the form that the core's display_load reads."""
    tiles = split.outer_tables() if split else _pattern_table(sheet.table)
    data = sheet.nametable() + sheet.table.palette_bytes()
    if output.tile_rom:
        output.tables[name] = output.store(data + bytes([output.tile_rom.add(tiles), bool(split)]))
    else:
        output.tables[name] = output.store(tiles + data)


def _add_windows(output: _Output, art: Art) -> None:
    output.constants["art_edge_count"] = len(art.split.edges) if art.split else 0
    if art.split:
        banked = next(sheet.picture for sheet in art.sheets if sheet.picture.source.banked)
        (top, lefts), (width, height) = art.split.windows, banked.cell
        output.tables["art_window_lefts"] = bytes(left // 8 for left in lefts)
        output.constants |= {f"art_edge{n}": row for n, row in enumerate(art.split.edges)}
        output.constants |= {
            "art_window_top": top // 8,
            "art_window_columns": width // 8,
            "art_window_rows": height // 8,
            "art_window_first_bank": output.tables[f"art_{banked.source.name}"][0],
        }


def _add_blank_characters(output: _Output, art: Art, repainted: Path | None) -> None:
    """Define a constant for each blank character of the font, so that text.inc can refuse it."""
    blanks = (code for code, is_drawn in _font_codes(art, repainted).items() if not is_drawn)
    output.constants |= {f"art_font_lacks_{code}": 1 for code in blanks}


def font_characters(art: Art, repainted: Path | None) -> str:
    """Return the characters of ASCII that a text may use."""
    codes = _font_codes(art, repainted)
    return "".join(chr(code) for code in codes if codes[code] and code <= ord("~"))


def _font_codes(art: Art, repainted: Path | None) -> dict[int, bool]:
    """Return whether each of the font's characters is drawn, as opposed to left blank.

    All count as drawn in a font from --art, because its artist cannot change the game's text.
    """
    for sheet in art.sheets:
        source = sheet.picture.source
        if source.name == FONT:
            space, *others = (placed.tile for cell in sheet.cells for placed in cell)
            trusted, codes = source.path.parent == repainted, enumerate(others, FIRST_CHARACTER + 1)
            return {FIRST_CHARACTER: True} | {n: trusted or tile != space for n, tile in codes}
    return {}


def _add_inks(output: _Output, art: Art) -> None:
    """Number the inks for use in strings: 0 ends a string, 1 is the plain font, and 2 the first."""
    own = [sheet for sheet in art.sheets if sheet.picture.source.ink]
    output.constants["art_ink_count"] = len(own)
    if not own:
        return
    font = next(sheet for sheet in art.sheets if sheet.picture.source.name == FONT)
    output.constants["ink_plain"] = 1
    for number, sheet in enumerate(own, 2):
        output.constants[f"ink_{sheet.picture.source.name}"] = number
        if not is_coloured(sheet.picture, font.picture):
            output.tables[f"art_{sheet.picture.source.name}_palettes"] = bytes([NO_PALETTE])
    names = [f"art_{sheet.picture.source.name}" for sheet in own]
    output.addresses["art_inks"] = names
    output.tables["art_ink_palettes"] = b"".join(output.tables[f"{n}_palettes"] for n in names)


def _add_tints(output: _Output, art: Art) -> None:
    output.constants["art_tint_count"] = len(art.tints.palettes) if art.tints else 0
    if art.tints:
        output.tables["art_tint_walls"] = attribute_bytes(art.tints.walls.astype("uint8") * 0b11)
        output.tables["art_tint_fills"] = bytes(0b01010101 * n for n in art.tints.palettes)


def _add_sheet(output: _Output, name: str, sheet: Sheet, split: Split | None) -> None:
    """Store a sheet in the form that suits its kind, and define its sizes."""
    source, (columns, rows) = sheet.picture.source, (pixels // 8 for pixels in sheet.picture.cell)
    sizes = {"columns": columns, "rows": rows, "count": len(sheet.cells)}
    cells = [[placed.tile for placed in cell] for cell in sheet.cells]
    by_column = [[tile for x in range(columns) for tile in cell[x::columns]] for cell in cells]
    if not source.sprites:
        output.tables[f"{name}_palettes"] = bytes(cell[0].attributes for cell in sheet.cells)

    if source.sprites:
        output.lists[name] = [_sprite_list(sheet, cell, columns) for cell in sheet.cells]
    elif source.banked:
        assert split and output.tile_rom
        banks = (split.banks([sheet.table.tiles[tile] for tile in cell]) for cell in cells)
        output.tables[name] = bytes(map(output.tile_rom.add, banks))
    elif source.slots:
        layout = lay_out(sheet.table)
        sizes |= {"first_tile": len(layout.resident), "slot_tiles": layout.slot_tiles}
        sizes["slots"] = layout.slots
        owns = [*map(layout.own_tiles, by_column)]
        stored = map(bytes.__add__, map(layout.maps, by_column), map(sheet.table.chr_bytes, owns))
        output.tables[name] = b"".join(map(output.store, stored))
        output.tables[f"{name}_tile_counts"] = bytes(map(len, owns))
    elif columns * rows > 1 and source.cell != source.size:
        output.lists[name] = [*map(bytes, by_column)]
    else:  # A plain table of tiles, such as a font.
        output.tables[name] = bytes(tile for cell in cells for tile in cell)
    output.constants |= {f"{name}_{what}": size for what, size in sizes.items()}


def _sprite_list(sheet: Sheet, cell: list[Placed], columns: int) -> bytes:
    """Return an OAM entry for each tile that is not blank, and then a 0."""
    sprites = [  # The PPU draws a sprite one line below its Y.
        bytes([number // columns * 8 - 1 & 0xFF, tile, attributes, number % columns * 8])
        for number, (tile, attributes) in enumerate(cell)
        if any(sheet.table.tiles[tile])
    ]
    if len(sprites) > SPRITE_LIMIT:
        path = sheet.picture.source.path
        raise DonsolError(
            f"{path}: a cell takes {len(sprites)} sprites, and the limit is {SPRITE_LIMIT}"
        )
    return b"".join(sprites) + b"\0"


def _pattern_table(table: PatternTable) -> bytes:
    return table.chr_bytes(lay_out(table).resident).ljust(TILE_LIMIT * TILE_BYTES, b"\0")
