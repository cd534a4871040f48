import base64
import random
import shutil
import zlib
from pathlib import Path

import pytest
from browsing import SHARED, after_one_pick, download, need_chromium, page_of, wait_for_storage
from playwright.sync_api import expect

from donsol_sim import Button, Console
from donsol_tools.build.builder import build
from donsol_tools.build.cartridge import find_cartridge
from support import changed_cartridge, press, started
from tiny_rom import assemble

pytestmark = pytest.mark.slow  # Each test starts a browser tab and an emulator in it.

# A game that is not ours. It clears a save that lacks its signature, and counts frames with A down.
COUNTER_START = """warm_up | lda $6000 | cmp #$5A | beq known
    store $6001, 0 | store $6002, 0 | store $6000, $5A
    known: store $2000, $80"""
COUNTER = "store $4016, 1 | store $4016, 0 | lda $4016 | lsr | bcc :+ | inc $6001\n: rti"


def counter_rom(folder, data=0, version=0):
    """ROMs with the same `data` are versions of one game."""
    image = bytearray(Path(assemble(COUNTER_START, COUNTER)).read_bytes())
    image[6] |= 2  # A battery.
    image[0x1000:0x3000] = random.Random(data).randbytes(0x2000)
    image[0x3000:0x3800] = random.Random(-version).randbytes(0x800) if version else bytes(0x800)
    Path(folder).mkdir(exist_ok=True)
    (rom := Path(folder, "game.nes")).write_bytes(image)
    return rom


def count_to(tab, presses):
    tab.wait(10)
    tab.press(*[Button.A] * presses)
    return tab.battery()[1]


def upload(tab, data, name="other.sav"):
    Path(name).write_bytes(data)
    tab.page.set_input_files("input[type=file]", name)


def bring_back(tab, index):
    tab.click("Menu")
    tab.page.get_by_label("Other saves in this browser").select_option(index=index, force=True)
    tab.click("Bring it back")
    tab.wait(tab.start_frames)


def test_a_game_survives_a_newer_build_at_another_address(open_tab, browser, tmp_path):
    cart = changed_cartridge(tmp_path)

    def page(site):
        return page_of(build(find_cartridge(str(cart)), Path(site), bounded=False).rom, site)

    tab = after_one_pick(open_tab, page("first"))
    (cart / "more.s").write_text(".code\n.res 5\n")  # It moves all the code after it.
    tab.page.close()
    tab = open_tab(page("second"), beside=tab)
    tab.wait(70)
    tab.press(Button.A, frames=20)
    assert tab.saved_game()["xp"] == 2


def test_a_copy_of_donsol_has_a_save_of_its_own(open_tab, donsol_page, tmp_path):
    stock = after_one_pick(open_tab, donsol_page)
    rom = build(find_cartridge(str(changed_cartridge(tmp_path))), Path("copy"), bounded=False).rom
    copy = open_tab(page_of(rom, "copy") + "#code=5", beside=stock)
    copy.wait(5)
    assert copy.saved_game()["code"] == 5
    assert not stock.is_asking()
    stock.reload()
    assert stock.saved_game().items() >= {"code": 0x1F3A09C4, "xp": 1}.items()


@pytest.mark.parametrize(
    ("folder", "data", "found", "is_offered"),
    [("a", 0, 3, False), ("a", 1, 0, True), ("b", 0, 0, True), ("b", 1, 0, False)],
    ids=["next version", "another game in its place", "moved", "another game"],
)
def test_roms_of_one_name_share_a_save_only_as_versions_of_one_game(
    open_tab, browser, folder, data, found, is_offered
):
    first = open_tab(page_of(counter_rom("a"), "first"))
    assert count_to(first, 3) == 3
    second = open_tab(page_of(counter_rom(folder, data, version=2), "second"), beside=first)
    assert count_to(second, 1) == found + 1
    assert second.page.get_by_text("You played another version").is_visible() == is_offered
    if is_offered:
        second.click("Go on from that save")
        assert count_to(second, 2) == 5
    first.reload()
    assert count_to(first, 0) == (4 if found else 3)


def test_the_save_from_before_an_update_can_be_brought_back(open_tab, browser):
    tab = open_tab(page_of(counter_rom("a")))
    for version in range(1, 6):
        assert count_to(tab, 1) == version
        page_of(counter_rom("a", version=version))
        tab.reload()
    bring_back(tab, 2)
    assert count_to(tab, 0) == 3
    assert tab.page.locator("option").count() == 3


def test_the_save_is_a_sav_file_both_ways(open_tab, donsol_page, rom):
    tab = after_one_pick(open_tab, donsol_page)
    name = download(tab, "the save")
    nes = Console(rom, "fast", save_file=name)
    nes.run(60)
    assert (name, nes.peek("xp"), nes.peek("deal_code", 4)) == ("donsol.sav", 1, 0x1F3A09C4)

    driver = started(rom, code=7)
    press(driver, "A")
    driver.nes.write_save("other.sav")
    for words, code in ("Cancel", 0x1F3A09C4), ("Load it", 7):
        tab.page.set_input_files("input[type=file]", "other.sav")
        expect(tab.page.get_by_text("other.sav will replace")).to_be_visible()
        tab.answer(words)
        assert tab.saved_game()["code"] == code

    Path("<i>short.sav").write_bytes(bytes(100))
    tab.page.set_input_files("input[type=file]", "<i>short.sav")
    expect(tab.page.get_by_text("<i>short.sav has 100 bytes")).to_be_visible()
    assert tab.saved_game()["code"] == 7


def test_a_file_that_is_no_save_of_donsol_is_refused(open_tab, donsol_page, dragons):
    tab = after_one_pick(open_tab, donsol_page)
    good = tab.battery()
    nes = Console(dragons, "fast")
    for buttons in [0, Button.START] * 3:
        nes.run(30, buttons)
    damaged = bytearray(good)
    for copy in 0, 256:
        damaged[copy + 20] ^= 1
    for number, (data, words) in enumerate(
        [
            (nes.save_bytes(), "is a save of another game"),
            (damaged, "is damaged"),
            (random.Random(1).randbytes(8192), "is damaged, or is no save"),
            (b"\xff" * 8192, "is blank"),
        ]
    ):
        upload(tab, data, f"{number}.sav")
        expect(tab.page.get_by_text(f"{number}.sav {words}")).to_be_visible()
        assert (tab.is_asking(), tab.battery()) == (False, good)


def test_any_game_gets_its_replaced_saves_back_after_a_reload(open_tab, browser):
    tab = open_tab(page_of(counter_rom("a")))
    assert count_to(tab, 3) == 3
    upload(tab, b"\1\2\3".ljust(8192, b"\0"))
    expect(tab.page.get_by_text("holds nothing that this game keeps")).to_be_visible(timeout=60_000)
    for count in 10, 20:
        upload(tab, bytes([0x5A, count]).ljust(8192, b"\0"))
        tab.answer("Load it")
        assert count_to(tab, 0) == count
    tab.reload()
    bring_back(tab, 1)
    assert count_to(tab, 1) == 4
    bring_back(tab, 0)
    assert count_to(tab, 0) == 20


def test_a_save_that_cannot_be_set_aside_is_downloaded_first(open_tab, browser):
    need_chromium("word of downloads")
    tab = open_tab(page_of(counter_rom("a")))
    count_to(tab, 3)
    tab.page.evaluate("""() => {
        for (let size = 1 << 22, n = 0; size >= 512; n++) {
            try { localStorage[n] = "x".repeat(size); } catch { size /= 2; }
        }
    }""")
    downloads = []
    tab.page.on("download", lambda started: downloads.append(started))
    for words, count in ("Cancel", 3), ("Download it and go on", 10):
        upload(tab, bytes([0x5A, 10]).ljust(8192, b"\0"))
        tab.answer("Load it")
        tab.answer(words)
        assert count_to(tab, 0) == count
    assert [Path(started.path()).read_bytes()[1] for started in downloads] == [3]


def test_the_save_that_older_pages_shared_opens_and_is_never_changed(
    open_tab, donsol_page, recorder_rom
):
    other = open_tab(page_of(Path(shutil.copy(recorder_rom, "donsol.nes")), "other"), stored=SHARED)
    other.wait(10)
    other.press(Button.A)
    assert other.battery()[4] & Button.A
    tab = open_tab(donsol_page, beside=other)
    tab.wait(70)
    tab.press(Button.A, frames=20)
    assert tab.saved_game().items() >= {"code": 0x1F3A09C4, "xp": 2}.items()
    assert tab.page.evaluate("({...localStorage})").items() >= SHARED.items()


def test_drahkarins_save_by_ba43fe2_opens_from_where_that_page_kept_it(open_tab, dragons):
    packed = Path(__file__).parent.parent / "drahkarin/fixtures/ba43fe2.sav.z"
    battery = base64.b64encode(zlib.decompress(packed.read_bytes())).decode()
    tab = open_tab(page_of(dragons), stored={"nes-save:drahkarin": battery})
    tab.wait(120)
    address = Console(dragons, "fast").address
    labels = "screen", "seats", "pile_count", "games_won", "best_score"
    found = [tab.page.evaluate("(at) => nes.peek(at)", address(label)) for label in labels]
    assert found == [1, 3, 109, 1, 132]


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


def test_a_write_that_failed_is_tried_again(open_tab, browser):
    tab = open_tab(page_of(counter_rom("a")))
    count_to(tab, 1)
    tab.page.evaluate("self.set = Storage.prototype.setItem, Storage.prototype.setItem = null")
    assert count_to(tab, 1) == 1
    expect(tab.page.get_by_text("will not store your progress")).to_be_visible()
    tab.page.evaluate("void (Storage.prototype.setItem = self.set)")
    assert count_to(tab, 0) == 2
    expect(tab.page.get_by_text("will not store your progress")).to_be_hidden()


def test_damaged_storage_gives_a_new_game_and_says_so(open_tab, browser):
    tab = open_tab(page_of(counter_rom("a")), stored={"nes-save:game": "%"})
    assert count_to(tab, 2) == 2
    tab.open_with(dict.fromkeys(tab.page.evaluate("Object.keys(localStorage)"), "{"))
    expect(tab.page.get_by_text("is damaged")).to_be_visible()
    assert count_to(tab, 1) == 1
    assert "{" in tab.page.evaluate("Object.values(localStorage)")


def test_a_tab_that_is_behind_does_not_replace_the_save(open_tab, donsol_page):
    first = after_one_pick(open_tab, donsol_page)
    second = open_tab(donsol_page, beside=first)
    second.wait(70)
    second.press(Button.A, frames=20)
    assert second.saved_game()["xp"] == 2
    expect(first.page.get_by_text("played in another tab")).to_be_visible()
    first.answer("Go on from there")
    first.press(Button.A, frames=20)
    assert first.saved_game()["xp"] == 3


def test_a_tab_that_is_only_opened_or_caught_up_raises_no_question(open_tab, donsol_page):
    first = after_one_pick(open_tab, donsol_page)
    second = open_tab(donsol_page, beside=first)
    second.wait(70)  # Donsol writes its save as it goes on with a game.
    wait_for_storage(first, second)
    assert not first.is_asking()
    first.press(Button.A, frames=20)
    first.battery()
    second.answer("Go on from there")
    wait_for_storage(first, second)
    assert not first.is_asking()
    assert first.saved_game()["xp"] == 2


def test_an_idle_tab_does_not_write_over_the_one_that_is_played(open_tab, recorder_page):
    first = open_tab(recorder_page)
    first.wait(10)
    first.press(Button.A)
    first.battery()
    second = open_tab(recorder_page, beside=first)
    first.wait(100)  # This game writes in every frame.
    played = first.battery()
    wait_for_storage(second, first)
    second.wait(5)
    assert (second.battery(), second.is_asking(), first.is_asking()) == (played, False, False)
