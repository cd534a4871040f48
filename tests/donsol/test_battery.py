"""What the battery keeps, wherever the power fails. `verify` checks the saves of whole games."""

import random
import zlib
from binascii import crc_hqx
from pathlib import Path

import pytest
from worked_cases import ids

from donsol_sim import Button, Console, Plan
from donsol_sim.games.common.model.saves import read_part
from donsol_sim.games.donsol.model.model import Donsol
from donsol_sim.movies.input_driver import InputDriver
from planting import Patch, planted
from support import (
    at_title,
    batteries_after_each_instruction,
    play,
    press,
    started,
    switched_on,
    text_on_screen,
)

FIXTURES = Path(__file__).parent / "fixtures"
PLAYING, UNREADABLE = 1, 14
GAME = "hp shield shield_wear potion_sick ran_last xp room deck_count deal_code random_state"
SETUP = "code=1F3A09C4 difficulty=normal redeal=off"


def found_at_power_on(nes, battery):
    """The game if there is one, the options, and the records."""
    switched_on(nes, battery)
    labels = f"screen difficulty dungeon wins losses best_scores {GAME * (nes.peek('screen') == 1)}"
    maps = (read_part(nes.save_bytes(), part, 1) for part in range(1, 5))
    return *map(nes.read, labels.split()), nes.read("deck", nes.peek("deck_count")), *maps


def before_a_win(driver):
    play(driver, Plan(("dungeon:7", "rush", "again"), SETUP))
    for label, value in {
        "room": bytes(ids("2♦ 3♦ empty empty")),
        "deck_count": 0,
        "xp": 52,
    }.items():
        driver.nes.poke(label, value)
    press(driver, "A")


def before_erasing(driver):
    play(driver, Plan(("dungeon:7", "rush", "title"), SETUP))
    press(driver, "UP A UP UP UP A DOWN")


def before_replacing(driver):
    play(driver, Plan(("3", "title"), SETUP))
    press(driver, "DOWN A START DOWN")


SAVES = {
    "a pick": (lambda driver: play(driver, Plan(("3", "2"), SETUP)), Button.A),
    "a run": (lambda driver: play(driver, Plan(("3", "2"), SETUP)), Button.B),
    "the first game": (lambda _: None, Button.START),
    "a game over another": (before_replacing, Button.A),
    "a win in a dungeon": (before_a_win, Button.A),
    "erasing": (before_erasing, Button.A),
}


def outcomes_of_cuts(rom, name):
    prepare, button = SAVES[name]
    prepare(driver := at_title(rom))
    nes = driver.nes
    batteries = batteries_after_each_instruction(nes, button)
    pages = {battery[n : n + 256] for battery in batteries for n in range(0, 4096, 256)}
    for page in (page for page in pages if page[0] == 0xD5):  # Not even a lucky checksum is needed.
        assert page[1:3] == crc_hqx(page[3 : 6 + page[5]], 0xFFFF).to_bytes(2, "little")
    return [found_at_power_on(nes, battery) for battery in batteries], nes.hazards


@pytest.mark.slow_after(2)
@pytest.mark.parametrize("name", SAVES)
def test_a_cut_at_any_instruction_leaves_the_state_before_or_after(rom, name):
    outcomes, hazards = outcomes_of_cuts(rom, name)
    before, after = outcomes[0], outcomes[-1]
    changeover = outcomes.index(after)
    assert (before != after, len(outcomes) > 3, hazards) == (True, True, [])
    assert outcomes == [before] * changeover + [after] * (len(outcomes) - changeover)


def test_a_save_that_overwrites_its_only_copy_fails_that_test(rom):
    faulty = planted(rom, Patch("save_write", "tax | jsr take_other", "tax"))
    assert len({*outcomes_of_cuts(faulty, "a pick")[0]}) > 2


@pytest.mark.parametrize("fill", [0x00, 0xFF, 0xD5, *range(256, 262)])
def test_blank_or_ruined_ram_gives_a_fresh_title_and_then_saves(rom, fill):
    fresh, nes = at_title(rom).nes, Console(rom, "fast")
    battery = bytes([fill]) * 0x2000 if fill < 256 else random.Random(fill).randbytes(0x2000)
    driver = switched_on(nes, battery)
    assert (nes.picture() == fresh.picture()).all()
    press(driver, "SELECT")
    assert "NOT TRIED YET" in text_on_screen(nes)
    press(driver, "A A")
    room = nes.read("room")
    switched_on(nes, nes.save_bytes())
    assert (nes.peek("screen"), nes.read("room"), nes.hazards) == (PLAYING, room, [])


def test_any_flipped_bit_of_the_newest_copy_costs_one_move(rom):
    driver = at_title(rom)
    nes = play(driver, Plan(("3", "2"), SETUP))
    older = nes.save_bytes()
    press(driver, "A")
    newer = nes.save_bytes()
    start = 0 if older[:256] != newer[:256] else 256
    expected = found_at_power_on(nes, older)
    for place in range(start, start + 6 + 119):
        battery = bytearray(newer)
        battery[place] ^= 1 << place % 8
        assert found_at_power_on(nes, bytes(battery)) == expected, place


@pytest.mark.parametrize(("offset", "value"), [(4, 2), (6, 4), (6 + 8, 51), (6 + 9, 54)])
def test_a_sound_copy_that_is_not_ours_is_not_loaded(rom, offset, value):
    """Another version, a fifth difficulty, too large a pile, and a card that does not exist."""
    nes = started(rom).nes
    battery = bytearray(nes.save_bytes())
    assert (battery[0], battery[256]) == (0xD5, 0)
    battery[offset] = value
    battery[1:3] = crc_hqx(battery[3 : 6 + 119], 0xFFFF).to_bytes(2, "little")
    switched_on(nes, bytes(battery))
    assert (nes.peek("screen"), nes.save_bytes()) == (UNREADABLE, battery)


def test_a_part_of_another_version_is_not_read_and_not_lost(rom):
    nes = at_title(rom).nes
    nes.poke("save_data", (0x7F0).to_bytes(2, "little"))
    nes.poke(0x7F0, b"abc")
    nes.call("save_write", a=7, x=9, y=3)
    nes.poke(0x7F0, b"xyz")
    assert (nes.call("save_read", a=7, x=8, y=3).carry, nes.read(0x7F0, 3)) == (True, b"xyz")
    assert (nes.call("save_read", a=7, x=9, y=3).carry, nes.read(0x7F0, 3)) == (False, b"abc")
    assert read_part(nes.save_bytes(), 7, 9) == b"abc"


@pytest.mark.parametrize(("before", "after"), [(255, 256), (9998, 9999), (9999, 9999)])
def test_counts_stop_at_9999_and_the_bonus_at_0(rom, before, after):
    driver = started(rom)
    nes = driver.nes
    nes.poke("room", bytes(ids("Donsol 2♥ 3♥ 4♥")))
    nes.poke("losses", before.to_bytes(2, "little"))
    nes.poke("win_bonus", 20)
    press(driver, "A")
    assert (int.from_bytes(nes.read("losses", 2), "little"), nes.peek("win_bonus")) == (after, 0)


def test_the_serial_number_may_wrap(rom):
    driver = at_title(rom)
    for turn in range(1, 300):
        press(driver, "RIGHT")
        if 250 < turn < 262:
            switched_on(driver.nes, driver.nes.save_bytes())
            assert driver.nes.peek("difficulty") == turn % 4


def test_a_save_of_version_1_opens_whole(rom):
    """Normal: dungeons 1 and 2 were won and 3 was lost; 14 has had two picks. The music is off."""
    Path("old.sav").write_bytes(zlib.decompress((FIXTURES / "version1.sav.z").read_bytes()))
    driver = InputDriver(nes := Console(rom, "fast", save_file="old.sav"), Donsol())
    driver.boot()
    assert [*map(nes.peek, ("screen", "difficulty", "xp", "music_off"))] == [PLAYING, 1, 2, 1]
    press(driver, "START")
    assert "NORMAL, DUNGEON 14" in text_on_screen(nes)
    press(driver, "UP A SELECT UP UP LEFT")
    assert "NO. 3:" in text_on_screen(nes) and "DIED AT CARD 13" in text_on_screen(nes)
    press(driver, "LEFT LEFT")
    figures = [line[23:30].strip() for line in text_on_screen(nes).splitlines()[4:25:4]]
    assert "BEST SCORE 130" in text_on_screen(nes)
    assert figures[:5] == ["2", "2", "1", "0", "2"]
