"""`verify` compares the pixels with the art files that a ROM was built with."""

import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from donsol_sim import Console, DonsolError
from donsol_sim.console.target import Target
from donsol_sim.games.finding import rom_under_test, stock_model
from donsol_sim.model.model import steps_of
from donsol_sim.model.screen import INK, Pictures, Screen, drawing_of
from donsol_sim.verification import running as verifying
from donsol_sim.verification.rom_under_test import assets_of
from donsol_sim.verification.screen_check import screen_fault
from donsol_tools.art.colours import CLEAR
from donsol_tools.build.cartridge import STOCK, find_cartridge
from donsol_tools.build.origin import Origin
from planting import TableByte, first_failure, planted
from support import at_title, donsol, donsol_json

ONE_GAME = "--games", 1, "--core", "fast"
ROM = Path("build/donsol.nes")


@pytest.fixture
def repainted():
    """Two suits change places."""
    Path("art").mkdir()
    cards = np.array(Image.open(STOCK / "donsol/art/cards.png").convert("RGBA"))
    cards[144:288] = np.roll(cards[144:288], 72, axis=0)
    Image.fromarray(cards).save("art/cards.png")
    donsol("build", "--art", "art")
    return ROM.read_bytes()


@pytest.mark.parametrize(
    ("table", "first", "second", "words"),
    [
        ("art_font", ord("E") - 32, ord("F") - 32, "FASY|JOURNFY|CHOOSF"),
        ("art_cards", 31, 44, "^card . on screen is "),
    ],
)
def test_a_rom_s_own_tables_are_not_believed(rom, table, first, second, words):
    data = Console(rom).read(table, second + 1)
    swap = [TableByte(table, first, data[second]), TableByte(table, second, data[first])]
    failure = first_failure(planted(rom, swap))
    assert failure.picture.size == (768, 240)
    assert re.search(words, failure.message), failure.message


@pytest.mark.slow
def test_verify_keeps_the_art_of_the_last_build(repainted):
    done = donsol("verify", *ONE_GAME)
    assert "keeping art" in done.stderr and "pixel by pixel" in done.stdout
    assert ROM.read_bytes() == repainted
    failure = donsol_json(
        "verify", "--rom", ROM, "--art", STOCK / "donsol/art", *ONE_GAME, status=1
    )
    assert Path(failure["failure"]["picture"]).is_file()


def test_art_that_is_gone_costs_no_rom_and_the_screen_is_still_checked(repainted):
    Path("art").rename("moved")
    assert "built from art, which is gone" in donsol("verify", *ONE_GAME, status=2).stderr
    assert ROM.read_bytes() == repainted
    report = donsol_json("verify", "--rom", ROM, *ONE_GAME)
    assert report["screens"] and not report["unchecked"]


@pytest.mark.parametrize(("constant", "what"), [(b"MUSIC", "music"), (b"ART", "pictures")])
def test_assets_that_no_checksum_vouches_for_are_refused(rom, constant, what):
    Path("game.nes").write_bytes(rom.read_bytes())
    debug_file = rom.with_suffix(".dbg").read_bytes()
    Path("game.dbg").write_bytes(debug_file.replace(b"BUILT_%b_CHECKSUM" % constant, b"OTHER"))
    with pytest.raises(DonsolError, match=f"does not say what {what} went into game.nes"):
        assets_of(Target(Path("game.nes"), "fast"), Origin(find_cartridge("donsol")), draws=True)


@pytest.mark.parametrize("game", ["donsol", "drahkarin"])
def test_the_stock_models_leave_almost_no_pixel_out(game, rom, dragons):
    target = Target(rom if game == "donsol" else dragons, "fast")
    pictures = Pictures(assets_of(target, Origin(find_cartridge(game)), True).sheets, Path())
    for seed in (3, 8):
        model = stock_model(game)()
        for _, step in steps_of(model, stock_model(game)().plan(seed)):
            model.draw(screen := Screen(pictures))
            assert (drawing_of(screen).pixels == CLEAR).mean() < 0.002, step


def test_text_in_unknown_colours_is_compared_by_its_shapes(rom):
    """The title's scenery gives the difficulty's name a palette of its own."""
    nes = at_title(rom).nes
    assets = assets_of(Target(rom, "fast"), Origin(find_cartridge("donsol")), draws=True)

    def fault(unlit):
        stock_model("donsol")().draw(screen := Screen(Pictures(assets.sheets, Path())))
        picture = nes.picture().copy()
        picture[(drawing := drawing_of(screen)).pixels == INK] = unlit
        return screen_fault(
            drawing, SimpleNamespace(picture=lambda: picture, emphasis=nes.emphasis)
        )

    assert fault(0x16) is None
    assert "part of a letter" in fault(0x0F).message


def test_a_long_run_samples_the_costly_checks_and_says_so(rom, monkeypatch):
    monkeypatch.setattr(verifying, "THOROUGH_GAMES", 1)
    under_test = rom_under_test(Target(rom, "fast"), Origin(find_cartridge("donsol")), None)
    summary = verifying.verify(verifying.Job(under_test), range(95, 99))
    assert (summary.games, summary.thorough_games, summary.failure) == (4, 2, None)
