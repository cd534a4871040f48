"""Compiles a cartridge's text.toml into routines that print each text. core/say.s runs them.

    [fields]
    lives = 1                   # The game's routine field_lives prints up to 1 character.
    [status]
    width = 28
    left = "Lives: {lives}"     # jsr say_status_left

docs/core.md describes the format. The texts reach the assembler only as numbers.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import pydantic
from pydantic import ConfigDict, Field, StrictInt

from donsol_tools.art.assembly import ART_BANKS
from donsol_tools.art.low_priority import FONT
from donsol_tools.build.cartridge import TEXT_FILE, Cartridge, Manifest
from donsol_tools.errors import DonsolError
from donsol_tools.formats.ca65_source import HEADING
from donsol_tools.toml_models import Label, TomlModel, read_toml

MOST_LINES = 128  # In one list, so that a byte indexes their addresses.
SIGNS = str.maketrans("♥♦♠♣★", "#$%&*")  # Our fonts have them at these codes.
PIECE = re.compile(r"\{(?P<field>\w+)\}|<(?P<ink>\w+)>|(?P<character>.)", re.DOTALL)
NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")

Width = Annotated[StrictInt, Field(gt=0, le=32)]


class _Table(TomlModel):
    """Its further keys are texts: a line, a list of lines, or a list of pages of lines."""

    model_config = ConfigDict(extra="allow")
    width: Width
    lines: Annotated[StrictInt, Field(gt=0, le=30)] | None = None  # Of each page.


class _TextFile(TomlModel):
    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[Label, _Table] = pydantic.Field(init=False)
    fields: dict[Label, Width] = Field(default_factory=dict)


def assembly_files(cartridge: Cartridge, characters: str) -> dict[str, bytes]:
    """Return texts.s and texts.inc. `characters` are those that the font can draw."""
    path = cartridge.folder / TEXT_FILE
    file = read_toml(path, "text", _TextFile)
    compiler = _Compiler(file.fields, cartridge.manifest, characters)
    for table_name, table in file.__pydantic_extra__.items():
        for key, text in (table.model_extra or {}).items():
            try:
                compiler.add(table_name, table, key, text)
            except ValueError as error:
                raise DonsolError(f"{path}: {table_name}.{key}: {error}") from None
    return compiler.files()


class _Compiler:
    def __init__(self, fields: Mapping[str, int], manifest: Manifest, characters: str) -> None:
        self._fields, self._characters = fields, characters
        self._inks = {FONT: "INK_PLAIN"} if manifest.inks else {}
        self._inks |= {name: f"INK_{name.upper()}" for name in manifest.inks}
        # The last bank of art keeps the text out of the way of code and music. NROM has only one.
        self._bank = 0 if manifest.board == "nrom" else ART_BANKS[-1]
        self._constants = {"TEXT_BANK": self._bank}
        self._routines: dict[str, list[str]] = {}
        self._data: list[str] = []

    def add(self, table_name: str, table: _Table, key: str, text: Any) -> None:
        name = f"{table_name}_{key}"
        if not NAME.fullmatch(key):
            raise ValueError("a key should be a letter a-z, then more of them, digits or _")
        # A list's routine has another name, so that a line and a list cannot be mistaken.
        routine = name if isinstance(text, str) else f"from_{name}"
        if {name, f"from_{name}"} & {*self._routines}:
            raise ValueError(f"another text is named {name} too")
        if isinstance(text, str):
            self._routines[routine] = [f"load_address words_{name}", "jmp say"]
            self._data += [f"words_{name}:", *self._encoded(text, table.width)]
            return
        lines = _lines_of(text, table.lines)
        self._routines[routine] = [f"ldx #<words_{name}", f"ldy #>words_{name}", "jmp say_listed"]
        self._constants[f"TEXT_{name.upper()}_COUNT"] = len(text)
        if table.lines:
            self._constants[f"TEXT_{table_name.upper()}_LINES"] = table.lines
        self._data += [f"words_{name}:", *(f"    .addr @line{n}" for n in range(len(lines)))]
        for number, line in enumerate(lines):
            self._data += [f"@line{number}:", *self._encoded(line, table.width)]

    def _encoded(self, line: str, width: int) -> Iterator[str]:
        """Yield runs of characters. Each ends in 0, and then has a field's address or another 0."""
        codes: list[str] = []
        length = 0
        for piece in PIECE.finditer(line):
            if field := piece["field"]:
                if field not in self._fields:
                    raise ValueError(f"{{{field}}} is not among [fields]")
                yield f"    .byte {', '.join([*codes, '0'])}\n    .dbyt field_{field}"
                codes, length = [], length + self._fields[field]
            elif ink := piece["ink"]:
                if ink not in self._inks:
                    raise ValueError(f"<{ink}> is not among the inks: {', '.join(self._inks)}")
                codes.append(self._inks[ink])
            else:
                codes.append(str(self._code_of(piece["character"])))
                length += 1
        if length > width:
            raise ValueError(f"{line!r} can take {length} columns, and there is room for {width}")
        yield f"    .byte {', '.join([*codes, '0', '0'])}"

    def _code_of(self, character: str) -> int:
        for drawn in (character.translate(SIGNS), character.upper()):
            if len(drawn) == 1 and drawn in self._characters:
                return ord(drawn)
        raise ValueError(f"the font has no {character!r}")

    def files(self) -> dict[str, bytes]:
        include = [f".global say_{name}" for name in self._routines]
        constants = [f"{name} = {value}" for name, value in self._constants.items()]
        include += [".ifndef TEXT_BANK", *constants, ".endif"]  # It may be included twice.
        source = [f'.include "{name}.inc"' for name in ("nes", "art", "texts")]
        source += [".import say, say_listed", *(f".global field_{name}" for name in self._fields)]
        source.append('.segment "MORECODE"')
        for name, code in self._routines.items():
            source += [f"say_{name}:", *(f"    {line}" for line in code)]
        source += [f'.segment "ART{self._bank}"' if self._bank else ".rodata", *self._data]
        return {
            "texts.inc": "\n".join([HEADING, *include, ""]).encode(),
            "texts.s": "\n".join([HEADING, *source, ""]).encode(),
        }


def _lines_of(entries: Any, page_size: int | None) -> list[str]:
    """Return a list's lines. Those of its pages follow each other, with blanks to fill each."""
    if not isinstance(entries, list) or not entries:
        raise ValueError("should be a line in quotes, or a list of lines or of pages")
    lines = entries
    if all(isinstance(page, list) for page in entries):
        if not page_size:
            raise ValueError("a table with pages has to say how many `lines` each has")
        if long := next((n for n, page in enumerate(entries, 1) if len(page) > page_size), 0):
            raise ValueError(f"page {long} has more than {page_size} lines")
        lines = [line for page in entries for line in page + [""] * (page_size - len(page))]
    if not all(isinstance(line, str) for line in lines):
        raise ValueError("a list should hold only lines in quotes, or only lists of them")
    if len(lines) > MOST_LINES:
        raise ValueError(f"it has {len(lines)} lines, and the limit is {MOST_LINES}")
    return lines
