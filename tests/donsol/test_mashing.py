import random

import pytest

from donsol_sim import Button
from support import at_title

PLAYING, SCREENS = 1, 9


def mash(pilot, seed, bursts, look):
    """Any buttons, Left with Right too, and Reset at any instruction."""
    chance, nes = random.Random(seed), pilot.nes
    for _ in range(bursts):
        for _ in range(chance.randrange(1, 12)):
            buttons = chance.choice([*Button, Button.A, Button.LEFT | Button.RIGHT])
            nes.run(chance.randint(1, 3), chance.choice([buttons] * 4 + [chance.randrange(256)]))
            nes.run(chance.choice([0, 1, 1, 1, 9]))
        if chance.random() < 0.05:
            for _ in range(chance.randrange(1500)):
                nes._step()
            nes.reset()
            nes.run(chance.choice([2, 2, 30]))
        if chance.random() < 0.7:
            pilot.press(0)
            look(nes)
    assert nes.hazards == []
    nes.assert_budget(vblank=2200, core=4500, frame=26000)


@pytest.mark.parametrize("seed", range(2))
def test_mashing_never_hangs_or_corrupts(rom, seed):
    screens = set()

    def look(nes):
        screens.add(nes.peek("screen"))
        assert max(nes.read("best_xp")) <= 54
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

    mash(at_title(rom, "fast", power_on=seed), seed, 2500, look)
    assert screens == set(range(SCREENS))
