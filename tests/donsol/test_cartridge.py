import re

import numpy as np
import pytest
from PIL import Image
from worked_cases import WORKED_CASES, ids

from donsol_sim import Button
from donsol_sim.games.donsol.model.rules import Difficulty, new_game
from donsol_tools.build.cartridge import STOCK
from support import at_title, card_on_screen, play, press, started, text_on_screen

STATE = "screen hp shield shield_wear potion_sick ran_last xp room cursor deck deck_count"


def state(nes):
    return {label: nes.read(label) for label in STATE.split()}


def code_of(nes):
    return int.from_bytes(nes.read("deal_code"), "little")


def test_worked_cases(rom):
    nes = at_title(rom).nes
    for picks, expected in WORKED_CASES.items():
        nes.call("rules_start")
        for card in ids(picks):
            nes.poke("room", card)
            nes.call("rules_pick", x=0)
        assert (nes.peek("hp"), nes.peek("shield"), nes.peek("shield_wear")) == expected, picks


def test_left_and_right_wrap_on_the_title_and_in_a_room(rom):
    driver = at_title(rom)
    seen = []
    for button in "LEFT RIGHT RIGHT START LEFT RIGHT RIGHT".split():  # noqa: SIM905
        press(driver, button)
        seen.append(tuple(map(driver.nes.peek, ("screen", "difficulty", "cursor"))))
    assert seen == [(0, 3, 0), (0, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 3), (1, 1, 0), (1, 1, 1)]


def test_typing_a_code_and_taking_it_back(rom):
    driver = at_title(rom)
    press(driver, "UP A A DOWN LEFT UP UP A")
    assert (code_of(driver.nes), driver.nes.peek("screen")) == (0xF0000002, 0)
    press(driver, "UP A A B START")
    assert code_of(driver.nes) not in (0, 0xF0000002)


def test_a_typed_code_of_zero_is_a_code(rom):
    driver = at_title(rom)
    press(driver, "UP A A START")
    assert (code_of(driver.nes), driver.nes.read("room")) == (0, bytes(new_game(0).room))


def test_an_untyped_code_follows_the_player_s_timing_and_is_dealt(rom):
    driver = at_title(rom)
    title, codes = driver.nes.save_state(), set()
    for wait in range(20):
        for held in (Button.NONE, Button.B):
            driver.nes.load_state(title)
            driver.nes.run(wait + 1, held)
            press(driver, "START")
            game = new_game(code_of(driver.nes), Difficulty.EASY)
            assert driver.nes.read("deck", 50) == bytes(game.deck)
            codes.add(game.code)
    assert len(codes) == 40


def test_a_held_button_picks_once(rom):
    nes = started(rom).nes
    nes.poke("room", bytes(ids("2♦ empty empty empty")))
    nes.run(120, Button.A)
    assert nes.peek("xp") == 1


@pytest.mark.parametrize("memory", ["ones", 7])
def test_power_on_memory_changes_nothing(rom, memory):
    one, other = (at_title(rom, power_on=kind) for kind in ("zeros", memory))
    for driver in (one, other):
        press(driver, "START A B")
    assert state(one.nes) == state(other.nes)
    assert np.array_equal(one.nes.picture(), other.nes.picture())
    assert other.nes.hazards == []


def test_a_game_after_an_ending_or_reset_is_like_the_first(rom, victory):
    first = started(rom).nes
    driver = at_title(rom)
    assert play(driver, victory).peek("screen") == 3
    press(driver, "START UP A LEFT")
    for presses in ("START", "DOWN A START DOWN A"):  # After the ending, and then after Reset.
        driver.nes.poke("deal_code", 1)
        press(driver, presses)
        assert state(driver.nes) == state(first)
        press(driver, "A B")
        driver.nes.reset()
        driver.nes.run(2)
        driver.boot()
    assert driver.nes.hazards == []


def test_every_card_on_screen_is_its_picture(rom):
    nes = started(rom).nes
    sheet = Image.open(STOCK / "donsol/art/cards.png").convert("RGB")
    faces = set()
    for card in range(54):
        slot = 2 + card % 2  # Away from the cursor.
        nes.poke(f"room+{slot}", card)
        nes.run(30)
        x, y = card % 13 * 48, card // 13 * 72
        face = card_on_screen(nes, slot).tobytes()
        assert face == sheet.crop((x, y, x + 48, y + 72)).tobytes(), card
        faces.add(face)
    assert len(faces) == 54


def test_the_gauges_follow_the_numbers_and_show_sickness(rom):
    nes = started(rom).nes

    def gauge(left, **values):
        for label, value in values.items():
            nes.poke(label, value)
        nes.run(4)
        line = nes.picture()[35, left : left + 56]
        return int((line != 0x0F).sum()), int(line[0])

    for label, left, full in (("hp", 20, 21), ("shield", 100, 11), ("xp", 180, 54)):
        lengths = [gauge(left, **{label: value})[0] for value in range(full + 1)]
        assert all(abs(length - 56 * n / full) < 4 for n, length in enumerate(lengths)), label
    assert gauge(20, potion_sick=1)[1] != gauge(20, potion_sick=0)[1]


def test_a_better_win_beats_the_score(rom):
    driver, scores = started(rom), []
    for hp in (5, 6, 5):
        driver.nes.poke("room", bytes(ids("2♦ empty empty empty")))
        for label, value in {"hp": hp, "xp": 53, "deck_count": 0}.items():
            driver.nes.poke(label, value)
        press(driver, "A START")
        scores += re.findall(r"SCORE (\d+) ?(.*?) *\n", text_on_screen(driver.nes))
        press(driver, "A")
    # 54 for the cards, 3 for each HP, and 120 less the HP lost. A first win has none to beat.
    assert scores == [
        ("173", ". HITS COST BONUS"),
        ("177", "* NEW BEST"),
        ("173", ", YOUR BEST IS 177"),
    ]


def test_after_a_death_in_a_numbered_dungeon_a_tries_it_again(rom):
    driver = at_title(rom)
    press(driver, "SELECT A")
    first_room = driver.nes.read("room")
    driver.nes.poke("room", 52)
    press(driver, "A START A")
    assert (driver.nes.peek("screen"), driver.nes.read("room")) == (1, first_room)


def test_the_ending_follows_by_itself_and_offers_a_new_dungeon(rom):
    driver = started(rom)
    driver.nes.poke("room", 52)
    press(driver, "A")
    driver.nes.run(200)
    assert "KILLED BY SUN DONSOL" in text_on_screen(driver.nes)
    assert "BEST" not in text_on_screen(driver.nes)
    press(driver, "A")
    assert code_of(driver.nes) not in (0, 1)
    assert driver.nes.read("room") == bytes(new_game(code_of(driver.nes)).room)


def test_pausing_shows_the_rules_and_a_way_to_quit(rom):
    driver = started(rom)
    press(driver, "START DOWN LEFT LEFT LEFT")
    assert "ON EXPERT YOU CAN" in text_on_screen(driver.nes)
    press(driver, "B")
    assert driver.nes.peek("screen") == 1
    press(driver, "START UP A")
    assert driver.nes.peek("screen") == 0


def test_the_title_offers_lessons_and_credits(rom):
    driver = at_title(rom)
    press(driver, "UP UP A LEFT")
    lessons = []
    while driver.nes.peek("screen"):
        lessons.append(text_on_screen(driver.nes))
        press(driver, "A")
    assert len(set(lessons)) == 10
    assert "1/10" in lessons[0]
    press(driver, "UP A UP UP START")
    assert "JOHN ETERNAL" in text_on_screen(driver.nes)
    press(driver, "B")
    assert (driver.nes.peek("screen"), driver.nes.hazards) == (0, [])


def test_the_second_pad_works_too(rom):
    nes = started(rom).nes
    nes.run(5, Button.RIGHT)
    nes.run(5, Button.RIGHT, Button.RIGHT)
    assert nes.peek("cursor") == 2
