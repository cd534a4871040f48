"""Opens the fixtures of earlier releases, and plays a cartridge by its published labels."""

import json
import tarfile
from pathlib import Path

import numpy as np
from PIL import Image

from donsol_sim import Button, Console

FIXTURES = Path(__file__).parent / "fixtures"
GAMES = ["donsol", "drahkarin"]
PATIENCE_FRAMES = 600


def read_json(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


def unpack(name, folder=".", among=FIXTURES):
    with tarfile.open(among / f"{name}.tar.xz") as archive:
        # The fixtures are our own. Python 3.11.2, which Debian 12 has, takes no `filter` argument.
        archive.extraction_filter = lambda member, _: member
        archive.extractall(folder)
    return Path(folder, name)


def pixels(path, mode="RGB"):
    with Image.open(path) as image:
        return np.asarray(image.convert(mode))


def settle(nes):
    for _ in range(PATIENCE_FRAMES):
        nes.run(1)
        if nes.peek("ready"):
            return
    raise AssertionError("the cartridge never became ready")


def tap(nes, name):
    nes.run(1, Button[name])
    settle(nes)


def played(rom, setup, presses=""):
    """Poke the set-up on the title screen, start the game, and press each button in turn."""
    nes = Console(rom, "fast")
    settle(nes)
    for label, value in setup.items():
        nes.poke(label, bytes.fromhex(value))
    for name in ["START", *presses.split()]:
        tap(nes, name)
    return nes


def low_byte_first(code):
    return bytes.fromhex(code)[::-1].hex()


def kind_of(value):
    return "null" if value is None else type(value).__name__


def shape_faults(old, new, path="report"):
    """Yield each key of `old` that `new` has lost or given another type. New keys are allowed."""
    if old is None:
        return
    if kind_of(old) != kind_of(new) and (kind_of(old), kind_of(new)) != ("float", "int"):
        yield f"{path} was {kind_of(old)} and is {kind_of(new)}"
    elif isinstance(old, dict):
        for key, value in old.items():
            if key in new:
                yield from shape_faults(value, new[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(old, list) and old:
        if not new:
            yield f"{path} is empty"
        for item in new:
            yield from shape_faults(old[0], item, f"{path}[]")


def assert_shape(name, report):
    assert list(shape_faults(read_json("reports")[name], report)) == []
