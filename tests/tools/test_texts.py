"""text.toml: in a new game, and in a copy of Donsol whose rules or words are changed."""

from pathlib import Path

import pytest

from donsol_sim import Console, DonsolError
from donsol_sim.games.finding import model_files
from donsol_tools.build import texts
from donsol_tools.build.builder import build
from donsol_tools.build.cartridge import copy_cartridge, find_cartridge, new_cartridge
from support import FONT, at_title, donsol_json, press, replace_in, started, text_on_screen

CART = Path("cart")
ONE_GAME = "--games", 1, "--jobs", 1, "--core", "fast"
STATUS = '[fields]\ncount = 3\n[status]\nwidth = 16\nline = "Seen {count} of {count}"\n'


def new_game_with(text, board="unrom"):
    new_cartridge(CART)
    manifest = CART / "cart.toml"
    kept = [line for line in manifest.read_text().splitlines() if not line.startswith("board")]
    manifest.write_text("\n".join(["text = true", f'board = "{board}"', *kept]))
    (CART / "text.toml").write_text(text, encoding="utf-8")
    replace_in(CART / "game.s", "    end_page", "    line 10, say_status_line\n    end_page")
    replace_in(CART / "game.s", '.include "text.inc"', '.include "text.inc"\n.include "texts.inc"')
    with (CART / "game.s").open("a") as source:
        source.write(".code\n.export field_count\nfield_count: lda #42\njmp text_add_number\n")
    return find_cartridge(str(CART))


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("board", ["unrom", "nrom", "mmc1", "mmc3"])
def test_a_new_game_prints_a_text_with_fields(board):
    nes = Console(build(new_game_with(STATUS, board), Path("build")).rom, "fast")
    nes.run(60)
    assert ("SEEN 42 OF 42" in text_on_screen(nes), nes.hazards) == (True, [])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('line = "Seen {count} and more than"', r"status.line: .* 22 columns, .* room for 16"),
        ('line = "{lives}"', r"\{lives\} is not among \[fields\]"),
        ('line = "<red>A"', "<red> is not among the inks"),
        ('line = "<RED>A"', "<RED> is not among the inks"),
        ('line = "café"', "the font has no 'é'"),
        ('line = "a\\nb"', r"the font has no '\\n'"),
        ("line = 7", "should be a line in quotes"),
        ('line = [["a"]]', "how many `lines`"),
        ('lines = 1\nline = [["a"], ["b", "c"]]', "page 2 has more than 1"),
        ('line = ["a", ["b"]]', "only lines in quotes"),
        (f"line = {['a'] * 129}", "the limit is 128"),
        ('"a: .byte" = "b"', "a key should be"),
        ('a_b = "c"\n[status_a]\nwidth = 3\nb = "d"', "another text is named status_a_b"),
    ],
)
def test_a_mistake_is_named(line, words):
    cartridge = new_game_with(STATUS.partition("line =")[0] + line)
    with pytest.raises(DonsolError, match=words):
        texts.assembly_files(cartridge, FONT)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("line =", "lien =", "no line for status_line"),
        ('"Seen {count} of {count}"', '["a"]', "no line for status_line"),
        ("count", "lives", "exports field_lives"),
    ],
)
def test_a_missing_text_or_field_is_named(old, new, words):
    with pytest.raises(DonsolError, match=words):
        build(new_game_with(STATUS.replace(old, new)), Path("build"))


def copy_of_donsol():
    stock = find_cartridge("donsol")
    copy_cartridge(stock, CART, False, model_files(stock))


@pytest.mark.slow
def test_the_help_follows_the_rules_and_a_name_is_changed_in_one_place():
    copy_of_donsol()
    replace_in(CART / "hero.inc", "MAX_HP = 21", "MAX_HP = 25")
    replace_in(CART / "model/donsol/rules.py", "MAX_HP = 21", "MAX_HP = 25")
    replace_in(CART / "hero.s", "11, 13, 15, 17", "11, 12, 15, 17")
    replace_in(CART / "model/donsol/cards.py", '"Q": 13', '"Q": 12')
    replace_in(CART / "text.toml", "Dewdrop", "Lemonade")
    replace_in(CART / "text.toml", "How to play", "Rules")
    rom = donsol_json("verify", CART, *ONE_GAME, "--seed", 8)["rom"]  # It reads every lesson.

    driver = started(rom)
    driver.nes.poke("room", 0)
    press(driver, "RIGHT LEFT")
    assert "LEMONADE - POTION 2" in text_on_screen(driver.nes)
    press(driver, "START")
    assert "QUEEN 12" in text_on_screen(driver.nes)
    press(driver, "DOWN RIGHT")
    assert "UP TO 25 HP" in text_on_screen(driver.nes)
    press(driver := at_title(rom), "UP UP A RIGHT RIGHT")
    assert "UP TO 25 HP" in text_on_screen(driver.nes)


@pytest.mark.slow
def test_verify_notices_help_that_does_not_follow_the_rules():
    copy_of_donsol()
    replace_in(CART / "fields.s", "max_hp, #MAX_HP", "max_hp, #20")
    report = donsol_json("verify", CART, *ONE_GAME, "--seed", 8, status=1)
    assert "UP TO 20 HP" in str(report["failure"])


@pytest.mark.slow
def test_a_list_that_is_too_short_stops_the_build():
    copy_of_donsol()
    replace_in(CART / "text.toml", '"Dewdrop", ', "")
    with pytest.raises(DonsolError, match=r"NAMES\.CARDS has to have 54 entries"):
        build(find_cartridge(str(CART)), Path("build"))
