"""Links to a deal. In FFFFFFFF on Normal, whoever picks three cards from the left dies."""

import base64
from pathlib import Path

import pytest
from browsing import DEAL, SHARED, UNDER_WAY, after_one_pick, download, page_of, wait_for_storage
from playwright.sync_api import expect

from donsol_sim import Button
from stored import unpack

pytestmark = pytest.mark.slow  # Each test starts a browser tab and an emulator in it.

OTHER_DEAL = "#code=ABC&difficulty=hard"


@pytest.mark.parametrize("has_quit", [False, True])
def test_a_link_asks_before_it_replaces_a_game(open_tab, donsol_page, has_quit):
    first = after_one_pick(open_tab, donsol_page)
    if has_quit:
        first.press(Button.START, Button.UP, Button.A, frames=30)
    before = first.saved_game()
    assert before["status"] == UNDER_WAY + has_quit
    first.page.close()

    tab = open_tab(donsol_page + OTHER_DEAL, beside=first)
    tab.answer("Keep my game")
    assert tab.saved_game() == before
    tab.follow(OTHER_DEAL)
    tab.answer("Deal it")
    assert tab.saved_game() == {
        "status": UNDER_WAY,
        "level": 2,
        "redeal": 0,  # The player's option, and not the first link's.
        "code": 0xABC,
        "xp": 0,
    }


def test_a_link_leaves_the_players_options_alone(open_tab, donsol_page):
    tab = open_tab(donsol_page)
    tab.wait(70)
    tab.press(Button.LEFT, Button.UP, Button.A, Button.DOWN, Button.A, frames=30)
    options = tab.options()
    assert options == [3, 1, 0]
    tab.follow("#code=FFFFFFFF&difficulty=normal&redeal=off")
    tab.wait(5)
    assert (tab.saved_game()["level"], tab.options()) == (1, options)

    tab.reload()
    tab.press(*[Button.A] * 3, frames=40)
    assert tab.saved_game()["status"] == 3
    tab.press(Button.START, Button.DOWN, Button.A, frames=50)  # The same again.
    assert tab.saved_game().items() >= {"status": UNDER_WAY, "code": 2**32 - 1, "xp": 0}.items()
    assert tab.options() == options

    tab.follow(OTHER_DEAL)
    tab.answer("Deal it")
    assert (tab.saved_game()["code"], tab.options()) == (0xABC, options)


def test_a_link_waits_for_the_question_about_another_tab(open_tab, donsol_page):
    first = open_tab(donsol_page)
    first.wait(70)
    after_one_pick(open_tab, donsol_page, beside=first).page.close()
    expect(first.page.get_by_text("played in another tab")).to_be_visible()
    first.follow(OTHER_DEAL)
    first.answer("Go on from there")
    first.answer("Deal it")  # It is about the other tab's game.
    first.press(Button.A, frames=20)
    assert first.saved_game().items() >= {"code": 0xABC, "xp": 1}.items()


def test_a_link_asks_again_if_another_tab_played_meanwhile(open_tab, donsol_page):
    first = after_one_pick(open_tab, donsol_page)
    second = open_tab(donsol_page + OTHER_DEAL, beside=first)
    expect(second.page.get_by_text("This link deals")).to_be_visible()
    first.press(Button.A, frames=20)
    wait_for_storage(second, first)
    for words in "Deal it", "Go on from there", "Keep my game":
        second.answer(words)
    assert second.saved_game().items() >= {"code": 0x1F3A09C4, "xp": 2}.items()


def test_a_link_keeps_a_save_that_cannot_be_read_and_says_so(open_tab, donsol_page):
    battery = bytearray(base64.b64decode(SHARED["nes-save:donsol"]))
    for copy in 0, 256:
        battery[copy + 20] ^= 1
    damaged = base64.b64encode(battery).decode()
    tab = open_tab(donsol_page + DEAL, stored={"nes-save:donsol": damaged})
    expect(tab.page.get_by_text("this game will not be saved")).to_be_visible(timeout=60_000)
    tab.press(Button.A, frames=20)
    tab.click("Menu")
    assert tab.page.get_by_label("A link to this deal").input_value().endswith(DEAL)
    tab.click("Back to the game")
    assert Path(download(tab, "the save")).read_bytes() == battery


def test_the_menus_link_leads_to_the_same_game_and_asks_nothing(open_tab, donsol_page):
    tab = after_one_pick(open_tab, donsol_page)
    tab.click("Menu")
    assert tab.page.get_by_label("A link to this deal").input_value() == donsol_page + DEAL
    tab.click("Back to the game")
    tab.follow(DEAL)
    tab.press(Button.A, frames=20)
    assert tab.saved_game()["xp"] == 2


def test_a_code_is_read_as_people_type_it(open_tab, donsol_page):
    tab = open_tab(f"{donsol_page}#Code=0")
    tab.wait(5)
    assert tab.saved_game().items() >= {"status": UNDER_WAY, "code": 0}.items()
    for typed, code in ("0xffffffff", 2**32 - 1), ("$1f3a%2009c4", 0x1F3A09C4):
        tab.follow(f"#Code={typed}")
        tab.answer("Deal it")
        assert tab.saved_game()["code"] == code


def test_a_bad_link_is_explained_as_text(open_tab, donsol_page):
    tab = after_one_pick(open_tab, donsol_page)
    for link, words in {
        "#code=<img src=x>": 'deal code "<img src=x>" should be',
        "#code=1&difficulty=brutal": "one of easy, normal, hard, expert",
        "#code=1&redeal=maybe": "should be on or off",
    }.items():
        tab.follow(link)
        expect(tab.page.get_by_text(words)).to_be_visible()
    assert tab.saved_game()["xp"] == 1


def test_a_copy_whose_title_asks_nothing_takes_links(open_tab, browser):
    """Its ROM and debug file are those of `donsol copy` in the release before the title asked."""
    unpack("title-without-continue", among=Path(__file__).parent)
    tab = after_one_pick(open_tab, page_of(Path("donsol.nes")))
    tab.follow(OTHER_DEAL)
    tab.answer("Deal it")
    assert (tab.saved_game()["code"], tab.options()) == (0xABC, [0, 0, 0])


def test_a_rom_of_release_1_takes_a_link(open_tab, tmp_path):
    old_rom = unpack("roms", tmp_path) / "donsol.nes"
    tab = open_tab(page_of(old_rom) + DEAL)
    tab.wait(70)
    tab.click("Menu")
    assert tab.page.get_by_label("A link to this deal").input_value().endswith(DEAL)
    expect(tab.page.get_by_text("A link to this deal")).to_be_visible()  # So it has been dealt.
    expect(tab.page.get_by_role("button", name="Download the save")).to_be_hidden()
