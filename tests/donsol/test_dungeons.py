import pytest

from donsol_sim import Button
from donsol_sim.games.donsol.model.dungeon_map import DUNGEONS, dungeons_of
from donsol_sim.games.donsol.model.medals import JOURNEY
from donsol_sim.games.donsol.model.rules import Difficulty
from support import at_title, press, press_moves, text_on_screen


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.slow
def test_all_hundred_are_won_on_the_cartridge_with_the_top_score(rom, difficulty):
    driver = at_title(rom)
    nes, codes = driver.nes, []
    press(driver, "RIGHT " * difficulty + "SELECT A")
    for dungeon in dungeons_of(difficulty):
        codes.append(int.from_bytes(nes.read("deal_code"), "little"))
        press_moves(driver, dungeon.figures.moves)
        assert (nes.peek("screen"), nes.peek("free_redeal")) == (3, 0), dungeon
        press(driver, "START")
        assert f"SCORE {dungeon.figures.top_score}." in text_on_screen(nes), dungeon
        # From one of the journey's, the menu leads there, and the map opens at that dungeon.
        press(driver, "A SELECT RIGHT A" if dungeon in JOURNEY else "A")
    assert (codes, len({*codes}), nes.peek("dungeon")) == (DUNGEONS[difficulty], 100, 1)


def test_holding_right_runs_through_the_map_and_left_wraps(rom):
    driver = at_title(rom)
    press(driver, "SELECT LEFT")
    assert "NO. 100:" in text_on_screen(driver.nes)
    driver.nes.run(120, Button.RIGHT)
    press(driver, "A")
    assert 20 < driver.nes.peek("dungeon") < 50
