"""Runs ca65 and ld65, and rewrites their errors in terms of the cartridge's own files.

`assemble_and_link` takes assembly sources and a linker config. It returns the ROM, the debug file,
and copies of the sources for debuggers.
"""

import posixpath
import re
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from donsol_tools.build.cartridge import MANIFEST, TEXT_FILE, Cartridge
from donsol_tools.debuginfo.sources import COPIES_SUFFIX
from donsol_tools.errors import DonsolError
from donsol_tools.music.score import MUSIC_FILE
from donsol_tools.programs import CC65_ENCODING, find_program

TIME_LIMIT_SECONDS = 60
COPIES_NOTE = b"Copies of the sources, for debuggers. Each build replaces them: do not edit them.\n"
_FILE_LINE = re.compile(rb'^(file\tid=(\d+),name=")(.*)(",size=\d+,mtime=)0x\w+', re.MULTILINE)
# cc65 after 2.19 writes these quotes as UTF-8, whatever the encoding of the rest.
_CURLY_QUOTES = re.compile("\u2018(.*?)\u2019".encode())
# An undefined symbol, as ca65 or ld65 reports it. The quotes differ between their versions.
_UNDEFINED = re.compile(
    r"^(.*?:\d+)?.*(?:Symbol|external) \W(art|tune|effect|say|field)_(\w+)\W", re.I | re.M
)
_SHEET_SUFFIX = re.compile(
    r"_(columns|rows|count|palettes|tile_counts|first_tile|slot_tiles|slots)$"
)


class Linked(NamedTuple):
    rom: bytes
    debug_file: bytes
    copies: dict[str, bytes]  # Each source file, under the path that the debug file gives it.
    warnings: list[str]


def assemble_and_link(
    name: str, sources: Sequence[Path], config: Path, folders: Mapping[Path, str], scratch: Path
) -> Linked:
    """Build NAME.nes and NAME.dbg in `scratch`.

    `folders` are searched for includes. Each maps to the short name that the debug file gives it.
    """
    ca65, ld65 = find_program("ca65"), find_program("ld65")
    for path in (*folders, *sources, config):
        _require_spellable(path.absolute())
    search = [
        argument
        for folder in folders
        for argument in ("-I", str(folder.absolute()), "--bin-include-dir", str(folder.absolute()))
    ]
    objects = [f"{number}-{source.stem}.o" for number, source in enumerate(sources)]
    warnings = []
    for source, output in zip(sources, objects, strict=True):
        warnings += _run([ca65, "-g", *search, "-o", output, str(source.absolute())], scratch)
    rom, debug = f"{name}.nes", f"{name}.dbg"
    link = [ld65, "-C", str(config.absolute()), "-o", rom, "--dbgfile", debug, *objects]
    warnings += _run(link, scratch)
    debug_file, originals = _point_at_copies((scratch / debug).read_bytes(), name, folders)
    copies = {copy: (scratch / original).read_bytes() for copy, original in originals.items()}
    copies[f"{name}{COPIES_SUFFIX}/README.txt"] = COPIES_NOTE
    return Linked((scratch / rom).read_bytes(), debug_file, copies, warnings)


def _require_spellable(path: Path) -> None:
    """Refuse a path that Windows would hand to cc65 with other letters, as another file's name."""
    try:
        _encoded(str(path))
    except UnicodeEncodeError:
        raise DonsolError(
            f"cc65 cannot open {path}, since Windows' code page lacks a character of that path;"
            " move or rename it, or if it is a temporary folder, set TMP and TEMP to another"
        ) from None


def _encoded(name: str) -> bytes:
    return name.encode(CC65_ENCODING, errors="surrogateescape")


def _run(command: list[str], folder: Path) -> list[str]:
    """Run the command, and return its warnings."""
    program = Path(command[0]).stem
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired:
        raise DonsolError(f"{program} did not finish in {TIME_LIMIT_SECONDS} seconds") from None
    text = _CURLY_QUOTES.sub(rb"'\1'", done.stderr).decode(CC65_ENCODING, errors="replace")
    # "file(12):" becomes "file:12:", the form that editors jump to.
    messages = re.sub(r"\((\d+)\):", r":\1:", text).splitlines()
    if done.returncode:
        raise DonsolError("\n".join([f"{program} failed:", *messages]))
    return messages


def _point_at_copies(
    debug_file: bytes, name: str, folders: Mapping[Path, str]
) -> tuple[bytes, dict[str, Path]]:
    """Return the debug file with paths to copies of the sources, and the original of each copy.

    Mesen2 looks for a source only in the debug file's folder and its parents, and our sources may
    be in an installed package or a temporary folder. Dropping this machine's paths, times and line
    ends also makes the file the same wherever it is built.
    """
    originals = {}

    def rename(line: re.Match[bytes]) -> bytes:
        original = Path(line[3].decode(CC65_ENCODING, errors="surrogateescape"))
        short = _short_name(original, folders) or f"other/{int(line[2])}/{original.name}"
        originals[copy := f"{name}{COPIES_SUFFIX}/{short}"] = original
        return line[1] + _encoded(copy) + line[4] + b"0x00000000"

    return _FILE_LINE.sub(rename, debug_file.replace(b"\r\n", b"\n")), originals


def _short_name(file: Path, folders: Mapping[Path, str]) -> str | None:
    for folder in sorted(folders, key=lambda folder: -len(folder.absolute().parts)):
        if file.is_relative_to(folder.absolute()):
            short = f"{folders[folder]}/{file.relative_to(folder.absolute()).as_posix()}"
            return None if posixpath.normpath(short).startswith("../") else short
    return None


@contextmanager
def explaining_errors(cartridge: Cartridge) -> Iterator[None]:
    """Turn an undefined symbol or a full segment into a message about the art, music or text."""
    try:
        yield
    except DonsolError as error:
        if re.search(r"Segment \WART\d\W overflows", str(error)):
            board = cartridge.manifest.board
            raise DonsolError(
                f"the art does not fit the board {board!r}; unrom has more room"
            ) from None
        if over := re.search(r"Segment \WMUSIC\W overflows .* by (\d+) byte", str(error)):
            raise DonsolError(
                f"{MUSIC_FILE} is {int(over[1]):,} bytes too large for the bank that it shares with"
                " the code; a note takes three, and a pattern or a repeat is stored once"
            ) from None
        uses: dict[str, str] = {}  # For each missing asset, the first line that uses it.
        for place, kind, name in _UNDEFINED.findall(str(error)):
            if message := _missing_asset(cartridge, kind.lower(), name.lower()):
                uses.setdefault(message, f", which {place} uses" if place else "")
        if not uses:
            raise
        raise DonsolError("\n".join(message + use for message, use in uses.items())) from None


def _missing_asset(cartridge: Cartridge, kind: str, name: str) -> str | None:
    if kind in ("say", "field") and not cartridge.manifest.text:
        return None
    if kind == "say":
        wanted = "list" if name.startswith("from_") else "line"
        return f"{cartridge.folder / TEXT_FILE} has no {wanted} for {name.removeprefix('from_')}"
    if kind == "field":
        return f"no file exports field_{name}, the routine that prints {{{name}}} in {TEXT_FILE}"
    if kind != "art":
        return f"{cartridge.folder / MUSIC_FILE} has no {kind} {name!r}"
    picture = _SHEET_SUFFIX.sub("", name)
    if picture in cartridge.manifest.art:  # The picture exists, but its kind has no such table.
        return None
    return f"[art] in {cartridge.folder / MANIFEST} has no picture {picture!r}"
