"""On both cartridges, continuing comes first, and whatever destroys progress asks."""

import random
import zlib
from pathlib import Path

import pytest

from donsol_sim import Console, Plan
from donsol_sim.games.common.model.saves import flip_bit, make_copy, read_part
from donsol_sim.games.donsol.model.model import Donsol
from donsol_sim.games.drahkarin.model.model import Drahkarin
from donsol_sim.movies.retiming import retime, words_of
from donsol_tools.formats.fm2 import read_movie
from support import at_title, play, press, switched_on, text_on_screen

TITLE, PLAYING, REPLACE, UNREADABLE = 0, 1, 13, 14
BUDGETS = {"vblank": 2200, "core": 4500, "frame": 26000}
GAMES = {
    "rom": (Donsol, Plan(("dungeon:7", "rush", "again", "3"), "code=1 difficulty=easy redeal=off")),
    "dragons": (Drahkarin, Plan(("draw", "draw"), "code=1F3A09C4 seats=pp decks=2")),
}


@pytest.fixture(params=GAMES)
def cartridge(request):
    return request.param


@pytest.fixture
def under_way(request):
    def begin(cartridge):
        model, plan = GAMES[cartridge]
        play(driver := at_title(request.getfixturevalue(cartridge), "fast"), plan, model)
        return driver

    return begin


def after_reset(driver):
    driver.nes.reset()
    driver.boot()
    return driver.nes


def saved_game(nes):
    return read_part(nes.save_bytes(), 0, 1)[8:]  # Without the options and the status.


@pytest.mark.parametrize("button", ["START", "A", "B"])
def test_one_press_on_the_title_continues(under_way, cartridge, button):
    nes = after_reset(driver := under_way(cartridge))
    before = saved_game(nes)
    assert "CONTINUE" in text_on_screen(nes)
    press(driver, button)
    assert (nes.peek("screen"), saved_game(nes)) == (PLAYING, before)


@pytest.mark.parametrize(
    ("cartridge", "way"),
    [
        ("rom", "DOWN A START"),
        ("rom", "SELECT A"),
        ("rom", "SELECT START"),
        ("rom", "DOWN A A"),
        ("rom", "DOWN DOWN A A"),
        ("rom", "UP A DOWN START"),
        ("rom", "UP A A UP START"),
        ("rom", "UP A A UP A START"),
        ("dragons", "DOWN A START"),
        ("dragons", "DOWN A UP UP A UP START"),
    ],
)
def test_every_way_to_a_new_game_asks_first(under_way, cartridge, way):
    nes = after_reset(driver := under_way(cartridge))
    before = saved_game(nes)
    for keeping in ("START", "A", "B"):
        press(driver, way)
        assert nes.peek("screen") == REPLACE
        press(driver, keeping)
        assert (nes.peek("screen"), saved_game(nes)) == (TITLE, before)
    press(driver, f"{way} DOWN A")
    assert (nes.peek("screen"), saved_game(nes) != before) == (PLAYING, True)


def both_damaged(battery, place, part=0):
    return flip_bit(flip_bit(battery, 512 * part + place, 7), 512 * part + 256 + place, 7)


def in_place_of_part_0(battery, data, version):
    return make_copy(data, 9, version) + bytes(256) + battery[512:]


STRANGE = {
    "a later version": lambda ours: in_place_of_part_0(ours, read_part(ours, 0, 1), 2),
    "another size": lambda ours: in_place_of_part_0(ours, read_part(ours, 0, 1) + b"\0", 1),
    "a part that is not used": lambda _: (bytes(3584) + make_copy(b"x", 0, 1)).ljust(8192, b"\0"),
    "a game with no parts": lambda _: (bytes(700) + b"LINK, 3 HEARTS").ljust(8192, b"\xff"),
    **{
        f"damage at byte {place}": lambda ours, place=place: both_damaged(ours, place)
        for place in (0, 1, 3, 4, 5, 60)
    },
}


@pytest.mark.parametrize("kind", STRANGE)
def test_a_save_that_is_not_understood_stays_until_the_player_erases_it(under_way, cartridge, kind):
    nes = under_way(cartridge).nes
    driver = switched_on(nes, battery := STRANGE[kind](nes.save_bytes()))
    assert "THE SAVE CANNOT BE READ" in text_on_screen(nes)
    press(driver, "START START")
    assert (nes.peek("screen"), nes.save_bytes()) == (PLAYING, battery)

    assert after_reset(driver).peek("screen") == UNREADABLE
    press(driver, "DOWN A")
    assert after_reset(driver).peek("screen") == TITLE
    press(driver, "START")
    assert (switched_on(nes, nes.save_bytes()).nes.peek("screen"), nes.hazards) == (PLAYING, [])
    nes.assert_budget(**BUDGETS)


def test_each_game_keeps_the_save_of_the_other(under_way):
    consoles = [under_way(cartridge).nes for cartridge in GAMES]
    for nes, battery in zip(consoles, [nes.save_bytes() for nes in consoles[::-1]], strict=True):
        press(switched_on(nes, battery), "START START A")
        assert nes.save_bytes() == battery


def test_erasing_what_cannot_be_read_keeps_the_rest(under_way):
    nes = under_way("rom").nes
    whole = nes.save_bytes()
    press(switched_on(nes, bytes(512) + whole[512:]), "DOWN A SELECT" + " RIGHT" * 6)
    assert "NO. 7:" in text_on_screen(nes) and "DIED AT CARD" in text_on_screen(nes)

    damaged_map = flip_bit(whole, 512 + 50)  # It has been written once, so this is its only copy.
    driver = switched_on(nes, damaged_map)
    assert nes.peek("screen") == UNREADABLE
    press(driver, "DOWN A START")
    assert (nes.peek("screen"), nes.peek("xp")) == (PLAYING, 1)


def test_a_new_cartridge_asks_nothing_and_is_not_written(request, cartridge):
    nes, rng = Console(request.getfixturevalue(cartridge), "fast"), random.Random(0)
    stripes = [bytes([a] * 4 + [a ^ 0xFF] * 4) * 1024 for a in (0, 0xFF)]
    fills = [bytes([fill]) * 8192 for fill in (0, 1, 0xD5, 0xF9, 0xFF)]
    marked = b"\xd5\0\0\0\0\xfd".ljust(256, b"\0") * 32  # The checksums take longest for this size.
    for rate in (0.01, 0.05, 0.1, 0.2):  # Long stripes with stray bits, as in some real chips.
        stray = ((rng.random() < rate) << rng.randrange(8) for _ in range(8192))
        stripes.append(bytes(bit ^ (n & 128 and 0xFF) for n, bit in enumerate(stray)))
    for battery in (*stripes, *fills, marked, *(rng.randbytes(8192) for _ in range(20))):
        switched_on(nes, battery)
        assert (nes.peek("screen"), nes.save_bytes()) == (TITLE, battery)
        nes.assert_budget(**BUDGETS)


def test_the_slowest_save_to_judge_keeps_the_budget(request, cartridge):
    nes = Console(request.getfixturevalue(cartridge), "fast")
    slow = b"\xd5\0\0\0\0\xfd".ljust(256, b"\0") * 14
    press(switched_on(nes, slow + make_copy(bytes(250), 0, 1) * 2), "DOWN A")
    assert nes.peek("screen") == TITLE
    nes.assert_budget(**BUDGETS)


@pytest.mark.parametrize(
    ("cartridge", "game", "ending"),
    [
        ("rom", "donsol", {"deal_code": "a5000000", "hp": "12", "losses": "0000030000000000"}),
        ("dragons", "drahkarin", {"turn": "01", "pile_count": "52", "music_off": "01"}),
    ],
)
def test_a_movie_from_before_the_questions_is_retimed(request, cartridge, game, ending):
    """Each movie begins games over others, and ended so on the cartridge of ba43fe2."""
    packed = Path(__file__).parent.parent / game / "fixtures/new-games.fm2.z"
    Path("old.fm2").write_bytes(zlib.decompress(packed.read_bytes()))
    _, plan = words_of(read_movie(Path("old.fm2")))
    nes = Console(request.getfixturevalue(cartridge), "fast")
    retime(GAMES[cartridge][0](), plan, nes)
    assert {label: nes.read(label).hex() for label in ending} == ending
    assert nes.peek("screen") == PLAYING
