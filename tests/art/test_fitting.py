"""--fit, and the files of single cards."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
from benchmarks.art import sunset
from pictures import converted, decoded, painted, screen
from PIL import Image

from donsol_tools.art.fit.fitter import Fitter
from donsol_tools.art.fit.oklab import mean_error, oklab
from donsol_tools.build.cartridge import STOCK
from support import donsol, donsol_json


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    path = tmp_path_factory.mktemp("photo") / "photo.jpg"
    sunset().resize((512, 480), Image.Resampling.BOX).save(path)
    return path


@pytest.fixture(scope="module")
def fitted(photo, tmp_path_factory):
    """Return a function that fits the photo, once for each set of options."""

    @cache
    def fitted(*options):
        folder = tmp_path_factory.mktemp("fitted")
        return folder, donsol_json("art", photo, "--fit", *options, "-o", folder)

    return fitted


def test_colour_is_judged_as_the_eye_does():
    assert oklab([[0, 0, 0], [255, 255, 255], [119, 119, 119]])[:, 0] == pytest.approx(
        [0, 100, 50], abs=0.5
    )
    assert mean_error([0, 0, 0], [0, 128, 0]) > 1.5 * mean_error([0, 0, 0], [0, 0, 128]) > 0


@pytest.mark.slow_after(1)
@pytest.mark.parametrize(
    ("options", "most"), [((), 256), (("--dither",), 256), (("--tiles", 40), 40)]
)
def test_a_photo_becomes_a_screen_and_its_png_is_that_screen(photo, fitted, options, most):
    folder, report = fitted(*options)
    assert most - 12 <= report["tiles"] <= most
    files = {suffix: (folder / f"photo.{suffix}").read_bytes() for suffix in ("chr", "nam", "pal")}
    assert np.array_equal(painted(decoded(files)), pixels(folder / "photo.fit.png"))
    scaled = np.asarray(Image.open(photo).resize((256, 240), Image.Resampling.BOX))
    assert report["fit"]["error"] == pytest.approx(
        mean_error(scaled, pixels(folder / "photo.fit.png"))
    )
    assert report["fit"]["error"] < 11
    assert report["fit"]["tiles_merged"] > 0


def test_a_dither_is_nearer_from_afar(photo, fitted):
    def error(*options):
        small = (
            Image.open(p).resize((32, 30), Image.Resampling.BOX)
            for p in (photo, fitted(*options)[0] / "photo.fit.png")
        )
        return mean_error(*map(np.asarray, small))

    assert error("--dither") < 0.8 * error()


def test_an_earlier_fit_is_kept(photo):
    donsol("art", photo, "--fit", "--cell", "8x8")
    earlier = Path("build/photo.fit.png").read_bytes()
    donsol("art", photo, "--fit", "--cell", "16x8")
    assert Path("build/photo.fit.png.old-1").read_bytes() == earlier


def test_legal_art_is_left_as_it_is():
    before = converted(painted(screen(2)))
    assert donsol_json("art", "picture.png", "--fit")["fit"]["error"] == 0
    assert Path("build/picture.chr").read_bytes() == before["chr"]


@pytest.mark.slow_after(3)
@pytest.mark.parametrize("size", [(1, 1), (3, 900), (300, 200)])
@pytest.mark.parametrize("options", ["", "--cell 48x72 --dither", "--cell 16x16 --sprites"])
def test_noise_of_any_shape_becomes_legal(size, options):
    noise = np.random.default_rng(0).integers(0, 256, (*size[::-1], 4), np.uint8)
    Image.fromarray(noise).save("noise.png")
    assert 0 < donsol_json("art", "noise.png", "--fit", *options.split())["tiles"] <= 256


@pytest.mark.slow
def test_a_portrait_becomes_a_card_and_a_painting_the_title(photo):
    for place in ("cards/qs", "title"):
        donsol("art", photo, "--fit", "--dither", "--as", place, "-o", "mine")
    card, stock = (
        pixels("mine/cards/QS.png"),
        pixels(STOCK / "donsol/art/cards.png")[144:216, 480:528],
    )
    changed = (card != stock).any(axis=2)
    assert changed[16:64, 4:44].mean() > 0.4 and changed.sum() == changed[16:64, 4:44].sum()

    rooms = pixels(donsol_json("preview", "2h", "QS", "3d", "4c", "sun", "--art", "mine")["png"])
    assert rooms.shape == (240, 512, 3)
    assert np.array_equal(rooms[72:144, 76:124], card)
    report = donsol_json("verify", "--art", "mine", "--core", "fast", "--games", 1)
    assert (report["ok"], report["unchecked"]) == (True, {})


@pytest.mark.slow
def test_a_preview_of_drahkarin_shows_the_portrait():
    table = pixels(donsol_json("preview", 9, "--cart", "drahkarin")["png"])
    portraits = pixels(STOCK / "drahkarin/art/portraits.png")
    assert np.array_equal(table[168:232, 10:58], portraits[:, 9 * 48 : 10 * 48])
    assert "there is no card '1S'" in donsol("preview", "1S", status=2).stderr


def test_a_cards_own_file_takes_the_blame():
    Path("mine/cards").mkdir(parents=True)
    card = Image.open(STOCK / "donsol/art/cards.png").convert("RGB").crop((0, 0, 48, 72))
    card.putpixel((20, 30), (92, 228, 48))
    card.resize((96, 144), Image.Resampling.NEAREST).save("mine/cards/ah.png")
    errors = donsol("build", "--art", "mine", status=2).stderr
    assert "mine/cards/ah.png: (40, 60): too many colours" in errors
    assert Path("build/cards-ah.faults.png").is_file()
    Path("mine/cards/ah.png").rename("mine/cards/ace.png")
    assert "is no cell's name; they are: 2H 3H" in donsol("build", "--art", "mine", status=2).stderr


@pytest.mark.slow
def test_the_manuals_recipe_for_recolouring_spades():
    def recolour(*names):
        for name in names:
            picture = np.array(Image.open(f"mine/{name}.png").convert("RGBA"))
            for old, new in {(0, 124, 141): (160, 26, 204), (0, 64, 77): (92, 0, 126)}.items():
                picture[(picture[..., :3] == old).all(axis=2), :3] = new
            Image.fromarray(picture).save(f"mine/{name}.png")

    donsol("copy", "mine", "--art-only")
    assert "  0 124 141\t$1C title room" in Path("mine/palette.gpl").read_text()
    recolour("cards", "gauges")
    assert "$0C $1C $37 (room.png, backs.png)" in donsol("build", "--art", "mine", status=2).stderr
    recolour("room", "backs")
    Path("mine/cards.aseprite").write_bytes(b"")
    assert "cards.aseprite is not read" in donsol("build", "--art", "mine").stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "try --fit"),
        ("--dither", "go with --fit"),
        ("--fit --as room", "shares its palettes with cards"),
        ("--fit --as cards", "name a cell"),
        ("--fit --as moon", "there is no picture"),
        ("--fit --sprites", "--cell"),
        ("--transparent mauvish", "is not a colour"),
    ],
)
def test_what_cannot_be_done_is_named(photo, options, words):
    assert words in donsol("art", photo, *options.split(), status=2).stderr


def fitted_cell(name, *options):
    donsol("art", name, "--fit", "--cell", "32x32", *options, "-o", "out")
    return pixels(f"out/{Path(name).stem}.fit.png")


@pytest.mark.slow
def test_a_crop_gives_the_fit_of_that_part(photo):
    Image.open(photo).crop((100, 200, 228, 328)).save("part.png")
    part = fitted_cell("part.png")
    assert np.array_equal(fitted_cell(photo, "--crop", "100, 200, 128, 128"), part)
    assert not np.array_equal(fitted_cell(photo), part)


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("size", [(600, 400), (6000, 4000)])
def test_a_crop_is_in_the_pixels_of_the_upright_photograph(size):
    """The larger one is over the limit, and is decoded at half its size."""
    upright, exif = Image.new("L", size[::-1]), Image.Exif()
    left, top = size[1] - 128, size[0] - 128
    upright.paste(255, (left, top, left + 64, top + 128))
    exif[0x0112] = 6
    upright.transpose(Image.Transpose.ROTATE_90).save("phone.jpg", exif=exif)
    light = fitted_cell("phone.jpg", "--crop", f"{left},{top},128,128").mean(axis=2) > 128
    assert light[:, :16].all() and not light[:, 16:].any()
    beyond = donsol("art", "phone.jpg", "--fit", "--crop", f"{left},{top},129,128", status=2)
    assert f"is {size[1]}×{size[0]}, and the crop reaches outside it" in beyond.stderr


def test_contrast_spreads_the_greys_about_those_that_show():
    ramp = np.linspace(100, 160, 32).astype(np.uint8)[None].repeat(32, 0)
    alpha = np.where(np.arange(32) < 8, 255, 0).astype(np.uint8)[:, None].repeat(32, 1)
    fitter = Fitter(Image.fromarray(np.dstack([ramp * (alpha > 0)] * 3 + [alpha])), contrast=3)
    assert [fitter.scaled((32, 32)).getpixel((x, 0))[0] for x in (0, 31)] == pytest.approx(
        [40, 220], abs=2
    )
    Image.fromarray(ramp).save("dull.png")
    assert np.ptp(fitted_cell("dull.png", "--contrast", 4)) > 2 * np.ptp(fitted_cell("dull.png"))


def test_contrast_changes_how_much_of_a_card_is_in_its_middle_shades():
    def middle(contrast):
        fitter = Fitter(Image.linear_gradient("L").convert("RGBA"), contrast=contrast)
        return np.isin(fitter.in_colours((48, 72), [0x0F, 0x00, 0x10, 0x30]).pixels, (0, 16)).mean()

    assert middle(0.5) > 1.3 * middle(1) > 2 * middle(2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--crop", "0,0,8,8"), "go with --fit"),
        (("--fit", "--crop", "8x8+0+0"), "left, top, width and height"),
        (("--fit", "--crop", "0,0,0,8"), "left, top, width and height"),
        (("--fit", "--contrast", "nan"), "a factor from 0.1 to 10"),
        (("--fit", "--contrast", "150"), "a factor from 0.1 to 10"),
    ],
)
def test_a_wrong_crop_or_contrast_is_refused(photo, options, words):
    assert words in donsol("art", photo, *options, status=2).stderr
