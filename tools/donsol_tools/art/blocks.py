"""Cuts pictures into blocks: the areas that have to share one palette."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from donsol_tools.art.colours import CLEAR
from donsol_tools.art.load import Picture
from donsol_tools.art.source import TILE, Box

Colours = frozenset[int]


@dataclass(frozen=True, eq=False)
class Block:
    picture: Picture
    x: int
    y: int
    tiles: tuple[bytes, ...]  # In reading order; each is 64 colours.
    colours: Colours

    @property
    def area(self) -> tuple[slice, slice]:
        """Its part of the picture's pixels."""
        width, height = self.picture.cell
        return slice(self.y, self.y + height), slice(self.x, self.x + width)

    @property
    def file(self) -> Picture:
        """The picture, or the cell's own file."""
        return self.picture.patches.get((self.x, self.y), self.picture)

    @property
    def path(self) -> Path:
        return self.file.source.path

    @property
    def box(self) -> Box:
        """In its file."""
        scale, (width, height), (left, top) = (
            self.file.scale,
            self.picture.cell,
            self.picture.corner,
        )
        x, y = (self.x - left, self.y - top) if self.file is self.picture else (0, 0)
        return Box(x * scale, y * scale, width * scale, height * scale)

    def tile_box(self, number: int) -> Box:
        row, column = divmod(number, self.picture.cell[0] // TILE)
        box, side = self.box, TILE * self.file.scale
        return Box(box.x + column * side, box.y + row * side, side, side)

    def rarest_pixel(self, among: Colours) -> tuple[int, Box]:
        """The least used of those colours, which is the likely slip, and where it first is."""
        counts = Counter(b"".join(self.tiles))
        colour = min(sorted(among), key=counts.__getitem__)
        pixels, scale = self.picture.pixels[self.area], self.file.scale
        y, x = divmod(pixels.tobytes().index(colour), pixels.shape[1])
        return colour, Box(self.box.x + x * scale, self.box.y + y * scale, scale, scale)


def cut(picture: Picture) -> list[Block]:
    (width, height), (cell_width, cell_height) = picture.size, picture.cell
    columns, rows = width // cell_width, height // cell_height
    shape = (rows, cell_height // TILE, TILE, columns, cell_width // TILE, TILE)
    cells = picture.pixels.reshape(shape).transpose(0, 3, 1, 4, 2, 5).reshape(rows * columns, -1)
    blocks = []
    contents = cache(_contents)  # Blocks that look alike share their memory.
    for number, cell in enumerate(cells):
        row, column = divmod(number, columns)
        corner = column * cell_width, row * cell_height
        blocks.append(Block(picture, *corner, *contents(cell.tobytes())))
    return blocks


def _contents(pixels: bytes) -> tuple[tuple[bytes, ...], Colours]:
    tiles = tuple(pixels[start : start + 64] for start in range(0, len(pixels), 64))
    return tiles, frozenset(pixels) - {CLEAR}
