from pathlib import Path

import pytest
from playwright.sync_api import expect

from donsol_sim import Button, Console
from donsol_tools.web.page import write_page
from release1.pinned import unpack
from support import ROOT, changed_rom, press, started

UNDER_WAY = 1
DEAL = "#code=1F3A09C4&difficulty=normal&redeal=on"
OTHER_DEAL = "#code=ABC&difficulty=hard"


def after_one_pick(open_tab, page):
    tab = open_tab(page + DEAL)
    tab.wait(70)
    tab.press(Button.A, frames=20)
    expected = {"status": UNDER_WAY, "level": 1, "redeal": 1, "code": 0x1F3A09C4, "xp": 1}
    assert tab.saved_game() == expected
    return tab


def follow(tab, link):
    tab.page.evaluate("(link) => location.hash = link", link)
    expect(tab.page).to_have_url(tab.url.partition("#")[0])  # The page has taken it.


def answer(tab, words):
    closed = "new Promise((done) => question.addEventListener('close', done))"
    tab.page.evaluate(f"void (self.closing = {closed})")
    tab.click(words)
    tab.page.evaluate("closing")
    tab.wait(70)


def test_a_game_survives_a_newer_build(open_tab, donsol_page, tmp_path):
    tab = after_one_pick(open_tab, donsol_page)
    write_page(changed_rom(tmp_path, ("title.s", "PRESS START", "PUSH START")), Path("site"))
    tab.page.reload()
    tab.wait(70)
    tab.press(Button.A, frames=20)
    assert tab.saved_game()["xp"] == 2


def test_the_save_is_a_sav_file_both_ways(open_tab, donsol_page, rom):
    tab = after_one_pick(open_tab, donsol_page)
    tab.click("Menu")
    with tab.page.expect_download() as download:
        tab.click("Download the save")
    download.value.save_as(name := download.value.suggested_filename)
    nes = Console(rom, "fast", save_file=name)
    nes.run(60)
    assert (name, nes.peek("xp"), nes.peek("deal_code", 4)) == ("donsol.sav", 1, 0x1F3A09C4)

    pilot = started(rom, code=7)
    press(pilot, "A")
    pilot.nes.write_save("other.sav")
    for words, code in ("Cancel", 0x1F3A09C4), ("Load it", 7):
        tab.page.set_input_files("input[type=file]", "other.sav")
        expect(tab.page.get_by_text("other.sav will replace")).to_be_visible()
        answer(tab, words)
        assert tab.saved_game()["code"] == code

    Path("<i>short.sav").write_bytes(bytes(100))
    tab.page.set_input_files("input[type=file]", "<i>short.sav")
    expect(tab.page.get_by_text("<i>short.sav has 100 bytes")).to_be_visible()
    assert tab.saved_game()["code"] == 7


def test_a_save_that_was_kept_by_version_1_opens(open_tab, donsol_page):
    kept = (ROOT / "tests" / "web" / "storage-1.json").read_text()
    tab = open_tab(donsol_page, f"Object.assign(localStorage, {kept});")
    tab.wait(70)
    tab.press(Button.A, frames=20)
    assert tab.saved_game().items() >= {"code": 0x1F3A09C4, "xp": 2}.items()


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw Error('denied') }})",
        "Storage.prototype.setItem = () => { throw Error('full') }",
    ],
)
def test_without_storage_it_plays_and_says_so(open_tab, donsol_page, refusal):
    tab = open_tab(donsol_page, refusal)
    expect(tab.page.get_by_text("will not store your progress")).to_be_visible()
    tab.wait(30)
    title = tab.picture()
    tab.press(Button.START, frames=70)
    assert (tab.picture() != title).mean() > 0.2


def test_a_damaged_save_gives_a_new_game(open_tab, donsol_page):
    tab = after_one_pick(
        lambda url: open_tab(url, "localStorage['nes-save:donsol'] = '%'"), donsol_page
    )
    expect(tab.page.get_by_text("will not store your progress")).to_be_hidden()


def test_a_tab_that_is_behind_does_not_replace_the_save(open_tab, donsol_page):
    first = after_one_pick(open_tab, donsol_page)
    second = open_tab(donsol_page, beside=first)
    second.wait(70)
    second.press(Button.A, frames=20)
    assert second.saved_game()["xp"] == 2
    expect(first.page.get_by_text("played in another tab")).to_be_visible()
    answer(first, "Go on from there")
    first.press(Button.A, frames=20)
    assert first.saved_game()["xp"] == 3


@pytest.mark.parametrize("has_quit", [False, True])
def test_a_link_asks_before_it_replaces_a_game(open_tab, donsol_page, has_quit):
    first = after_one_pick(open_tab, donsol_page)
    if has_quit:
        first.press(Button.START, Button.UP, Button.A, frames=30)
    before = first.saved_game()
    assert before["status"] == UNDER_WAY + has_quit
    first.page.close()

    tab = open_tab(donsol_page + OTHER_DEAL, beside=first)
    answer(tab, "Keep my game")
    assert tab.saved_game() == before
    follow(tab, OTHER_DEAL)
    answer(tab, "Deal it")
    assert tab.saved_game() == {
        "status": UNDER_WAY,
        "level": 2,
        "redeal": 1,
        "code": 0xABC,
        "xp": 0,
    }


def test_the_menus_link_leads_to_the_same_game_and_asks_nothing(open_tab, donsol_page):
    tab = after_one_pick(open_tab, donsol_page)
    tab.click("Menu")
    assert tab.page.get_by_label("A link to this deal").input_value() == donsol_page + DEAL
    tab.click("Back to the game")
    follow(tab, DEAL)
    tab.press(Button.A, frames=20)
    assert tab.saved_game()["xp"] == 2


@pytest.mark.parametrize(
    ("typed", "code"), [("0", 0), ("0xffffffff", 2**32 - 1), ("$1f3a%2009c4", 0x1F3A09C4)]
)
def test_a_code_is_read_as_people_type_it(open_tab, donsol_page, typed, code):
    tab = open_tab(f"{donsol_page}#Code={typed}")
    tab.wait(40)
    assert tab.saved_game()["code"] == code


def test_a_bad_link_is_explained_as_text(open_tab, donsol_page):
    tab = after_one_pick(open_tab, donsol_page)
    for link, words in {
        "#code=<img src=x>": 'deal code "<img src=x>" should be',
        "#code=1&difficulty=brutal": "one of easy, normal, hard, expert",
        "#code=1&redeal=maybe": "should be on or off",
    }.items():
        follow(tab, link)
        expect(tab.page.get_by_text(words)).to_be_visible()
    assert tab.saved_game()["xp"] == 1


def test_a_rom_of_release_1_takes_a_link(open_tab, tmp_path):
    old_rom = unpack("roms", tmp_path) / "donsol.nes"
    tab = open_tab(write_page(old_rom, Path("site")).path.absolute().as_uri() + DEAL)
    tab.wait(70)
    tab.click("Menu")
    assert tab.page.get_by_label("A link to this deal").input_value().endswith(DEAL)
    expect(tab.page.get_by_text("A link to this deal")).to_be_visible()  # So it has been dealt.
    expect(tab.page.get_by_role("button", name="Download the save")).to_be_hidden()
