"""Stored art folders and ROMs, and the labels and reports that the manual publishes."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from donsol_sim import Console
from stored import (
    GAMES,
    assert_shape,
    low_byte_first,
    pixels,
    played,
    read_json,
    unpack,
)
from support import FIRST_RUN, donsol, donsol_json, replace_in

ONE_FAST_GAME = ("--games", 1, "--core", "fast", "--jobs", 1)
# Of cards.png: a part of the 4♦, which 1F3A09C4 deals into the third slot.
REPAINTED = np.s_[96:120, 108:132]
# The cream of the cards and the font, the two shades of the walls, and the gold.
OTHER_COLOURS = {(247, 216, 165): (255, 254, 255), (0, 124, 141): (160, 26, 204)}
OTHER_COLOURS |= {(0, 64, 77): (92, 0, 126), (234, 158, 34): (254, 110, 204)}


def shows(nes, patch):
    windows = np.lib.stride_tricks.sliding_window_view(np.asarray(nes.screenshot()), patch.shape)
    return any((row == patch).all(axis=(1, 2, 3, 4)).any() for row in windows)


@pytest.mark.slow
def test_a_broken_copy_fails_verify_and_prove():
    cart = unpack("ba43fe2") / "donsol-copy"
    replace_in(cart / "hero.s", "11, 13, 15, 17", "11, 13, 14, 17")
    report = donsol_json("verify", cart, "--core", "fast", status=1)
    assert_shape("verify mismatch", report)
    failure = report["failure"]
    assert (report["ok"], failure["kind"]) == (False, "mismatch")
    assert Path(failure["movie"]).is_file()
    assert Path(failure["shrunk"]["movie"]).is_file()

    proof = donsol_json("prove", cart, "--rom", report["rom"], status=1)
    assert_shape("prove donsol", proof)
    assert (proof["ok"], proof["checks"]["every pick"]["ok"]) == (False, False)


@pytest.mark.slow
def test_a_copy_is_held_to_its_own_budgets():
    cart = unpack("ba43fe2") / "donsol-copy"
    replace_in(cart / "cart.toml", "vblank = 2200", "vblank = 600")
    report = donsol_json("verify", cart, *ONE_FAST_GAME, status=1)
    assert_shape("verify overrun", report)
    assert (report["failure"]["kind"], report["budgets"]["vblank"]["budget"]) == ("overrun", 600)
    assert_shape("error", donsol_json("build", cart, status=1))


@pytest.mark.slow
@pytest.mark.parametrize("kept", ["*.png", "cards.png"])
def test_a_repainted_art_folder_shows_on_screen(kept, stock_roms):
    art = unpack("my-art")
    for picture in set(art.iterdir()) - set(art.glob(kept)):
        picture.unlink()
    patch, setup = pixels(art / "cards.png")[REPAINTED], {"deal_code": low_byte_first("1F3A09C4")}
    assert shows(played(donsol_json("build", "--art", art)["rom"], setup), patch)
    assert not shows(played(stock_roms["donsol"], setup), patch)


@pytest.mark.slow
def test_an_art_folder_in_other_colours_builds_and_shows_as_painted():
    """It uses up all four palettes of the room and of the sprites, and has a font of its own."""
    art = unpack("my-art")
    for path in art.iterdir():
        picture = pixels(path, "RGBA").copy()
        for old, new in OTHER_COLOURS.items():
            picture[(picture == (*old, 255)).all(axis=2), :3] = new
        Image.fromarray(picture).save(path)
    report = donsol_json("verify", "--art", art, "--core", "fast", "--games", 5)
    assert (report["ok"], report["unchecked"]) == (True, {})


@pytest.mark.slow
@pytest.mark.parametrize("recoloured", [False, True])
def test_drahkarins_art_folder_builds_and_shows_as_painted(recoloured):
    art = unpack("drahkarin-cart") / "art"
    if recoloured:  # With its channels turned round, the cards' colours are all different.
        Image.fromarray(np.roll(pixels(art / "cards.png"), 1, axis=2)).save(art / "cards.png")
    report = donsol_json("verify", "drahkarin", "--art", art, *ONE_FAST_GAME)
    assert_shape("verify drahkarin", report)
    assert (report["ok"], report["unchecked"]) == (True, {})


@pytest.mark.slow
def test_drahkarins_art_by_ba43fe2_builds_and_all_of_it_is_used():
    art = unpack("ba43fe2") / "drahkarin-copy/art"
    assert "is not used" not in donsol("build", "drahkarin", "--art", art).stderr


@pytest.mark.slow
def test_an_art_folder_by_ba43fe2_verifies():
    art = unpack("ba43fe2") / "art"
    report = donsol_json(
        "verify", "donsol", "--art", art, *ONE_FAST_GAME, "--coverage", "lcov.info"
    )
    assert_shape("verify donsol", report)
    assert (report["ok"], report["unchecked"], report["failure"]) == (True, {}, None)
    assert "rules.s\n" in Path("lcov.info").read_text()


@pytest.mark.slow
def test_a_proof_keeps_its_keys(stock_roms):
    report = donsol_json("prove", "drahkarin", "--rom", stock_roms["drahkarin"])
    assert_shape("prove drahkarin", report)
    assert report["ok"]


@pytest.mark.parametrize("game", GAMES)
def test_an_old_rom_keeps_the_allowance_in_its_debug_file(game, old_roms):
    report = donsol_json(*FIRST_RUN, old_roms[game], "--frames", 30, "--power-on", 7)
    assert_shape("check", report)
    assert (report["ok"], report["frames"], report["hazards"]) == (True, 30, [])


@pytest.mark.slow
def test_a_stored_movie_is_profiled(stock_roms, movies):
    report = donsol_json(
        "profile", "--rom", stock_roms["donsol"], "--movie", movies / "failure.fm2"
    )
    assert_shape("profile", report)
    assert {"nmi", "pad_read", "rules_pick"} <= {routine["name"] for routine in report["routines"]}
    assert report["limits"].items() >= {"vblank": 2200, "core": 4500, "frame": 26000}.items()
    assert Path(report["movie"]).is_file()
    assert Path(report["chart"]).is_file()


@pytest.mark.parametrize("game", GAMES)
def test_the_published_labels_keep_their_sizes(game, stock_roms):
    rom, sizes = stock_roms[game], read_json("labels")[game]
    nes = Console(rom)
    assert {label: len(nes.read(label)) for label in sizes} == sizes


@pytest.mark.parametrize("game", GAMES)
def test_a_stock_build_reports_and_lists_the_labels_for_fceux(game, stock_builds):
    report = stock_builds[game]
    assert_shape(f"build {game}", report)
    listed = Path(f"{report['rom']}.ram.nl").read_text()
    assert [label for label in read_json("labels")[game] if f"#{label}#" not in listed] == []
