"""The places that the room's tiles and its sprites have in common, in pixels before scrolling."""

ROOM_SCROLL = 4
CARDS_X, CARDS_Y, CARD_WIDTH, CARD_PITCH = 24, 72, 48, 56
HP_GAUGE_X, GAUGES_Y = 24, 32
GAUGE_TILES, STEPS_A_TILE = 7, 3


def steps_in_tile(steps: int, tile: int) -> int:
    """How full one tile of a gauge is."""
    return min(STEPS_A_TILE, max(0, steps - tile * STEPS_A_TILE))
