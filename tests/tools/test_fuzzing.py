"""A damaged file is read or refused with a DonsolError. Nothing else may happen."""

import io
import os
import random
import re
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from donsol_sim import Console, DonsolError
from donsol_tools.analysis.program import Program
from donsol_tools.analysis.timing import Analysis
from donsol_tools.art import chr_to_png
from donsol_tools.art.colours import read_palette_file
from donsol_tools.art.settings import Source
from donsol_tools.build import texts
from donsol_tools.build.cartridge import Cartridge, find_cartridge
from donsol_tools.build.music import read_source
from donsol_tools.debuginfo.declarations import read_tables
from donsol_tools.debuginfo.symbols import Symbols
from donsol_tools.formats import bk2, rgb
from donsol_tools.formats.fm2 import Movie, Row, read_movie, write_movie
from donsol_tools.formats.ines import read_rom
from donsol_tools.formats.rle import packed
from donsol_tools.music import assembly
from donsol_tools.music.score import read_music
from donsol_tools.power_on import FceuxStart
from support import FONT
from tiny_rom import assemble, on_board

ROUNDS = int(os.environ.get("DONSOL_FUZZ_ROUNDS", 200))
STOCK = find_cartridge("donsol").folder
ODD_WORDS = [
    b"",
    b"0",
    b"1",
    b"-1",
    b"256",
    b"99999999",
    b"9" * 5000,
    b"x",
    b"1.5",
    b"nan",
    b"true",
]
ODD_WORDS += [b"[]", b"{}", b'""', b"[" * 2000, b"\xff", b"\0", "²".encode(), b"\n"]


def damage_text(rng, data):
    kind = rng.randrange(8)
    if kind == 0:
        return data[: rng.randrange(len(data) + 1)]
    parts = list(
        re.finditer(rb".*\n" if kind == 1 else rb'"[^"]*"' if kind == 2 else rb"\w+", data)
    )
    if not parts:
        return data
    part = rng.choice(parts)
    new = rng.choice(ODD_WORDS) if rng.random() < 0.6 else rng.choice(parts)[0]
    return data[: part.start()] + new + data[part.end() :]


def damage_bytes(rng, data):
    if rng.random() < 0.2:
        return (data * 2)[: rng.randrange(2 * len(data) + 1)]
    at = rng.randrange(16)  # Only a header gives bytes a meaning.
    return data[:at] + bytes([rng.choice([0, 1, 2, 15, 255, rng.randrange(256)])]) + data[at + 1 :]


def fuzz(name, sound, read, damage=damage_text, rounds=ROUNDS):
    path, rng, accepted = Path(name), random.Random(name), 0
    for _ in range(rounds):
        data = sound
        for _ in range(rng.choice([1, 1, 2, 4])):
            data = damage(rng, data)
        path.write_bytes(data)
        with suppress(DonsolError):
            read(path)
            accepted += 1
    assert 0 < accepted < rounds


def test_texts():
    cartridge = Cartridge(Path(), find_cartridge("donsol").manifest)
    sound = (STOCK / "text.toml").read_bytes()
    fuzz("text.toml", sound, lambda _: texts.assembly_files(cartridge, FONT), rounds=ROUNDS // 4)


def test_roms():
    sound = on_board(1, 32, 8, "store $8000, 1 | store $6000, 1 | lda $2007").read_bytes()
    fuzz("bad.nes", sound, lambda path: Console(path, "fast").run(), damage_bytes)


def test_bizhawk_movies():
    header = b"Platform NES\nCore NesHawk\nSHA1 00\nPAL 0\n"
    log = b"[Input]\nLogKey:#Power|Reset|#P1 Up|P1 A|\n|..|U.|\n|.r|.A|\n[/Input]\n"

    def packed(log):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("Header.txt", header)
            archive.writestr("Input Log.txt", log)
        return buffer.getvalue()

    def damage(rng, data):
        if rng.random() < 0.5 or not data:
            return packed(damage_text(rng, log))
        at = rng.randrange(len(data))
        return data[:at] + rng.randbytes(rng.choice([0, 1, 1, 1, 4])) + data[at + 1 :]

    fuzz("bad.bk2", packed(log), bk2.read_movie, damage)


@pytest.mark.parametrize(
    ("name", "sound"),
    [
        ("bad.lbl", b"al 000010 .lives\nal 00C000 .reset\nal 008000 .far\n"),
        ("bad.mlb", b"R:10-11:lives:note\nP:C000:reset\nNesPrgRom:0-3:far\nS:0:saved\n"),
        ("bad.nes.1.nl", b"$0010/2#lives#note\n$C000#reset#\n$8000/4#far#\n"),
    ],
)
def test_label_files(name, sound):
    rom = on_board(2, 64, 8, "lda $10 | jsr $8000")

    def read(path):
        nes = Console(rom, debug_file=path)
        assert nes.disassemble() and nes.read("lives") and nes.read("far")

    fuzz(name, sound, read, rounds=ROUNDS // 4)


def test_saves():
    rom = on_board(1, 32, 8, "", ram=0, battery=8)
    fuzz("bad.sav", bytes(8192), lambda path: Console(rom, save_file=path), damage_bytes, 30)


def draw(path):
    chr_to_png.decode(Source("bad", path), Path("out"), chr_to_png.Inputs(), False, [])
    shutil.rmtree("out")


def test_sessions():
    lines = b"""NSTssTXT VarNameW=5 VarNameH=3 VarBankActive=4096 VarPalBank=1 VarPPUMask=0
        Palette=0f16[3f] CHRMain=00[10]a5[1ff0] NameTable=0001ff[d] AttrTable=e41b
        32_BankViewTable=00000000[100]00001000[100]"""
    fuzz("bad.nss", b"\n".join(lines.split()), draw)


def test_packed_nametables():
    Path("bad.chr").write_bytes(bytes(16 * 200))
    fuzz("bad.rle", packed(b"\7" * 300 + b"ab" + bytes(722)), draw, damage_bytes, 100)


def test_palettes():
    fuzz("bad.pal", rgb.FCEUX, read_palette_file, damage_bytes, 30)


@pytest.mark.parametrize("start", [7, FceuxStart()])
def test_movies(start):
    def read_and_write(path):
        movie = read_movie(path)
        write_movie(path, movie)
        assert read_movie(path).rows == movie.rows

    rows = [Row(1, 2, 1), Row(255)]
    write_movie(
        Path("sound.fm2"), Movie(rows, "a", "base64:AA==", {"b": "c"}, power_on=start, save=b"abc")
    )
    fuzz("bad.fm2", b"length 2\n" + Path("sound.fm2").read_bytes(), read_and_write)


def test_debug_files():
    """Whatever opens must also answer every question."""

    def read(path):
        symbols = Symbols(path)
        for label in symbols.all:
            symbols.proc_around(label), symbols.prg_offset_of(label), symbols.name_at(label.value)
            symbols.routine_at(label.value, 0), symbols.line_at(label.value)
        return symbols.pieces, symbols.variables

    assemble(
        "jsr work", more=".proc work | loop: sta count | rts | .endproc | .bss | count: .res 1"
    )
    fuzz("bad.dbg", Path("tiny.dbg").read_bytes(), read, rounds=3 * ROUNDS)


def test_manifests():
    fuzz("cart.toml", (STOCK / "cart.toml").read_bytes(), lambda path: find_cartridge("."))


def test_declarations():
    def read(path):
        Analysis(Program(rom, symbols, read_tables(path)))

    main = "lda $10 | idle: cmp $10 | beq idle | load: sta $2007"
    more = "jump: jmp ($20) | table: .addr work | work: dex | bne work | rts"
    rom = read_rom(assemble(main, "jsr jump | jsr work | inc $10 | rti", more=more))
    symbols = Symbols(Path("tiny.dbg"))
    tables = '[loops]\nwork = 8\n[jumps]\njump = ["table", "work"]\n[calls]\nwork = 90\n'
    tables += '[uploads]\nafter = ["idle"]\nnone_after = ["load"]\n'
    fuzz("loops.toml", tables.encode(), read)


def test_text_exports():
    def read(path):
        return assembly.assembly_files(read_source(str(path), None).music)

    extras = b"TUNING -1 30\nDETUNE 0 3 9 -4\nDETUNE 0 4 4 300\nGROOVE 5 2 : 9 7\nUSEGROOVE : 1\n"
    fuzz("song.txt", extras + (Path(__file__).parent / "song.txt").read_bytes(), read)


def test_music():
    def read(path):
        return assembly.assembly_files(read_music(path))

    tuned = b'[effects.tuned]\ntuning = -32\ndetune = { A4 = 9.5 }\npulse2 = "@lead A4>C5:9"\n'
    fuzz("music.toml", (STOCK / "music.toml").read_bytes() + tuned, read)
