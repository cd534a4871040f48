import pytest

from support import at_title, mash

PLAYING, SCREENS = 1, 9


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
