from pathlib import Path

import numpy as np
from pictures import painted, screen
from PIL import Image

from donsol_sim import Console
from donsol_tools.build.cartridge import STOCK
from support import ROOT, card_on_screen, donsol, donsol_json, started


def test_art_writes_its_files_and_a_preview():
    painted(screen(2)).save("my screen.png")
    report = donsol_json("art", "my screen.png", "-o", "out")
    sizes = {path.suffix: path.stat().st_size for path in Path("out").iterdir()}
    assert (sizes[".chr"], sizes[".pal"], sizes[".nam"]) == (16 * report["tiles"], 16, 1024)
    assert len(Image.open("out/my screen.preview.png").getcolors(9999)) > 10


def test_a_repainted_card_is_on_the_screen_and_the_rest_is_stock():
    donsol("copy", "mine", "--art-only")
    sheet = Image.open("mine/cards.png").convert("RGB")
    sheet.paste("black", (16, 24, 32, 48))
    for path in Path("mine").iterdir():
        path.unlink()
    sheet.resize((sheet.width * 2, sheet.height * 2), Image.Resampling.NEAREST).save(
        "mine/Cards.BMP"
    )
    donsol("build", "--art", "mine")
    donsol("verify", "--rom", "build/donsol.nes", "--core", "fast", "--games", 2)

    nes = started("build/donsol.nes").nes
    nes.poke("room+2", 0)
    nes.run(30)
    assert card_on_screen(nes, 2).tobytes() == sheet.crop((0, 0, 48, 72)).tobytes()


def test_any_picture_in_a_suit_s_colours_fits_all_four_slots_at_once():
    """Every card is noise, so no two tiles of the deck are alike."""
    donsol("copy", "mine", "--art-only")
    sheet, rng = np.array(Image.open("mine/cards.png").convert("RGB")), np.random.default_rng(1)
    for card in range(54):
        face = sheet[card // 13 * 72 :, card % 13 * 48 :][:72, :48]
        face[:] = rng.choice(np.unique(face.reshape(-1, 3), axis=0), (72, 48))
    Image.fromarray(sheet).save("mine/cards.png")
    report = donsol_json("verify", "--art", "mine", "--core", "fast", "--games", 3)
    assert (report["screens"] > 500, report["unchecked"]) == (True, {})


def test_scenery_beside_the_cards_may_take_two_more_irqs():
    """They leave the queue the least room that it can have."""
    Path("mine").mkdir()
    room, rng = Image.open(STOCK / "donsol/art/room.png").convert("RGB"), np.random.default_rng(1)
    walls = np.array(room)
    for area in np.s_[64:152, :24], np.s_[64:152, 240:], np.s_[64:152, 128:136]:
        walls[area] = rng.choice(
            np.unique(walls[area].reshape(-1, 3), axis=0), walls[area].shape[:2]
        )
    Image.fromarray(walls).save("mine/room.png")
    report = donsol_json("verify", "--art", "mine", "--core", "fast", "--games", 5)
    assert (report["unchecked"], Console(report["rom"]).address("ART_EDGE_COUNT")) == ({}, 4)
    donsol("build", "--art", "mine")


def test_the_pip_deck_is_an_art_folder():
    options = "--art", ROOT / "examples/pip-deck", "--core", "fast", "--games", 1
    assert donsol_json("verify", *options)["unchecked"] == {}


def test_a_failed_build_keeps_the_rom_and_a_mended_one_drops_the_marks(rom):
    donsol("build")
    donsol("copy", "mine", "--art-only")
    sheet = Image.open("mine/cards.png").convert("RGBA")
    sheet.putpixel((100, 30), (0, 0, 0, 99))
    sheet.save("mine/cards.png")
    Image.new("RGB", (100, 32)).save("mine/font.png")
    errors = donsol("build", "--art", "mine", status=2).stderr
    assert "mine/cards.png: (100, 30)" in errors
    assert "mine/font.png: is 100×32, and should be 128×32" in errors
    assert Path("build/donsol.nes").read_bytes() == rom.read_bytes()
    assert Path("build/cards.faults.png").exists()
    donsol("build")
    assert not Path("build/cards.faults.png").exists()


def test_a_misnamed_or_doubled_picture_is_pointed_out():
    donsol("copy", "mine", "--art-only")
    Path("mine/cards.png").rename("mine/cads.png")
    assert "mine/cads.png is not used" in donsol("build", "--art", "mine").stderr
    Image.open("mine/font.png").save("mine/font.gif")
    assert "keep one" in donsol("build", "--art", "mine", status=2).stderr
