from pathlib import Path

import numpy as np
import pytest
from pictures import BLACK, PALETTES, converted, painted, screen
from PIL import Image

from donsol_sim import DonsolError
from donsol_tools.art.faults import MARK
from support import donsol


def complaint(image, **options):
    with pytest.raises(DonsolError) as caught:
        converted(image, **options)
    return str(caught.value)


def test_all_faults_come_in_one_go_with_their_places():
    colours = screen(2)
    colours[32:48, 16:32] = np.resize([BLACK, *PALETTES[0]], (16, 16))
    colours[40, 21] = 0x2C
    colours[64:80, 96:112] = np.resize([0x03, 0x05, 0x07, 0x07], (16, 16))
    image = painted(colours).convert("RGBA")
    image.putpixel((200, 100), (0, 0, 0, 128))
    image.putpixel((7, 9), (240, 240, 240, 255))
    message = complaint(image)
    assert "picture.png: (21, 40): too many colours in the 16×16 block at (16, 32)" in message
    assert "picture.png: (96, 64): 1 block(s) with $03 $05 $07 need a fifth palette" in message
    assert "picture.png: (200, 100): 1 half-transparent" in message
    assert (
        "picture.png: (7, 9): #F0F0F0 and #FFFFFF both would merge into NES colour $30" in message
    )
    marked = Image.open("out/picture.faults.png")
    assert marked.getpixel((21 * 3 - 1, 40 * 3)) == marked.getpixel((96 * 3 - 1, 70 * 3)) == MARK


def test_places_are_in_the_scaled_file_s_own_pixels():
    image = painted(screen().repeat(2, 0).repeat(2, 1)).convert("RGBA")
    image.paste((0, 0, 0, 9), (30, 50, 32, 52))
    assert "(30, 50): 1 half-transparent" in complaint(image)


def test_257_tiles():
    bits = np.unpackbits(np.arange(960).clip(0, 256).astype(">u8").view(np.uint8))
    colours = np.where(bits, 0x30, BLACK).reshape(30, 32, 8, 8).swapaxes(1, 2).reshape(240, 256)
    message = complaint(painted(colours))
    assert "257 tiles, 1 over the limit of 256" in message
    assert "picture.png 257" in message


def test_a_wrong_size():
    assert "is 250×240, which is neither" in complaint(painted(screen()[:, :250]))


def test_a_photograph():
    noise = np.random.default_rng(0).integers(0, 256, (240, 256, 3), np.uint8)
    assert "a photograph" in complaint(Image.fromarray(noise))


def test_a_colour_that_is_not_in_the_palette_file():
    Path("grey.pal").write_bytes(bytes(range(192)))
    assert "not in the palette file" in complaint(painted(screen()), palette_file=Path("grey.pal"))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:900]), "truncated"),
        (lambda path: path.write_text("hello"), "not a picture"),
        (lambda path: Image.new("1", (8192, 8192)).save(path), "larger than the limit"),
        (lambda path: path.unlink(), "No such file"),
    ],
)
def test_an_unreadable_file_is_refused_and_the_earlier_output_stays(spoil, words):
    before = converted(painted(screen()))
    spoil(Path("picture.png"))
    assert words in donsol("art", "picture.png", "-o", "out", status=2).stderr
    assert Path("out/picture.chr").read_bytes() == before["chr"]
