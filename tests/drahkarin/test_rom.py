import re
from itertools import count

import numpy as np
import pytest

from donsol_sim import Button, Plan
from donsol_sim.debug.coverage import Hits, instructions
from donsol_sim.games.drahkarin.model import planner
from donsol_sim.games.drahkarin.model.model import Drahkarin
from donsol_sim.games.drahkarin.model.rules import new_game
from donsol_sim.model.model import steps_of
from planting import Patch, TableByte, first_failure, planted
from support import at_title, donsol_json, mash, need, play, press, text_on_screen

FAULTS = {
    "ice needs two": (Patch("rules_judge", "cmp #ICE_NEEDS", "cmp #2"), "."),
    "no carry": (Patch("rules_move", "adc points+1", "and #0"), "^scores_high"),
    "first target": (Patch("play", "ldx others | dex | txa", "lda #0"), "^held"),
    "skips go on": (Patch("rules_judge", "cmp seats", "cmp #9"), "^the line for Skip"),
    "Death at any depth": (Patch("pile_bury_death", "lsr"), "^(pile|random_state)"),
    "level 2 breaks pairs": (Patch("computer_choose", "bne skip", "bcc skip"), "^held"),
    "level 3 is never late": (Patch("weigh_every_move", "ldx #LATE_DRAW", "ldx #22"), "^held"),
    "stale card": (
        Patch("cards_redraw_column", "dex | stx end_card", "stx end_card"),
        "on screen|felt",
    ),
    "no marks": (Patch("add_selection", "bcc add_marks"), "^the mark at"),
    "nothing is dim": (Patch("print_action", "lda #INK_DIM | sta text_ink"), "^the line for"),
    "Death shows late": (Patch("pile_death_zone", "clc | adc #1"), "pile"),
    "wrong victim": (Patch("log_move", "bne note_victim", "bne own_copy"), "for the last moves"),
    "skips are not saved": (Patch("write_move", "sta saved_skips"), "the save has"),
    "a loss is a win": (
        Patch("add_game", "sbc scores_high,y", "sec"),
        "for the records",
    ),
    "ties": (Patch("rank_seats", "inc ranks,x"), "^row 1[26]"),
    "no cursor": (
        Patch("add_selection", "jsr sprites_add | jsr rules_judge", "jsr rules_judge"),
        "^the cursor at",
    ),
    "ice sounds like a play": (TableByte("event_effects", 2, "EFFECT_PLAY"), "of the effect ice"),
    "a count stays": (Patch("table_show_move", "sta counts_left"), "count"),
    "a rung is forgotten": (Patch("progress_continue", "sta rung"), "^rung"),
    "any game is a rung": (Patch("progress_continue", "bne resume"), "^rung"),
    "a win is not saved": (Patch("write_move", "jsr write_ladder"), "for the ladder"),
    "a shut rung opens": (Patch("update", "beq open", "bcs open"), "."),
    "the guide allows any card": (Patch("guide_allows", "cmp cursor", "lda #0"), "."),
    "computers never move": (Patch("update", "inc waited"), "."),
}


@pytest.mark.slow
def test_the_default_run_reaches_every_kind_of_game(dragons):
    report = donsol_json("verify", "drahkarin", "--rom", dragons, "--core", "fast")
    assert all(
        report[name] for name in ("full slots", "ices", "ties", "scores above 255", "refused")
    )
    setups = {
        re.search(r"seats=(\w+) decks=(\d)", planner.plan(n).setup).groups() for n in range(9)
    }
    assert len({(len(seats), decks) for seats, decks in setups}) == 9


@pytest.mark.slow
def test_it_is_proved(dragons):
    assert donsol_json("prove", "drahkarin", "--rom", dragons)["checks"]["vblank"]["bound"] <= 2200


@pytest.mark.slow
@pytest.mark.parametrize("emulator", ["fceux", "nestopia"])
def test_the_emulators_agree(dragons, emulator):
    need(emulator)
    options = ["--rom", dragons, "--core", "fast", "--seed", 2, "--games", 1, "--on", emulator]
    assert donsol_json("verify", "drahkarin", *options)["deaths"] == 2  # With the first game.


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.slow
def test_a_planted_fault_is_caught(dragons, name):
    fault, words = FAULTS[name]
    failure = first_failure(planted(dragons, fault))
    assert failure.kind == "mismatch"
    assert re.search(words, failure.message), failure.message


def test_start_begins_one_person_against_the_computer(dragons):
    driver = at_title(dragons)
    press(driver, "START")
    game = new_game(int.from_bytes(driver.nes.read("deal_code"), "little"))
    assert (driver.nes.read("seat_kinds", 2), driver.nes.peek("screen")) == (bytes([0, 1]), 1)
    assert driver.nes.read("pile", len(game.pile)) == bytes(game.pile)


def test_computers_can_be_followed_and_sped_up(dragons):
    def frames_to_reply(nes):
        nes.run(1, 0, Button.A)  # The second pad draws.
        return next(n for n in count() if nes.run(1) or not nes.peek("turn"))

    driver = at_title(dragons)
    press(driver, "START")
    slow = frames_to_reply(driver.nes)
    press(driver, "SELECT")
    assert frames_to_reply(driver.nes) < 20 < 60 < slow


def test_death_and_the_ranking_follow_by_themselves(dragons):
    driver = at_title(dragons)
    press(driver, "START")
    driver.nes.poke("pile", 12)
    driver.nes.poke("pile_count", 1)
    press(driver, "A")
    driver.nes.run(120)
    assert "YOU DREW IT" in text_on_screen(driver.nes)
    driver.nes.run(240)
    assert text_on_screen(driver.nes).count("* 1ST") == 2


@pytest.mark.slow
def test_mashing_never_hangs_or_corrupts_and_with_play_covers_the_code(dragons):
    driver, hits, screens = at_title(dragons, power_on=1), Hits(), set()
    nes = driver.nes

    def look(nes):
        screens.add(nes.peek("screen"))
        if nes.peek("screen") == 1:
            slots = [nes.read(f"held+{16 * seat}", 16) for seat in range(4)]
            assert all(slot[0] == sum(slot[1:]) <= 15 for slot in slots)
            death = nes.read("pile", nes.peek("pile_count")).index(12)
            nes.poke("pile_count", min(nes.peek("pile_count"), death + 2))

    nes.add_listener(hits.add)
    press(driver, "UP UP UP A A A B DOWN DOWN LEFT A B A B A B RIGHT A B A B A B B")
    nes.poke("rungs_won", 7)
    press(driver, "A UP DOWN A A B B B START UP A")  # From the first game, to a rung of four.
    press(driver, "DOWN A UP UP A UP A UP UP A")
    look(nes)
    press(driver, "B B")
    for presses in ("DOWN DOWN A", "B UP UP UP A", "DOWN A", "B UP UP A", "DOWN A"):
        press(driver, presses)
        look(nes)
    press(driver, "DOWN A B")
    play(driver, planner.plan(6), Drahkarin)
    mash(driver, 0, 400, look)
    nes.remove_listener(hits.add)
    mash(driver, 1, 2000, look)
    assert screens == {*range(14), 15, 17}
    assert len(hits.ran) / len(instructions(nes.rom.prg, nes.symbols)) > 0.9


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("seats", ["p1", "p23", "p123"])
def test_no_line_of_text_touches_the_next(dragons, seats):
    driver, seen = at_title(dragons), set()
    letters = [*{*driver.nes.read("art_font", 64)} - {driver.nes.peek("art_font")}]
    words = "draw go title howto options records credits erase guide finish next climb pause"
    for _, step in steps_of(Drahkarin(), Plan(words.split(), f"code=1 seats={seats} decks=2")):
        driver.make(step)
        is_text = np.isin([*driver.nes.read_vram(0x2000, 960)], letters).reshape(30, 32).any(axis=1)
        assert not (is_text[1:] & is_text[:-1]).any(), text_on_screen(driver.nes)
        seen.add(driver.nes.peek("screen"))
    assert seen == {*range(12), 15, 17}


def at_the_table(rom, **ram):
    """P1 holds what `ram` says, and the table has been drawn anew."""
    driver = at_title(rom)
    press(driver, "START")
    for label, value in ram.items():
        driver.nes.poke(label, value)
    press(driver, "START START")
    return driver


def test_a_score_of_four_digits_is_shown_whole(dragons):
    nes = at_the_table(dragons, scores_low=1000 % 256, scores_high=1000 // 256).nes
    assert [line[5:9] for line in text_on_screen(nes).splitlines()[2:5:2]] == ["YOU ", "1000"]


@pytest.mark.parametrize(
    ("presses", "frames", "sprite_pictures", "backdrops"),
    [("", 16, 10, 1), ("DOWN", 48, 15, 1), ("RIGHT", 64, 50, 4)],
    ids=["draw", "play", "ice"],
)
def test_a_move_is_seen_to_happen(dragons, presses, frames, sprite_pictures, backdrops):
    held = bytes([3, *[0] * 10, 3]).ljust(16, b"\0")
    driver = at_the_table(dragons, held=held * 2, cursor=11)
    nes, seen = driver.nes, []
    press(driver, presses)
    nes.run(1, Button.A)
    while not nes.run(1) and not nes.peek("ready"):
        seen.append((nes.read("sprites_oam", 256), int(nes.picture()[12, 10])))
    assert frames <= len(seen) <= frames + 8
    assert len({sprites for sprites, _ in seen}) >= sprite_pictures
    assert len({backdrop for _, backdrop in seen} - {0x00}) == backdrops
    assert (nes.picture()[12, 10], nes.peek("display_scroll_x"), nes.hazards) == (0x0F, 6, [])
