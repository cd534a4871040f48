"""What Drahkarin's battery keeps. `verify` checks the saves of whole games."""

import random
import zlib
from binascii import crc_hqx
from pathlib import Path

import pytest

from donsol_sim import Button, Console, Plan
from donsol_sim.games.drahkarin.model.model import Drahkarin
from support import (
    at_title,
    batteries_after_each_instruction,
    play,
    press,
    switched_on,
    text_on_screen,
)

SETUP = "code=1F3A09C4 seats=p3p decks=2"
LABELS = "screen seats seat_kinds decks held turn pile_count scores_low games_played games_won"


def under_way(rom):
    play(driver := at_title(rom), Plan(("draw", "go"), SETUP), Drahkarin)
    return driver


def found_at_power_on(nes, battery):
    switched_on(nes, battery)
    return *map(nes.read, LABELS.split()), nes.read("pile", nes.peek("pile_count"))


@pytest.mark.parametrize("draws_death", [False, True])
def test_a_cut_at_any_instruction_leaves_the_state_before_or_after(dragons, draws_death):
    nes = under_way(dragons).nes
    if draws_death:
        nes.poke(f"pile+{nes.peek('pile_count') - 1}", 12)
    batteries = batteries_after_each_instruction(nes, Button.A)
    outcomes = [found_at_power_on(nes, battery) for battery in batteries]
    before, after = outcomes[0], outcomes[-1]
    changeover = outcomes.index(after)
    assert (before != after, len(outcomes) > 3, nes.hazards) == (True, True, [])
    assert outcomes == [before] * changeover + [after] * (len(outcomes) - changeover)


@pytest.mark.parametrize("seed", range(3))
def test_ruined_ram_gives_a_fresh_title(dragons, seed):
    nes = Console(dragons, "fast")
    switched_on(nes, random.Random(seed).randbytes(0x2000))
    assert (nes.picture() == at_title(dragons).nes.picture()).all()


@pytest.mark.parametrize(("offset", "value"), [(0, 1), (9, 4), (13, 0), (14, 3), (23, 13)])
def test_a_sound_copy_that_is_not_ours_is_not_loaded(dragons, offset, value):
    """One seat, a level 4, no decks, the turn of an empty seat, and a card that does not exist."""
    nes = under_way(dragons).nes
    copy = bytearray(nes.save_bytes()[:256])
    copy[6 + offset] = value
    copy[1:3] = crc_hqx(copy[3 : 6 + copy[5]], 0xFFFF).to_bytes(2, "little")
    switched_on(nes, bytes(copy) + bytes(256))
    assert (nes.peek("seats"), "CANNOT BE READ" in text_on_screen(nes)) == (2, True)


def test_a_save_of_version_1_opens_whole(dragons):
    """One game against level 3 was won, and the next has had three moves. The music is off."""
    save = zlib.decompress((Path(__file__).parent / "fixtures/version1.sav.z").read_bytes())
    driver = switched_on(nes := Console(dragons, "fast"), save)
    assert [*map(nes.peek, ("screen", "seats", "turn", "music_off"))] == [1, 2, 1, 1]
    assert (nes.read("deal_code").hex(), nes.peek("pile_count")) == ("c4093a1f", 81)
    assert all(words in text_on_screen(nes) for words in ("YSA BURNED", "YOU DREW"))
    press(driver, "START UP A UP UP A")
    assert "MAGES: WON 1 OF 1" in text_on_screen(nes)


def test_a_save_by_ba43fe2_opens_with_its_game_and_records_and_gains_a_ladder(dragons):
    """That release won a game against a goblin, and then played six rounds with three seats."""
    save = zlib.decompress((Path(__file__).parent / "fixtures/ba43fe2.sav.z").read_bytes())
    driver = switched_on(nes := Console(dragons, "fast"), save)
    as_it_was = {
        **{"screen": "01", "seats": "03", "seat_kinds": "00020301", "deal_code": "97cf487b"},
        **{"turn": "00", "pile_count": "6d", "scores_low": "000a1800"},
    }
    assert {label: nes.read(label).hex() for label in as_it_was} == as_it_was
    assert nes.read("held", 12).hex() == "060001000001010000010002"
    assert nes.read("pile", 0x6D)[-6:].hex() == "070a0901070b"
    assert nes.peek("rung") == 0

    press(driver, "START UP A DOWN DOWN A A DOWN A")  # The first rung, in place of that game.
    press(switched_on(nes, nes.save_bytes()), "START")
    assert "RUNG 1 OF 8" in text_on_screen(nes)
    press(driver, "UP A UP UP A")
    records = "LADDER: 0 OF 8", "GOBLINS: WON 1 OF 1", "BEST SCORE: 132", "BEST ICE: 44"
    assert [words for words in records if words not in text_on_screen(nes)] == []
