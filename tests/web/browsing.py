"""A page in Chromium, seen as a player sees it: by its picture, its sound and its save."""

import base64
import io
import os
import shutil

import numpy as np
from PIL import Image

from donsol_sim import Button
from donsol_sim.games.common.save_parts import read_part
from support import missing, need

KEYS = {Button.A: "x", Button.B: "z", Button.SELECT: "s", Button.START: "Enter"}
KEYS |= {Button[way.upper()]: f"Arrow{way}" for way in ("Up", "Down", "Left", "Right")}
# The display refreshes only when a test says so, which makes a slow machine no different.
STEPPED_DISPLAY = """
    let now = 1000, waiting = [];
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.refresh = (times, hz, jitter) => {
        for (let n = 0; n < times; n++) {
            now += 1000 / hz;
            for (const callback of waiting.splice(0)) callback(now + jitter * Math.sin(n * n));
        }
    };
"""


def find_chromium():
    need("jsnes")
    names = os.environ.get("DONSOL_CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        missing("Chromium is not on the PATH; install it, or name it in DONSOL_CHROMIUM")
    return program


class Tab:
    def __init__(self, context, url, script="", stepped=True):
        self.page, self.url, self.errors, self.requests = context.new_page(), url, [], []
        page = self.page
        page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url.partition("#")[0]))
        page.add_init_script(STEPPED_DISPLAY * stepped + script)
        page.goto(url)

    def wait(self, refreshes, hz=60, jitter=0):
        self.page.evaluate("(given) => refresh(...given)", [refreshes, hz, jitter])

    def press(self, *buttons, frames=2):
        for button in buttons:
            self.page.keyboard.press(KEYS[button])
            self.wait(frames)

    def click(self, name):
        # Playwright's own wait for a button to stand still needs a display that refreshes.
        self.page.get_by_role("button", name=name, exact=True).click(force=True)

    def picture(self):
        url = self.page.evaluate("document.querySelector('canvas').toDataURL()")
        return pixels_of(base64.b64decode(url.partition(",")[2]))

    def battery(self):
        """What the page stores as it is left."""
        stored = "dispatchEvent(new Event('pagehide')), Object.values(localStorage)[0] ?? ''"
        return base64.b64decode(self.page.evaluate(stored))

    def saved_game(self):
        """Of Donsol, by docs/saves.md."""
        part = read_part(self.battery(), 0, 1)
        code = int.from_bytes(part[67:71], "little")
        return {
            "status": part[4],
            "level": part[5],
            "redeal": part[6],
            "code": code,
            "xp": part[81],
        }


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
