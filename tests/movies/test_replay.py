from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from donsol_sim import Button, Console
from donsol_sim.console.recording import recorded_rows
from donsol_sim.console.rows import play_rows
from donsol_sim.emulators import fceux
from donsol_sim.movies.retiming import movie_with_words
from donsol_tools.formats.fm2 import POWER, RESET, Movie, Row, write_movie
from donsol_tools.formats.ines import read_rom
from planting import Patch, Prologue, planted
from support import at_title, donsol, donsol_json, need, play


@pytest.fixture
def recorded(rom, victory):
    """A few moves, and the picture that they end on."""
    script = victory._replace(moves=victory.moves[:6])
    driver = at_title(rom)
    picture = play(driver, script).screenshot()
    return movie_with_words(
        "donsol", script, recorded_rows(driver.nes), read_rom(rom)
    ), picture.tobytes()


def pixels(image):
    return image.convert("RGB").tobytes()


def test_it_writes_the_last_frame_and_the_whole_movie(recorded):
    movie, picture = recorded
    write_movie(Path("game.fm2"), movie)
    report = donsol_json("replay", "game.fm2", "--png", "end.png", "--gif", "all.gif")
    assert (report["frames"], report["retimed"]) == (len(movie.rows), False)
    assert pixels(Image.open("end.png")) == picture
    gif = Image.open("all.gif")
    assert gif.n_frames > 10
    gif.seek(gif.n_frames - 1)
    assert pixels(gif) == picture


def test_our_movie_is_timed_anew_for_another_build(recorded, rom):
    movie, picture = recorded
    write_movie(Path("game.fm2"), movie)
    slower = planted(rom, Prologue("main", ".repeat 240 | jsr next_frame | .endrepeat"))
    options = ["--rom", slower, "--core", "fast", "--png", "end.png"]
    assert donsol_json("replay", "game.fm2", *options)["retimed"]
    assert pixels(Image.open("end.png")) == picture

    write_movie(Path("game.fm2"), replace(movie, comments={}))
    assert "may play out differently" in donsol("replay", "game.fm2", *options).stderr
    assert pixels(Image.open("end.png")) != picture


def test_a_build_with_other_rules_gets_a_warning(recorded, rom):
    write_movie(Path("game.fm2"), recorded[0])
    other = planted(rom, Patch("rules_pick", "inc xp"))
    (warning,) = donsol_json("replay", "game.fm2", "--rom", other)["warnings"]
    assert "another game: xp is 0" in warning


def test_a_bad_move_in_the_comments_is_named(recorded):
    movie = replace(recorded[0], rom_checksum="", comments=recorded[0].comments | {"moves": "1 7"})
    write_movie(Path("game.fm2"), movie)
    assert "move 2 is '7'" in donsol("replay", "game.fm2", status=2).stderr


@pytest.mark.parametrize("command", [RESET, POWER])
def test_rows_line_up_with_fceux_s_after_a_restart(rom, command):
    """The code comes from the frame in which Start is pressed, so one row off would show."""
    need("fceux")
    rows = [*[Row()] * 70, Row(command=command), *[Row()] * 70, Row(Button.START), *[Row()] * 90]
    nes = Console(rom, "fast")
    list(play_rows(nes, rows))
    ram = fceux.capture(read_rom(rom), Movie(rows, "", read_rom(rom).checksum), [len(rows)])[0].ram
    assert nes.peek("screen") == 1
    assert ram[nes.address("deal_code") :][:4].tobytes() == nes.read("deal_code")
