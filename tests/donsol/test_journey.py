"""The tutorial, the journey and the medals, played by the pad. `verify` compares their screens."""

import zlib
from itertools import pairwise
from pathlib import Path

import pytest

from donsol_sim import Console, Plan
from donsol_sim.games.common.model.saves import make_copy
from donsol_sim.games.donsol.model.game import GAME
from donsol_sim.games.donsol.model.medals import JOURNEY, Dungeon, Medal
from donsol_sim.games.donsol.model.progress import Progress
from donsol_sim.games.donsol.model.rules import Difficulty
from donsol_sim.games.donsol.model.save_check import parts_of
from donsol_sim.games.donsol.tools import grades, grading
from support import at_title, play, press, press_moves, switched_on, text_on_screen

TITLE, PLAYING, CREDITS, TUTORIAL, JOURNEY_MAP, FINALE = 0, 1, 7, 15, 16, 17
HERO = "hp", "shield", "shield_wear"


def test_the_tutorial_shows_wear_a_break_a_wasted_potion_and_a_run(rom):
    driver = at_title(rom)
    nes, blank = driver.nes, driver.nes.save_bytes()
    assert "* TUTORIAL *" in text_on_screen(nes)
    for presses, hero, words in [
        ("DOWN A A", (21, 0, 0), "PRESS RIGHT"),
        ("A B", (21, 0, 0), "PRESS RIGHT"),  # Neither is what it asks for.
        ("RIGHT RIGHT A LEFT A", (18, 7, 10), "YOUR SHIELD BLOCKED 7"),
        ("A A RIGHT A", (18, 7, 3), "A 3 WILL BREAK IT"),
        ("A A", (13, 0, 0), "LOST THE FULL 5 HP"),
        ("A RIGHT A", (17, 0, 0), "PRESS LEFT"),
        ("RIGHT RIGHT A", (17, 0, 0), "WASTED!"),
        ("A A A", (21, 11, 0), "THE DONSOL HITS FOR 21"),
        ("A B", (21, 11, 0), "WENT BACK"),
    ]:
        press(driver, presses)
        assert (*map(nes.peek, HERO), nes.peek("screen")) == (*hero, TUTORIAL), presses
        assert words in text_on_screen(nes)
    press(driver, "A A A A A A")
    assert (nes.peek("screen"), nes.save_bytes(), nes.hazards) == (JOURNEY_MAP, blank, [])


def test_the_tutorial_leaves_a_game_under_way_and_the_options_alone(rom):
    driver = at_title(rom)
    nes = play(driver, Plan(("3", "title"), "code=1F3A09C4 difficulty=expert redeal=on"))
    saved, room = nes.save_bytes(), nes.read("room")
    press(driver, "DOWN A DOWN A A RIGHT RIGHT A START")
    assert (nes.peek("screen"), nes.save_bytes()) == (TITLE, saved)
    press(driver, "START")
    assert (nes.read("room"), nes.peek("difficulty"), nes.peek("free_redeal")) == (room, 3, 1)


def test_the_door_of_the_game_under_way_continues_it(rom):
    press(driver := at_title(rom), "DOWN DOWN A A A START UP A DOWN DOWN A A")
    assert [*map(driver.nes.peek, ("screen", "xp"))] == [PLAYING, 1]


def test_the_journey_gets_harder_at_every_door():
    percents = [dungeon.figures.percent_won for dungeon in JOURNEY]
    assert all(0 < before - after <= 10 for before, after in pairwise(percents))
    assert [JOURNEY[0].grade, JOURNEY[-1].grade, len({*JOURNEY})] == [0, 4, 20]


def test_the_journey_keeps_its_dungeons():
    """A player's progress is the marks of these on the maps."""
    assert [dungeon.number for dungeon in JOURNEY] == [
        *(57, 20, 34, 92, 28, 12, 58, 82, 49, 13),
        *(78, 89, 52, 36, 57, 64, 84, 43, 49, 48),
    ]


@pytest.mark.parametrize("door", [0, 10, 19])
def test_a_win_rate_holds_with_other_noise(door):
    level, number = dungeon = JOURNEY[door]
    rate = grading.win_rate(GAME, GAME.new_game(GAME.dungeons[level][number - 1], level), 150, 9)
    assert abs(100 * rate - dungeon.figures.percent_won) < 12


def test_every_medal_begins_at_its_score(rom):
    nes = at_title(rom).nes
    nes.call("medals_look_up", a=Difficulty.EASY, y=57)  # The solver has 172 there.
    scores = 53, 54, 128, 129, 150, 151, 254
    assert [nes.call("medal_award", a=score).x for score in scores] == [0, 1, 1, 2, 2, 3, 3]
    medals = [Dungeon(Difficulty.EASY, 57).medal(score) for score in scores]
    assert medals == [None, *[Medal.BRONZE] * 2, *[Medal.SILVER] * 2, *[Medal.GOLD] * 2]


def with_scores(rom, scores):
    progress = Progress()
    for (level, number), score in scores.items():
        progress.records[level].dungeon_scores[number] = score
    pages = b"".join(make_copy(part, 0, 1) + bytes(256) for part in parts_of(progress))
    return switched_on(Console(rom, "fast"), pages.ljust(0x2000, b"\0"))


def test_the_last_door_to_be_won_leads_to_the_finale_once(rom):
    driver = with_scores(rom, dict.fromkeys([*JOURNEY[:16], *JOURNEY[17:]], 54))
    screens = []
    for way_in in "DOWN DOWN A A", "B DOWN DOWN A LEFT LEFT LEFT A":
        press(driver, way_in)
        press_moves(driver, JOURNEY[16].figures.moves)
        press(driver, "START A")
        screens.append(driver.nes.peek("screen"))
        if screens == [FINALE]:
            assert text_on_screen(driver.nes).splitlines()[22].split() == ["1", "0", "19"]
            press(driver, "A START B")
    assert screens == [FINALE, JOURNEY_MAP]
    assert "20 OF 20 WON" in text_on_screen(driver.nes)
    press(driver, "START")
    assert driver.nes.peek("screen") == FINALE


@pytest.mark.slow
def test_the_whole_journey_is_won_in_gold_by_pressing_on(rom):
    driver = at_title(rom)
    press(driver, "DOWN DOWN A")
    for dungeon in JOURNEY:
        press(driver, "A")
        press_moves(driver, dungeon.figures.moves)
        press(driver, "START A")
    assert "EVERY MEDAL IS GOLD" in text_on_screen(driver.nes)
    assert driver.nes.hazards == []
    driver.nes.assert_budget(vblank=2200, core=4500, frame=26000)


def test_a_save_of_ba43fe2_opens_with_its_game_records_and_map(rom):
    """That cartridge won Easy 57 and 3 and Normal 12, and lost Hard 78. Easy 20 is under way."""
    battery = zlib.decompress((Path(__file__).parent / "fixtures/ba43fe2.sav.z").read_bytes())
    driver = switched_on(nes := Console(rom, "fast"), battery)
    stored = {
        "screen": "01",
        "hp": "0f",
        "ran_last": "01",
        "xp": "02",
        "room": "13271426",
        "deal_code": "f98f48e1",
        "random_state": "0e552eeb9a",
        "wins": "0200010000000000",
        "losses": "0000000001000000",
        "best_scores": "ac710700",
    }
    assert {label: nes.read(label).hex() for label in stored} == stored
    press(driver, "RIGHT A START")
    assert (nes.peek("hp"), "DOOR 2: EASY, NO. 20" in text_on_screen(nes)) == (13, True)
    for presses, *lines in [
        ("UP A DOWN DOWN A", "2 OF 20 WON", "DOOR 2: DANGER 1/5", "UNDER WAY"),
        ("LEFT", "BEST SCORE 172", "COMPUTER GOT 172"),
        ("DOWN", "BEST SCORE 113", "SILVER NEEDS 130"),
        ("DOWN", "DOOR 11", "DIED AT CARD 8"),
        ("SELECT UP UP UP LEFT LEFT", "BEST SCORE 135", "GOLD NEEDS 143"),
    ]:
        press(driver, presses)
        assert [line for line in lines if line not in text_on_screen(nes)] == []


def checked(rom, change=lambda figures: None):
    change(figures := grades.read_grades(GAME))
    return grades.check_grades(GAME, figures, Console(rom, "fast"), "donsol")


def test_prove_plays_every_top_score_and_compares_the_tables(rom):
    def lose_a_move(figures):
        row = figures.dungeons["hard"][4]
        figures.dungeons["hard"][4] = row._replace(moves=row.moves[:-1])

    assert (found := checked(rom)).ok and found.figures == {"cases": 400}
    assert "dungeon 5 on Hard" in checked(rom, lose_a_move).message
    found = checked(rom, lambda figures: figures.journey["easy"].reverse())
    assert not found.ok and "journey_dungeons" in found.message
