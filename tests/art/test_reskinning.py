from pathlib import Path

import numpy as np
from pictures import painted, screen
from PIL import Image

from support import card_on_screen, donsol, donsol_json, started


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
    donsol("verify", "--rom", "build/donsol.nes", "--core", "fast")

    nes = started("build/donsol.nes").nes
    nes.poke("room+2", 0)
    nes.run(30)
    assert card_on_screen(nes, 2).tobytes() == sheet.crop((0, 0, 48, 72)).tobytes()


def test_a_card_with_too_many_tiles_of_its_own_is_pointed_out():
    donsol("copy", "mine", "--art-only")
    sheet = np.array(Image.open("mine/cards.png").convert("RGB"))
    sheet[72:144, 96:144] *= np.random.default_rng(1).integers(2, size=(72, 48, 1), dtype=np.uint8)
    Image.fromarray(sheet).save("mine/cards.png")
    errors = donsol("build", "--art", "mine", status=2).stderr
    assert "mine/cards.png: (96, 72)" in errors
    assert "The busiest cell, which is marked, has 54 tiles" in errors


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
