"""Helpers that several test modules share."""

import asyncio
import io
import json
import os
import random
import subprocess
import sys
import warnings
from contextlib import chdir, redirect_stdout
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

import numpy as np
import pytest

from donsol_sim import Button, Console, DonsolError, emulators
from donsol_sim.cli import main
from donsol_sim.emulators import nestopia
from donsol_sim.games.donsol.model.model import Donsol
from donsol_sim.model.model import steps_of
from donsol_sim.movies.input_driver import InputDriver
from donsol_tools.build.cartridge import copy_cartridge, find_cartridge

ROOT = Path(__file__).parent.parent
FONT = "".join(map(chr, range(32, 96)))
COMMAND = [sys.executable, "-m", "donsol_sim.cli"]
FIRST_RUN = "check", "--explore", 0


def donsol(*arguments, status=0, env=None, cwd=None, new_process=False):
    """Run the command with those words, check its exit status, and return what it printed."""
    words = [*map(str, arguments)]
    with patch.dict(os.environ, env or {}), chdir(cwd or "."):
        if new_process:
            options = {"capture_output": True, "text": True, "timeout": 600}
            done = subprocess.run([*COMMAND, *words], input="", **options)
        else:
            done = _in_this_process(words)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def _in_this_process(words):
    """A new process would spend longer on its imports than most commands take."""
    status = 0
    # Real files, so that what a command's worker processes print is caught too.
    with TemporaryFile("a+", 1) as out, TemporaryFile("a+", 1) as err, warnings.catch_warnings():
        streams = {"stdin": io.StringIO(), "stdout": out, "stderr": err}
        with patch.multiple(sys, argv=["donsol", *words], **streams):
            try:
                main()
            except SystemExit as ending:
                status = ending.code or 0
        out.seek(0), err.seek(0)
        return subprocess.CompletedProcess(words, status, out.read(), err.read())


def run_pytest(*arguments, status=0, cwd="."):
    """Run a user's tests in this process, check the exit status, and return the report."""
    with chdir(cwd), patch.object(sys, "path", [*sys.path]), redirect_stdout(io.StringIO()) as out:
        found = pytest.main(["-p", "no:cacheprovider", *map(str, arguments)])
        for name, module in [*sys.modules.items()]:  # The next run may have files of these names.
            if Path(vars(module).get("__file__") or "/").is_relative_to(Path.cwd()):
                del sys.modules[name]
    assert found == status, out.getvalue()
    return out.getvalue()


def donsol_json(*arguments, **options):
    return json.loads(donsol(*arguments, "--json", **options).stdout)


def need(emulator):
    try:
        emulators.require(emulator)
    except DonsolError as error:
        missing(str(error))


def missing(reason):
    (pytest.fail if os.environ.get("DONSOL_REQUIRE_EMULATORS") else pytest.skip)(reason)


def nestopia_sound(rom, pads, system="ntsc", pokes=None):
    """The sound as floats with 1 as full scale, and the RAM at the end."""
    need("nestopia")
    with nestopia.session(nestopia.find_core(), rom, system, keep_sound=True) as core:
        for frame, held in enumerate(pads):
            for address, value in (pokes or {}).get(frame, {}).items():
                core.ram[address] = value
            core.run(held)
        return np.frombuffer(core.sound, np.int16)[::2] / 32768, core.ram.tobytes()


def replace_in(path, old, new):
    text = Path(path).read_text()
    assert old in text, f"{path} no longer has {old!r}"
    Path(path).write_text(text.replace(old, new, 1))


def changed_cartridge(folder, *changes):
    """A copy of Donsol, with each (file, old, new) applied."""
    copy_cartridge(find_cartridge("donsol"), folder / "cart", art_only=False)
    for name, old, new in changes:
        replace_in(folder / "cart" / name, old, new)
    return folder / "cart"


def at_title(rom, core="fast", **options):
    driver = InputDriver(Console(rom, core, core_routines=["pad_read"], **options), Donsol())
    driver.boot()
    return driver


def press(driver, names):
    for name in names.split():
        driver.press(Button[name])


def press_moves(driver, moves):
    """Play Donsol's moves as grades.toml has them: slots from 1, and r for a run."""
    for move in moves:
        while move != "r" and driver.nes.peek("cursor") != int(move) - 1:
            driver.press(Button.RIGHT)
        driver.press(Button.B if move == "r" else Button.A)


def started(rom, code=1, core="fast", difficulty=0):
    driver = at_title(rom, core)
    driver.nes.poke("deal_code", code.to_bytes(4, "little"))
    if difficulty:
        driver.nes.poke("difficulty", difficulty)
    press(driver, "START")
    return driver


def card_on_screen(nes, slot):
    column = nes.address("CARDS_COLUMN") + slot * nes.address("CARD_PITCH")
    left, top = column * 8 - nes.address("ROOM_SCROLL"), nes.address("CARDS_ROW") * 8
    return nes.screenshot().crop((left, top, left + 48, top + 72))


def text_on_screen(nes):
    """In Donsol's room, the HUD and the foot also have inks, each with its own tiles."""

    def signs_of(*inks):
        tables = (nes.read(f"art_{ink}", 64) for ink in inks if f"art_{ink}" in nes.symbols)
        return {t: c for table in tables for t, c in zip(table[::-1], FONT[::-1], strict=True)}

    hud = signs_of("small", "hud_red", "font")
    foot = signs_of("red", "green", "blue", "gold", "report", "hint", "font")
    tiles = enumerate(nes.read_vram(0x2000, 960))
    signs = [(hud if place < 8 * 32 else foot).get(tile, " ") for place, tile in tiles]
    return "\n".join("".join(signs[start : start + 32]) for start in range(0, 960, 32))


def play(driver, plan, model=Donsol):
    for _, step in steps_of(model(), plan):
        driver.make(step)
    return driver.nes


def screens_after(app, *key_groups, size=(80, 24)):
    """Press keys in a terminal app, and return its plain text after each group."""

    async def session():
        screens = []
        async with app.run_test(size=size) as pilot:
            for keys in key_groups:
                for key in keys.split():
                    # pilot.press would also sleep until the process is idle, twice for each key.
                    app.simulate_key(key)
                    for _ in range(3):  # The key goes down to a widget, and back up to the app.
                        await pilot.pause(0)
                await app.workers.wait_for_complete()
                await pilot.pause()
                screens.append(_plain_text(app.screen))
        return screens

    return asyncio.run(session())


def _plain_text(screen):
    rows = [" " * screen.size.width] * screen.size.height
    for widget in screen.walk_children():
        visible = screen.find_widget(widget).visible_region if widget.region else None
        if visible:
            lines = widget.render_lines(visible.translate(-widget.region.offset))
            for y, line in enumerate(lines, visible.y):
                rows[y] = rows[y][: visible.x] + line.text + rows[y][visible.right :]
    return "\n".join(rows)


def mash(driver, seed, bursts, look):
    """Any buttons, Left with Right too, and Reset at any instruction."""
    rng, nes = random.Random(seed), driver.nes
    for _ in range(bursts):
        for _ in range(rng.randrange(1, 12)):
            buttons = rng.choice([*Button, Button.A, Button.LEFT | Button.RIGHT])
            nes.run(rng.randint(1, 3), rng.choice([buttons] * 4 + [rng.randrange(256)]))
            nes.run(rng.choice([0, 1, 1, 1, 9]))
        if rng.random() < 0.05:
            for _ in range(rng.randrange(1500)):
                nes.step()
            nes.reset()
            nes.run(rng.choice([2, 2, 30]))
        if rng.random() < 0.7:
            driver.press(0)
            look(nes)
    assert nes.hazards == []
    nes.assert_budget(vblank=2200, core=4500, frame=26000)


def switched_on(nes, battery):
    nes.power_cycle()  # First, because an MMC1 game keeps the RAM switched off.
    nes.poke(0x6000, battery)
    driver = InputDriver(nes, Donsol())
    driver.boot()
    return driver


def batteries_after_each_instruction(nes, button):
    """From the press until all has settled. Nothing else outlasts a cut, so repeats are dropped."""
    seen = {nes.save_bytes(): None}
    for held in [button] + [0] * 60:
        start, before, frame = nes.save_state(), nes.save_bytes(), nes.frame
        nes.run(1, held)
        if nes.save_bytes() != before:
            nes.load_state(start)
            nes.run(0, held)
            while nes.frame == frame:
                nes.step()
                seen[nes.save_bytes()] = None
    assert nes.peek("ready")
    return [*seen]
