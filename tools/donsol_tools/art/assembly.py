"""Writes compiled art as ca65 source. docs/art.md lists the labels."""

from collections.abc import Iterator

from donsol_tools.art.compiler import Art, Sheet

PATTERN_TABLE_SIZE = 0x1000
HEADING = "; Made by the asset compiler. Change the pictures, not this file.\n"


def assembly_files(art: Art) -> dict[str, bytes]:
    tables = {"art_palette": art.background.palette_bytes() + art.sprites.palette_bytes()}
    constants = {}
    for sheet in art.sheets:
        name = f"art_{sheet.picture.source.name}"
        tables |= {name + suffix: data for suffix, data in _tables(sheet)}
        if not sheet.picture.is_screen:
            width, height = sheet.picture.cell
            constants[f"{name.upper()}_COLUMNS"] = width // 8
            constants[f"{name.upper()}_ROWS"] = height // 8
            constants[f"{name.upper()}_COUNT"] = len(sheet.cells)

    include = [f".global {label}" for label in tables]
    include += [f"{name} = {value}" for name, value in constants.items()]
    source = ['.include "art.inc"', '.segment "CHR"', '.incbin "art.chr"', '.segment "RODATA"']
    for label, data in tables.items():
        source.append(f"{label}:")
        source += [
            "    .byte " + ",".join(map(str, data[start : start + 32]))
            for start in range(0, len(data), 32)
        ]
    patterns = (table.chr_bytes() for table in (art.background, art.sprites))
    return {
        "art.inc": (HEADING + "\n".join(include) + "\n").encode(),
        "art.s": (HEADING + "\n".join(source) + "\n").encode(),
        "art.chr": b"".join(data.ljust(PATTERN_TABLE_SIZE, b"\0") for data in patterns),
    }


def _tables(sheet: Sheet) -> Iterator[tuple[str, bytes]]:
    if sheet.picture.is_screen:
        yield "", sheet.nametable()
        return
    yield "", bytes(placed.tile for cell in sheet.cells for placed in cell)
    if sheet.picture.source.sprites:
        yield "_attributes", bytes(placed.attributes for cell in sheet.cells for placed in cell)
    else:
        yield "_palettes", bytes(cell[0].attributes for cell in sheet.cells)
