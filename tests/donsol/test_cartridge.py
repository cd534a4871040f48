import numpy as np
import pytest
from PIL import Image
from worked_cases import WORKED_CASES, ids

from donsol_sim import Button
from donsol_sim.conformance.pilot import Pilot
from donsol_sim.games.donsol.rules import Difficulty, new_game
from donsol_tools.cartridge import STOCK
from support import at_title, play, press

STATE = "screen hp shield shield_wear potion_sick ran_last xp room cursor deck deck_count"


def state(nes):
    return {label: nes.read(label) for label in STATE.split()}


def code_of(nes):
    return int.from_bytes(nes.read("deal_code"), "little")


def started(rom, code=1, **options):
    pilot = at_title(rom, **options)
    pilot.nes.poke("deal_code", code.to_bytes(4, "little"))
    press(pilot, "START")
    return pilot


def test_worked_cases(rom):
    nes = at_title(rom).nes
    for picks, expected in WORKED_CASES.items():
        nes.call("rules_start")
        for card in ids(picks):
            nes.poke("room", card)
            nes.call("rules_pick", x=0)
        assert (nes.peek("hp"), nes.peek("shield"), nes.peek("shield_wear")) == expected, picks


def test_left_and_right_wrap_on_the_title_and_in_a_room(rom):
    pilot = at_title(rom)
    seen = []
    for button in "LEFT RIGHT RIGHT START LEFT RIGHT RIGHT".split():  # noqa: SIM905
        press(pilot, button)
        seen.append(tuple(map(pilot.nes.peek, ("screen", "difficulty", "cursor"))))
    assert seen == [(0, 3, 0), (0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 3), (1, 1, 0), (1, 1, 1)]


def test_typing_a_code_and_taking_it_back(rom):
    pilot = at_title(rom)
    press(pilot, "UP A DOWN LEFT UP UP A")
    assert (code_of(pilot.nes), pilot.nes.peek("screen")) == (0xF0000002, 0)
    press(pilot, "A B START")
    assert code_of(pilot.nes) not in (0, 0xF0000002)


def test_a_typed_code_of_zero_is_a_code(rom):
    pilot = at_title(rom)
    press(pilot, "UP A START")
    assert (code_of(pilot.nes), pilot.nes.read("room")) == (0, bytes(new_game(0).room))


def test_an_untyped_code_follows_the_player_s_timing_and_is_dealt(rom):
    pilot = at_title(rom, "fast")
    title, codes = pilot.nes.save_state(), set()
    for wait in range(20):
        for held in (Button.NONE, Button.B):
            pilot.nes.load_state(title)
            pilot.nes.run(wait + 1, held)
            press(pilot, "START")
            game = new_game(code_of(pilot.nes), Difficulty.EASY)
            assert pilot.nes.read("deck", 50) == bytes(game.deck)
            codes.add(game.code)
    assert len(codes) == 40


def test_a_held_button_picks_once(rom):
    nes = started(rom).nes
    nes.poke("room", bytes(ids("2♦ empty empty empty")))
    nes.run(120, Button.A)
    assert nes.peek("xp") == 1


@pytest.mark.parametrize("memory", ["ones", 7])
def test_power_on_memory_changes_nothing(rom, memory):
    one, other = (at_title(rom, "fast", power_on=kind) for kind in ("zeros", memory))
    for pilot in (one, other):
        press(pilot, "START A B")
    assert state(one.nes) == state(other.nes)
    assert np.array_equal(one.nes.picture(), other.nes.picture())
    assert other.nes.hazards == []


def test_a_game_after_an_ending_or_reset_is_like_the_first(rom, victory):
    first = started(rom, core="fast").nes
    pilot = at_title(rom, "fast")
    assert play(pilot, victory).peek("screen") == 3
    press(pilot, "START LEFT")
    for _ in ("after the ending", "after Reset"):
        pilot.nes.poke("deal_code", 1)
        press(pilot, "START")
        assert state(pilot.nes) == state(first)
        press(pilot, "A B")
        pilot.nes.reset()
        pilot.nes.run(2)
        Pilot(pilot.nes).boot()
    assert pilot.nes.hazards == []


def test_every_card_on_screen_is_its_picture(rom):
    nes = started(rom, core="fast").nes
    sheet = Image.open(STOCK / "donsol/art/cards.png").convert("RGB")
    row, column = divmod(nes.address("CARDS_AT") + 2 * nes.address("CARD_PITCH") - 0x2000, 32)
    left, top = column * 8 - nes.peek("display_scroll_x"), row * 8
    faces = set()
    for card in range(54):
        nes.poke("room+2", card)
        nes.run(20)
        x, y = card % 13 * 48, card // 13 * 72
        face = nes.screenshot().crop((left, top, left + 48, top + 72)).tobytes()
        assert face == sheet.crop((x, y, x + 48, y + 72)).tobytes(), card
        faces.add(face)
    assert len(faces) == 54
