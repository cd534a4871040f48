"""Lays tiles out for files, and back: in cells, and in the pairs that tall sprites need."""

import numpy as np
from numpy.typing import NDArray

from donsol_tools.art.source import TILE, Size
from donsol_tools.art.tiles import FLIP_X, FLIP_Y

Pixels = NDArray[np.uint8]


def tile_order(size: Size, cell: Size, tall: bool) -> NDArray[np.intp]:
    """For each tile of a picture, its number: cell by cell, and in each cell sprite by sprite."""
    columns, rows, across, down = (length // TILE for length in (*size, *cell))
    pair = 1 + tall
    shape = rows // down, columns // across, down // pair, across, pair
    return np.arange(rows * columns).reshape(shape).transpose(0, 2, 4, 1, 3).reshape(rows, columns)


def cut_tiles(pixels: Pixels) -> Pixels:
    """By row and column."""
    return pixels.reshape(-1, TILE, pixels.shape[1] // TILE, TILE).swapaxes(1, 2)


def joined_tiles(tiles: Pixels) -> Pixels:
    return tiles.swapaxes(1, 2).reshape(len(tiles) * TILE, -1)


def flipped(pixels: Pixels, flags: int) -> Pixels:
    return pixels[:: -1 if flags & FLIP_Y else 1, :: -1 if flags & FLIP_X else 1]


def in_pairs(
    tiles: list[bytes], grid: NDArray[np.uint32]
) -> tuple[list[bytes], NDArray[np.uint32]]:
    """Makes each 8×16 sprite tiles 2n and 2n + 1. `grid` has each place's tile and attributes.

    The flips in the new grid are of the whole sprite, as the PPU takes them.
    """
    shapes = np.frombuffer(b"".join(tiles), np.uint8).reshape(-1, TILE, TILE)
    paired, grid = list[bytes](), grid.copy()
    known: dict[bytes, tuple[int, int]] = {}
    for row, column in np.ndindex(len(grid) // 2, grid.shape[1]):
        halves = grid[2 * row : 2 * row + 2, column]
        sprite = np.vstack([flipped(shapes[tile], flags) for tile, flags in halves])
        if sprite.tobytes() not in known:
            for flags in (0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y):
                known.setdefault(flipped(sprite, flags).tobytes(), (len(paired), flags))
            paired += [sprite[:TILE].tobytes(), sprite[TILE:].tobytes()]
        first, flags = known[sprite.tobytes()]
        halves[:, 0], halves[:, 1] = (first, first + 1), halves[0, 1] & 3 | flags
    return paired, grid
