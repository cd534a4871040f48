"""Stored movies and deal codes."""

from pathlib import Path

import numpy as np
import pytest

from stored import assert_shape, low_byte_first, pixels, played, read_json, tap
from support import donsol_json

MOVIES = read_json("movies")
WITH_WORDS = [name for name, movie in MOVIES.items() if "presses" in movie]
DEALS = read_json("deals")
ANIMATION_FRAMES = 64
ENDING_FRAMES = 600


def replay(movie, *options):
    report = donsol_json("replay", movie, "--core", "fast", "--png", "end.png", *options)
    assert_shape("replay", report)
    return report


def ram(nes, labels):
    return {label: nes.read(label, len(value) // 2).hex() for label, value in labels.items()}


def still_parts(nes):
    """Return the picture, and a mask of the pixels that no animation touches."""
    picture, colours = np.asarray(nes.screenshot()), nes.picture().copy()
    still = np.ones(colours.shape, bool)
    for _ in range(ANIMATION_FRAMES):
        nes.run(1)
        still &= nes.picture() == colours
    assert still.mean() > 0.9
    return picture, still


def with_the_same_picks(rom, old_rom, movie):
    """Play the movie's presses, taking from the old ROM which slot each A was meant for.

    Today's cursor skips empty slots, so the same presses would pick other cards. The title's
    options are its last item now.
    """
    nes, old = played(rom, movie["setup"]), played(old_rom, movie["setup"])
    for name in movie["presses"].split():
        in_a_room, slot = old.peek("screen") == 1, old.peek("cursor")
        picks = in_a_room and name == "A" and old.read("room")[slot] != 0xFF
        while picks and nes.peek("cursor") != slot:
            tap(nes, "RIGHT")
        on_title = old.peek("screen") == 0
        if on_title and name == "A":
            tap(nes, "UP")
        if picks or name not in (("A", "LEFT", "RIGHT") * in_a_room + ("DOWN",) * on_title):
            tap(nes, name)
        tap(old, name)
    return nes


# The failure was made on a broken copy, whose ROM is not kept.
@pytest.mark.parametrize("name", [name for name in MOVIES if name != "failure"])
def test_a_movie_ends_on_the_same_picture_on_the_rom_that_it_was_made_on(name, movies, old_roms):
    report = replay(movies / f"{name}.fm2", "--rom", old_roms[MOVIES[name]["game"]])
    assert (report["retimed"], report["warnings"]) == (False, [])
    expected = pixels(movies / f"{name}.png", "RGBA")
    still = expected[..., 3] > 0
    assert np.array_equal(pixels("end.png")[still], expected[still][:, :3])


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("name", WITH_WORDS)
def test_a_movie_plays_the_same_game_on_the_stock_cartridge(name, movies, stock_roms, old_roms):
    # The stock art may change, so the expected picture comes from playing the game on it here.
    movie = MOVIES[name]
    if movie["game"] == "donsol":
        nes = with_the_same_picks(stock_roms["donsol"], old_roms["donsol"], movie)
    else:
        nes = played(stock_roms[movie["game"]], movie["setup"], movie["presses"])
    outcome = {label: value for label, value in movie["outcome"].items() if label != "cursor"}
    assert ram(nes, outcome) == outcome
    nes.run(ENDING_FRAMES)  # The last room stays a while before the victory.
    picture, still = still_parts(nes)

    # Drahkarin's movie has to find its cartridge by itself. The others save a build.
    rom = ("--rom", stock_roms["donsol"]) if movie["game"] == "donsol" else ()
    assert replay(movies / f"{name}.fm2", *rom)["warnings"] == []
    assert np.array_equal(pixels("end.png")[still], picture[still])


@pytest.mark.parametrize("name", sorted(MOVIES.keys() - WITH_WORDS))
def test_a_movie_without_words_plays_every_row_on_the_stock_cartridge(name, movies, stock_roms):
    movie = movies / f"{name}.fm2"
    report = replay(movie, "--rom", stock_roms["donsol"])
    assert (report["frames"], report["retimed"]) == (movie.read_text().count("\n|"), False)


@pytest.mark.parametrize("typed", ["00000000", "0x00000001", "$1F3A09C4", "ffffffff"])
def test_a_code_deals_the_same_dungeon(typed, stock_roms):
    code = typed[-8:].upper()
    deal = DEALS["donsol"][code]
    report = donsol_json("solve", typed, "--limit", 100)
    assert (report["code"], report["deck"]) == (code, list(bytes.fromhex(deal["deck"])))
    if int(code, 16):  # On the title, 0 stands for no code.
        nes = played(stock_roms["donsol"], {"deal_code": low_byte_first(code)}, "B")
        assert ram(nes, deal["after a run"]) == deal["after a run"]


@pytest.mark.parametrize("deal", DEALS["drahkarin"], ids=lambda deal: deal["setup"]["deal_code"])
def test_a_code_deals_the_same_dragons(deal, stock_roms):
    assert ram(played(stock_roms["drahkarin"], deal["setup"]), deal["dealt"]) == deal["dealt"]


def test_a_code_with_a_space_is_solved():
    report = donsol_json("solve", "1F3A", "09C4", "--movie", "win.fm2")
    assert_shape("solve", report)
    defaults = {"difficulty": "normal", "free_redeal": False}
    assert report.items() >= {"code": "1F3A09C4", "winnable": True, **defaults}.items()
    assert set(report["moves"]) <= {"1", "2", "3", "4", "run"}
    assert Path("win.fm2").is_file()
