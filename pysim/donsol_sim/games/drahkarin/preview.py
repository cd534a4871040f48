"""For `donsol preview`: a table for each card, with that card selected."""

from PIL import Image

from donsol_sim import Button, Console, DonsolError

from ..common.previewing import screen_with
from .rules import CARDS


def screens(nes: Console, cards: list[int]) -> list[Image.Image]:
    if not {*cards} <= {*CARDS}:
        raise DonsolError(f"the cards that lie on the table are {CARDS[0]} to {CARDS[-1]}")
    held = bytes([len({*cards}), *(card in cards for card in CARDS)])
    return [
        screen_with(nes, {"held": held, "cursor": bytes([card])}, Button.DOWN) for card in cards
    ]
