from itertools import cycle

import pytest

from donsol_sim.games.donsol.model import planner
from donsol_sim.games.donsol.model.model import Donsol
from donsol_sim.model.model import steps_of
from support import at_title, mash, press

TITLE, PLAYING = 0, 1
SCREENS = {*range(11), 12, 13, 15, 16}  # Not the demonstration, unreadable save or finale.
# Mashing seldom gets deep into the title's menus before it begins a game.
WAYS_IN = "UP A", "UP A A", "UP A UP UP UP A", "UP UP A", "UP A UP UP A", "SELECT", ""
WAYS_IN += "UP A SELECT", "DOWN DOWN A", "DOWN A DOWN A"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_mashing_never_hangs_or_corrupts(rom, seed):
    driver, screens, ways_in = at_title(rom, "fast", power_on=seed), set(), cycle(WAYS_IN)

    def look(nes):
        screens.add(nes.peek("screen"))
        if nes.peek("screen") == TITLE:
            press(driver, next(ways_in))
        screens.add(nes.peek("screen"))
        assert max(nes.read("best_scores")) <= 54 + 3 * 21 + 120
        if nes.peek("screen") != PLAYING:
            return
        room = [card for card in nes.read("room") if card != 0xFF]
        cards = [*room, *nes.read("deck", nes.peek("deck_count"))]
        assert len(set(cards)) == len(cards) == 54 - nes.peek("xp")
        assert 0 < nes.peek("hp") <= 21
        if nes.peek("xp") > 3:  # Mashing alone never wins.
            nes.poke("deck_count", 0)
            nes.poke("xp", 54 - len(room))
            nes.poke("hp", 21)

    mash(driver, seed, 2500, look)
    assert screens == SCREENS


def test_a_planned_game_never_mashes_its_way_into_the_sound_test():
    """This seed's tour comes to Select in the options."""
    plan = planner.plan(45)
    assert list(steps_of(Donsol(), plan))
    bare = plan._replace(moves=[word.replace("browse", "select") for word in plan.moves])
    with pytest.raises(ValueError, match="sound test"):
        list(steps_of(Donsol(), bare))
