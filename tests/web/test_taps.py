"""A mouse or a finger on our games' pictures. Points are in the NES's pixels."""

import pytest
from browsing import DEAL, PHONE, assert_the_movie_replays, page_of, sized

from donsol_sim import Button, Console

pytestmark = pytest.mark.slow  # Each test starts a browser tab and an emulator in it.

TITLE, PLAYING, LOST, OPTIONS, HOW_TO, MAP, ERASE, SOUND_TEST = 0, 1, 2, 4, 6, 9, 10, 12
TUTORIAL, JOURNEY = 15, 16
EMPTY = 0xFF
CARDS = [(44 + 56 * slot, 108) for slot in range(4)]


class Game:
    def __init__(self, tab, rom):
        self.tab, self.address = tab, Console(rom, "fast").address
        tab.wait(70)

    def __getitem__(self, label):
        return self.peek(self.address(label))

    def peek(self, address):
        return self.tab.page.evaluate("(at) => nes.peek(at)", address)

    def room(self):
        return [self.peek(self.address("room") + slot) for slot in range(4)]

    def on_page(self, x, y):
        left, top, width, height = self.tab.page.locator("canvas").bounding_box().values()
        return left + x * width / 256, top + y * height / 240

    def click(self, x, y, frames=60):
        self.tab.page.mouse.click(*self.on_page(x, y))
        self.tab.wait(frames)

    def touch(self, x, y):
        self.tab.page.touchscreen.tap(*self.on_page(x, y))
        self.tab.wait(60)


def test_a_mouse_alone_plays_donsol_and_its_movie_is_true(open_tab, donsol_page, rom):
    game = Game(open_tab(donsol_page), rom)
    for x, difficulty in (166, 1), (174, 2), (82, 1):  # The arrows beside the difficulty.
        game.click(x, 124)
        assert game["difficulty"] == difficulty
    game.click(128, 172)
    assert game["screen"] == HOW_TO
    for x, lesson in (116, 1), (116, 2), (70, 1):
        game.click(x, 212)
        assert game["lesson"] == lesson
    game.click(170, 212)  # B:BACK
    game.tab.page.locator("#keys [data-button=up]").click(force=True)
    game.tab.wait(5)
    assert (game["screen"], game["page_item"]) == (TITLE, 4)  # Start would choose the options.
    game.click(128, 204, frames=90)
    assert game["screen"] == PLAYING

    game.tab.page.mouse.move(*game.on_page(*CARDS[3]), steps=2)
    game.tab.wait(20)
    assert (game["cursor"], game["xp"]) == (3, 0)
    game.click(*CARDS[1])
    assert [card == EMPTY for card in game.room()] == [False, True, False, False]
    game.click(*CARDS[1])
    game.click(128, 30)
    assert game["xp"] == 1
    game.click(200, 212)
    assert game["unseen_shown"]
    room = game.room()
    game.click(100, 212)  # The list lies over the hints.
    assert (game["unseen_shown"], game.room()) == (0, room)
    assert_the_movie_replays(game.tab, rom)


def test_the_first_touch_shows_a_card_and_the_second_picks_it(open_tab, donsol_page, rom):
    game = Game(open_tab(donsol_page + DEAL, **sized(390, 844), **PHONE), rom)
    # The cursor begins on the first card, and even so that takes two touches.
    for slot, xp in (0, 0), (2, 0), (2, 1), (3, 1), (0, 1), (0, 2):
        game.touch(*CARDS[slot])
        assert game["xp"] == xp
        assert game.room()[slot] == EMPTY or game["cursor"] == slot
    assert [card == EMPTY for card in game.room()] == [True, False, True, False]


def test_no_double_click_erases_a_save(open_tab, donsol_page, rom):
    game = Game(open_tab(donsol_page), rom)
    game.click(128, 188)
    game.click(128, 204)  # SELECT: SOUND TEST
    assert game["screen"] == SOUND_TEST
    game.click(170, 196)  # B:BACK
    assert game["screen"] == TITLE
    for gap in 3, 10, 20, 60:
        game.click(128, 188)
        assert game["screen"] == OPTIONS
        game.click(128, 108, frames=gap)
        game.click(128, 172)  # YES, ERASE IT
        assert game["screen"] == ERASE
        game.click(128, 156)  # NO, KEEP IT
    game.click(128, 188)
    game.click(128, 108)
    game.click(128, 172, frames=10)
    game.click(128, 172)
    assert game["screen"] == ERASE
    game.click(128, 172)
    assert game["screen"] != ERASE


def test_the_doors_of_the_journey_and_the_map_can_be_clicked(open_tab, donsol_page, rom):
    game = Game(open_tab(donsol_page), rom)
    game.click(128, 156)
    assert game["screen"] == JOURNEY
    game.click(180, 220)  # SELECT:ALL DOORS
    assert game["screen"] == MAP
    for y in 44, 44, 44, 178:  # The arrows, from the first page to the fourth.
        game.click(96, y)
    game.click(32 + 32 * 3, 56 + 32 * 1, frames=120)
    assert (game["screen"], game["dungeon"]) == (PLAYING, 69)


def test_a_mouse_alone_plays_the_tutorial(open_tab, donsol_page, rom):
    game = Game(open_tab(donsol_page), rom)
    game.click(128, 140)
    for slot in "- 2 1 - - 0 - 3 - 1 0 - 2 3 - - - 0 1 2 3 -".split():  # noqa: SIM905
        assert game["screen"] == TUTORIAL
        game.click(*((128, 196) if slot == "-" else CARDS[int(slot)]))
    assert game["screen"] == JOURNEY


@pytest.mark.parametrize("gap", [3, 10, 18])
def test_a_double_press_does_not_skip_the_result(open_tab, donsol_page, rom, gap):
    game = Game(open_tab(f"{donsol_page}#code=FFFFFFFF&difficulty=normal"), rom)
    game.tab.press(Button.A, Button.A, frames=40)
    game.tab.press(Button.A, Button.A, frames=gap)  # The third card from the left kills.
    game.tab.wait(300)
    assert (game["screen"], game["hp"]) == (LOST, 0)
    game.tab.press(Button.A, frames=100)
    assert game["screen"] == PLAYING


def test_a_mouse_alone_plays_drahkarin(open_tab, dragons):
    game = Game(open_tab(page_of(dragons)), dragons)
    game.click(128, 140, frames=300)
    assert game["screen"] == PLAYING

    def hand():
        return [game.peek(game.address("held") + card) for card in range(12)]  # 0 has the total.

    for _ in range(20):  # A card can be played once there is another like it.
        if max((before := hand())[1:11]) > 1:
            break
        game.click(234, 192, frames=40)  # The pile.
        assert hand()[0] == before[0] + 1
        game.tab.wait(400)
    card = before.index(max(before[1:11]), 1)
    game.click(66 + 16 * card, 92, frames=40)  # That is the other seat's.
    assert hand() == before
    game.click(66 + 16 * card, 44, frames=40)
    assert hand()[card] < before[card]


def test_a_mouse_alone_takes_drahkarins_first_game_and_its_ladder(open_tab, dragons):
    game = Game(open_tab(page_of(dragons)), dragons)
    game.click(128, 188)
    game.click(128, 156, frames=120)
    game.click(120, 172, frames=200)  # Draw.
    game.click(66 + 16 * 5, 44, frames=250)
    assert (game["guide_step"], game["scores_low"]) == (3, 5)

    game.tab.page.locator("#keys [data-button=start]").click(force=True)
    game.tab.wait(60)
    game.click(128, 204)  # Quit.
    game.click(128, 172)
    game.click(44, 152)  # That rung is shown, and refused.
    assert (game["screen"], game["selected_rung"]) == (15, 4)
    game.click(44, 212, frames=120)
    assert (game["screen"], game["rung"]) == (PLAYING, 1)
