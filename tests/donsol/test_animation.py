"""The frames between a press and `ready`, which `verify` does not look at."""

import math
from itertools import groupby, pairwise

import numpy as np
import pytest
from PIL import Image
from worked_cases import ids

from donsol_sim import Button
from donsol_tools.build.cartridge import STOCK
from support import at_title, card_on_screen, started

WALL = slice(216, 240)  # No move changes these rows.
BLACK = 0x0F


def frames_after(nes, button):
    """Runs from a press until the cartridge is ready, and yields after each frame."""
    yield nes.run(1, button)
    for _ in range(200):
        yield nes.run(1)
        if nes.peek("ready"):
            return
    pytest.fail("the cartridge never became ready")


def brightness(nes):
    """Of the brightest colour on the screen: 0 for black, and up to 4."""
    colours = np.unique(nes.picture())
    return max((colour // 16 + 1 for colour in colours if colour != BLACK), default=0)


def room_with(rom, card, **hero):
    nes = started(rom).nes
    nes.poke("room", bytes(ids(f"{card} 2♥ 3♥ 4♥")))
    for label, value in hero.items():
        nes.poke(label, value)
    nes.run(60)
    return nes


def shifts_after(nes, button):
    """For each frame, how far the wall's bricks lie from their place."""

    def bricks():  # By their edges, since a flash or a tint changes their colours.
        wall = nes.picture()[WALL]
        return wall != np.roll(wall, 1, axis=1)

    rest, offsets = bricks(), sorted(range(-15, 16), key=abs)
    seen = (bricks() for _ in frames_after(nes, button))
    return [max(offsets, key=lambda n: (np.roll(now, n, axis=1) == rest).sum()) for now in seen]


@pytest.mark.parametrize(
    ("card", "shield", "wear", "pixels"),
    [("5♥", 0, 0, 0), ("5♦", 0, 0, 0), ("5♠", 9, 0, 0), ("2♠", 0, 0, 1), ("5♠", 0, 0, 3),
     ("5♠", 9, 3, 3), ("A♠", 0, 0, 9), ("A♠", 5, 0, 6), ("Donsol", 0, 0, 11)],
)  # fmt: skip
def test_the_room_shakes_by_the_hp_that_is_lost(rom, card, shield, wear, pixels):
    shifts = shifts_after(room_with(rom, card, shield=shield, shield_wear=wear), Button.A)
    assert (max(shifts), min(shifts) < 0, shifts[-1]) == (pixels, pixels > 0, 0)


def test_a_donsol_s_arrival_shakes_the_room(rom):
    nes = started(rom).nes
    nes.poke("room", bytes(ids("2♦ empty empty empty")))
    nes.poke(f"deck+{nes.peek('deck_count') - 1}", 52)
    nes.run(60)
    assert max(shifts_after(nes, Button.A)[12:]) == 8


@pytest.mark.parametrize(("card", "hp", "after"), [("A♠", 20, 3), ("A♥", 3, 14)])
def test_the_gauge_drains_and_fills_over_several_frames(rom, card, hp, after):
    nes, lengths = room_with(rom, card, hp=hp), []
    for _ in frames_after(nes, Button.A):
        tiles = nes.read_vram(0x2000 + 4 * 32 + 3, 7)
        lengths.append(sum(nes.read("art_gauges", 8).index(tile) % 4 for tile in tiles))
    assert (lengths[0], lengths[-1]) == (hp, after)
    steps = [length for length, _ in groupby(lengths)]
    for now, then in pairwise(steps):  # A quarter of the way, and at least one step.
        assert abs(then - now) == math.ceil(abs(after - now) / 4)


def test_the_heart_beats_when_death_comes_near(rom):
    nes = room_with(rom, "A♠", hp=20)
    hearts = [
        next((s.tile for s in nes.sprites if s.y < 32), None) for _ in frames_after(nes, Button.A)
    ]
    beats = [tile for tile, _ in groupby(hearts) if tile is not None]
    assert len(beats) >= 5 and len({*beats}) == 2
    assert hearts[1] != hearts[-1]  # It begins with a throb.


def test_a_heavy_blow_lights_the_backdrop_and_a_light_one_does_not(rom):
    for card, colours in (("A♠", {BLACK, 0x06, 0x16}), ("2♠", {BLACK})):
        nes = room_with(rom, card)
        backdrops = [nes.read_vram(0x3F00)[0] for _ in frames_after(nes, Button.A)]
        assert ({*backdrops}, backdrops[-1]) == (colours, BLACK)


@pytest.mark.parametrize("delay", [0, 1])
def test_a_fade_takes_one_shade_in_every_second_frame(rom, delay):
    nes = at_title(rom).nes
    nes.run(delay)
    seen = [brightness(nes) for _ in frames_after(nes, Button.START)]
    shades = [(shade, len([*frames])) for shade, frames in groupby(seen)]
    assert [shade for shade, _ in shades] == [4, 3, 2, 1, 0, 1, 2, 3, 4]
    assert {frames for shade, frames in shades if 0 < shade < 4} == {2}


def test_each_card_is_dealt_face_down(rom):
    nes = started(rom).nes
    nes.poke("room", bytes(ids("2♥ 3♦ 4♥ 5♦")))
    nes.run(60)
    back = np.asarray(Image.open(STOCK / "donsol/art/backs.png").convert("RGB"))[:, :48]
    inside = slice(8, -8), slice(8, -8)  # The cursor lies over a card's rim.
    seen_face_down = set()
    for _ in frames_after(nes, Button.B):
        for slot in range(4):
            card = np.asarray(card_on_screen(nes, slot).convert("RGB"))
            if (card[inside] == back[inside]).all():
                seen_face_down.add(slot)
    assert seen_face_down == {0, 1, 2, 3}


def test_a_new_room_turns_up_from_left_to_right(rom):
    nes = started(rom).nes
    frames = []
    for held in [Button.B] + [0] * 40:
        nes.run(1, held)
        # The middle of each card, clear of the cursor.
        frames.append([card_on_screen(nes, n).crop((8, 16, 40, 56)).tobytes() for n in range(4)])
    shown = [[frame[slot] for frame in frames].index(frames[-1][slot]) for slot in range(4)]
    assert min(np.diff(shown)) >= 2
