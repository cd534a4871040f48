from pathlib import Path

import numpy as np
import pytest
from browsing import KEYS, PHONE, Tab, need_chromium, pixels_of, sized
from playwright.sync_api import expect

from donsol_sim import Button, Console
from donsol_sim.games.donsol.model.model import Donsol
from donsol_sim.model.model import steps_of

pytestmark = pytest.mark.slow  # Each test starts a browser tab and an emulator in it.

OVER = 3
HEARING = """
    window.pieces = [];
    window.AudioContext = class extends AudioContext {
        constructor(options) { super(options); window.audio = this; }
    };
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
        pieces.push([when, this.buffer.duration, Math.max(...this.buffer.getChannelData(0))]);
        start.call(this, when);
    };
"""
TEN_REFRESHES = """async () => {
    for (let n = 0; n < 10; n++) await new Promise(requestAnimationFrame);
}"""


def frames_run(tab):
    return int.from_bytes(tab.battery()[:2], "little")


def centre(tab, part):
    box = tab.page.locator(f"#{part}").bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_a_deal_is_won_by_the_keyboard_with_a_reload_on_the_way(open_tab, donsol_page, victory):
    tab = open_tab(donsol_page)
    tab.wait(40)
    model, reloads = Donsol(), 0
    for _, step in steps_of(model, victory):
        is_move = "moves" in step.counts
        if step.buttons:
            tab.press(Button(step.buttons), frames=18 if is_move else 2)
        # In a new room, where the cursor is as a continued game has it.
        if is_move and model.ui.game.xp == 20 and not reloads:
            reloads += 1
            tab.wait(120)
            tab.reload()
    tab.wait(300)
    assert reloads == 1
    assert tab.saved_game() == {
        "status": OVER,
        "level": 1,
        "redeal": 0,
        "code": 0x1F3A09C4,
        "xp": 54,
    }


def test_the_picture_is_the_consoles_to_the_pixel(open_tab, donsol_page, rom):
    tab, nes = open_tab(donsol_page), Console(rom, "fast")
    for button in Button.NONE, Button.UP, Button.A:  # To the options, where nothing moves.
        tab.press(button, frames=40) if button else tab.wait(40)
        nes.run(1, button)
        nes.run(40)
    assert nes.peek("screen") == 4
    assert (tab.picture() == np.asarray(nes.screenshot().convert("RGB"))).all()


def shown(launch, page, width, height, density):
    """Return the game's picture, a screenshot, and the picture's and the stage's boxes in it."""
    need_chromium("real density")
    # Playwright's own density only magnifies the page, which a real display does not do.
    flags = f"--force-device-scale-factor={density}", f"--window-size={width},{height}"
    with launch(*flags) as browser:
        tab = Tab(browser.new_context(no_viewport=True), page)
        tab.wait(30)
        boxes = [tab.page.locator(part).bounding_box() for part in ("canvas", "#stage")]
        boxes = [np.array([*box.values()]) * density for box in boxes]
        return tab.picture(), pixels_of(tab.page.screenshot()), *boxes


@pytest.mark.parametrize(
    ("width", "height", "density"),
    [(1920, 1200, 1), (1366, 800, 1.25), (1201, 803, 1.1), (701, 600, 2.625), (600, 640, 1)],
)
def test_the_picture_fills_its_space_and_is_sharp(launch, donsol_page, width, height, density):
    picture, shot, box, stage = shown(launch, donsol_page, width, height, density)
    assert 0.95 <= max(box[2:] / stage[2:]) <= 1.001
    assert box[2] / 256 == pytest.approx(box[3] / 240, abs=0.01)
    # Only the edges between pixels may be blended, so the middle of each has its very colour.
    x, y = (
        (round(start) + (np.arange(count) + 0.5) * size / count).astype(int)
        for start, size, count in zip(box[:2], box[2:], (256, 240), strict=True)
    )
    errors = np.abs(shot[np.ix_(y, x)].astype(int) - picture).max(axis=2)
    assert picture.any() and (errors < 32).mean() > 0.98


def test_a_phone_plays_by_touch(open_tab, donsol_page):
    tab = open_tab(donsol_page, **sized(390, 844), **PHONE)
    tab.wait(30)
    for part, frames in ("right", 2), ("start", 70), ("right", 2), ("a", 20):
        tab.page.touchscreen.tap(**centre(tab, part))
        tab.wait(frames)
    assert tab.saved_game().items() >= {"level": 1, "xp": 1}.items()


@pytest.mark.parametrize("size", [(390, 844), (844, 390), (320, 568), (568, 320)])
def test_the_touch_controls_work_and_fit_on_any_phone(open_tab, recorder_page, size):
    tab = open_tab(recorder_page, **sized(*size), **PHONE)
    tab.wait(5)
    for part in "right", "start", "a":
        tab.page.touchscreen.tap(**centre(tab, part))
        assert [tab.wait(1) or tab.battery()[2] for _ in range(2)] == [Button[part.upper()], 0]

    parts = ["picture", "cross", "a", "b", "select", "start", "mute", "menu-button"]
    boxes = [tab.page.locator(f"#{part}").bounding_box().values() for part in parts]
    covered = np.zeros(size, int)
    for x, y, width, height in (map(round, box) for box in boxes):
        assert min(x, y) >= 0 and x + width <= size[0] and y + height <= size[1]
        assert min(width, height) >= 40
        covered[x : x + width, y : y + height] += 1
    assert covered.max() == 1


def test_a_finger_steers_the_cross_and_keeps_a_button_however_it_slides(open_tab, recorder_page):
    tab = open_tab(recorder_page, **sized(390, 844), **PHONE)
    tab.wait(5)
    session = tab.page.context.new_cdp_session(tab.page)
    for kind, parts, expected in (
        ("touchStart", ["left", "a"], Button.LEFT | Button.A),
        ("touchMove", ["down", "start"], Button.DOWN | Button.A),
        ("touchMove", ["down", "b"], Button.DOWN | Button.A),
        ("touchMove", ["right", "a"], Button.RIGHT | Button.A),
        ("touchEnd", [], 0),
    ):
        fingers = [centre(tab, part) | {"id": n} for n, part in enumerate(parts)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        tab.page.screenshot()  # A move is delivered with the next real picture.
        tab.wait(3)
        assert tab.battery()[2] == expected


def test_each_key_is_its_button_and_the_briefest_tap_counts(open_tab, recorder_page):
    tab = open_tab(recorder_page)
    tab.wait(5)
    for button, key in [*KEYS.items(), *zip([Button.A, Button.B] * 2, "abfD", strict=True)]:
        tab.page.keyboard.press(key)
        tab.page.keyboard.press(key)
        seen = [tab.wait(1) or tab.battery()[2] for _ in range(4)]
        assert seen == [button, 0, button, 0]


def test_no_key_sticks_and_no_button_takes_enter(open_tab, recorder_page):
    tab = open_tab(recorder_page)
    tab.wait(5)
    tab.page.locator("#mute").focus()
    for key in "ArrowLeft", "Enter", "ArrowRight":
        tab.page.keyboard.down(key)
    tab.wait(3)
    assert tab.battery()[2] == Button.START
    tab.click("Mute")
    expect(tab.page.locator("#stage")).to_be_focused()
    tab.page.evaluate("dispatchEvent(new Event('blur'))")
    tab.wait(2)
    assert tab.battery()[2] == 0


@pytest.mark.parametrize("closing", ["Back to the game", "Escape"])
def test_after_the_menu_enter_is_start_again(open_tab, recorder_page, closing):
    tab = open_tab(recorder_page)
    tab.wait(5)
    tab.page.locator("#menu-button").focus()
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator("#menu")).to_be_visible()
    tab.page.keyboard.press(closing) if closing == "Escape" else tab.click(closing)
    expect(tab.page.locator("#stage")).to_be_focused()
    tab.press(Button.START)
    assert tab.battery()[4] == Button.START
    expect(tab.page.locator("#menu")).to_be_hidden()


def test_two_gamepads_are_the_two_pads(open_tab, recorder_page):
    pads = """
        const pad = (across, ...down) => ({
            axes: [across, 0],
            buttons: [...Array(17).keys()].map((n) => ({pressed: down.includes(n)})),
        });
        navigator.getGamepads = () => [null, pad(0.2, 0, 12), pad(0.9, 1, 9)];
    """
    tab = open_tab(recorder_page, pads)
    tab.wait(8)
    assert [*tab.battery()[2:4]] == [Button.A | Button.UP, Button.B | Button.START | Button.RIGHT]


def test_the_speed_is_the_consoles_on_any_display(open_tab, recorder_page):
    tab = open_tab(recorder_page)
    for hz in 30, 59.94, 60, 75, 120, 144:
        tab.wait(10, hz)
        before = frames_run(tab)
        tab.wait(round(5 * hz), hz, jitter=0.5)
        assert frames_run(tab) - before == pytest.approx(5 * 60.0988, abs=1.6), hz


def test_it_pauses_while_hidden_and_does_not_catch_up(open_tab, recorder_page):
    tab = open_tab(
        recorder_page, "Object.defineProperty(document, 'hidden', {get: () => self.away})"
    )
    tab.wait(10)
    before = frames_run(tab)
    tab.page.evaluate("self.away = true")
    tab.wait(30)
    assert frames_run(tab) == before
    tab.page.evaluate("self.away = false")
    tab.wait(1, hz=1 / 600)
    assert frames_run(tab) == before + 1


def test_sound_begins_with_the_first_press_and_can_be_muted(open_tab, donsol_page):
    tab = open_tab(donsol_page, HEARING, stepped=False)
    tab.page.keyboard.press("ArrowDown")
    tab.page.wait_for_function("() => pieces.length > 20 && pieces.some((p) => p[2] > 0.02)")
    tab.click("Mute")
    starts, lengths, peaks = np.array(tab.page.evaluate("pieces.splice(0)")).T
    assert (np.diff(starts) > lengths[:-1] - 1e-9).all()  # None overlaps the next.
    assert peaks.max() < 1
    for _ in "before a reload", "after it":
        tab.page.keyboard.press("ArrowDown")
        tab.page.wait_for_function("() => window.audio?.state === 'running'")
        tab.page.evaluate(TEN_REFRESHES)
        assert tab.page.evaluate("pieces") == []
        tab.page.reload()
        tab.wait_for_the_game()
    tab.click("Mute")
    tab.page.wait_for_function("() => pieces.length")


def test_an_iphones_mute_switch_is_overridden_until_the_page_is_muted(open_tab, recorder_page):
    tab = open_tab(recorder_page, "navigator.audioSession = { type: 'auto' }")
    assert tab.page.evaluate("navigator.audioSession.type") == "playback"
    tab.click("Mute")
    assert tab.page.evaluate("navigator.audioSession.type") == "ambient"


@pytest.mark.parametrize("vendor", ["Apple Computer, Inc.", "Google Inc."])
def test_in_another_sites_frame_only_safari_gets_a_warning(browser, recorder_page, vendor):
    need_chromium("script for each frame")
    Path("host.html").write_text(f'<iframe src="{recorder_page}" width="800" height="600">')
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(f"Object.defineProperty(navigator, 'vendor', {{ value: '{vendor}' }})")
        page.goto(Path("host.html").absolute().as_uri())
        page.frames[1].wait_for_function("() => self.nes")
        link = page.frames[1].get_by_role("link", name="Play it in a tab of its own")
        expect(link).to_be_visible(visible=vendor.startswith("Apple"))
        assert not link.count() or link.get_attribute("href") == recorder_page


def test_full_screen_comes_and_goes(open_tab, recorder_page):
    tab = open_tab(recorder_page, stepped=False)
    for state in "!== null", "=== null":
        tab.click("Full screen")
        tab.page.wait_for_function(f"() => document.fullscreenElement {state}")
