"""For `donsol preview`: the cards in rooms, four to each."""

from PIL import Image

from donsol_sim import Console

from ..common.previewing import screen_with
from .cards import EMPTY
from .rules import ROOM_SIZE


def screens(nes: Console, cards: list[int]) -> list[Image.Image]:
    rooms = (bytes(cards[start:][:ROOM_SIZE]) for start in range(0, len(cards), ROOM_SIZE))
    return [screen_with(nes, {"room": room.ljust(ROOM_SIZE, bytes([EMPTY]))}) for room in rooms]
