"""Puts a game that has begun into a state, and has the cartridge draw that."""

from collections.abc import Mapping

from PIL import Image

from donsol_sim import Button, Console, DonsolError

PATIENCE_FRAMES = 600


def press(nes: Console, button: int) -> None:
    nes.run(1, button)
    for _ in range(PATIENCE_FRAMES):
        nes.run(1)
        if nes.peek("ready"):
            return
    raise DonsolError("the cartridge never became ready")


def screen_with(nes: Console, ram: Mapping[str, bytes], *then: Button) -> Image.Image:
    nes.restart()
    press(nes, 0)
    nes.poke("deal_code", 1)
    press(nes, Button.START)
    for label, value in ram.items():
        nes.poke(label, value)
    for button in (Button.START, Button.START, *then):  # After a pause, all is drawn anew.
        press(nes, button)
    return nes.screenshot()
