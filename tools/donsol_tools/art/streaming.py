"""Lets a sheet have more tiles than a pattern table holds.

Only a few of its cells are on the screen at once. Each of those gets a slot in the table, and the
cartridge copies the cell's own tiles there before it draws it. Tiles that many cells use stay put.
"""

from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from donsol_tools.art.tiles import TILE_LIMIT, PatternTable


class Layout(NamedTuple):
    resident: list[int]  # The tiles that are always in the table, from its start.
    slots: int
    slot_tiles: int

    @property
    def size(self) -> int:
        return len(self.resident) + self.slots * self.slot_tiles

    def own_tiles(self, cell: list[int]) -> list[int]:
        """The tiles to copy into the cell's slot."""
        resident = set(self.resident)
        return [tile for tile in dict.fromkeys(cell) if tile not in resident]

    def maps(self, cell: list[int]) -> bytes:
        """The cell's tile numbers while it is in the first slot, then in the second, and so on."""
        places = {tile: n for n, tile in enumerate(self.resident + self.own_tiles(cell))}
        return bytes(
            places[tile] + (places[tile] >= len(self.resident)) * slot * self.slot_tiles
            for slot in range(self.slots)
            for tile in cell
        )


def lay_out(table: PatternTable) -> Layout:
    """Of the layouts that fit, the one with the most tiles in place has the least to copy."""
    return min(reversed(_layouts(table)), key=lambda layout: max(layout.size, TILE_LIMIT))


def tiles_needed(table: PatternTable) -> int:
    return min(layout.size for layout in _layouts(table))


def _layouts(table: PatternTable) -> list[Layout]:
    """Streamed blocks have to come last, so that the other tiles keep their numbers."""
    cells, fixed, slots = [], 0, 0
    for block, placed in table.placed.items():
        tiles = {tile for tile, _ in placed}
        if block.picture.source.slots:
            cells.append(tiles)
            slots = block.picture.source.slots
        else:
            fixed = max(fixed, max(tiles) + 1)
    uses = Counter(tile for cell in cells for tile in sorted(cell) if tile >= fixed)
    ranked = [*range(fixed), *(tile for tile, _ in uses.most_common())]
    rank = {tile: place for place, tile in enumerate(ranked)}
    ranks = [sorted(map(rank.__getitem__, cell)) for cell in cells]

    def keeping(count: int) -> Layout:
        own = max((len(cell) - bisect_left(cell, count) for cell in ranks), default=0)
        return Layout(ranked[:count], slots, own)

    return [keeping(count) for count in range(fixed, max(fixed, TILE_LIMIT) + 1)]
