"""Cuts pictures into blocks: the areas that have to share one palette."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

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
    def box(self) -> Box:
        scale, (width, height) = self.picture.scale, self.picture.cell
        return Box(self.x * scale, self.y * scale, width * scale, height * scale)

    def tile_box(self, number: int) -> Box:
        row, column = divmod(number, self.picture.cell[0] // TILE)
        box, side = self.box, TILE * self.picture.scale
        return Box(box.x + column * side, box.y + row * side, side, side)

    def rarest_pixel(self, among: Colours) -> tuple[int, Box]:
        """The least used of those colours, which is the likely slip, and where it first is."""
        counts = Counter(b"".join(self.tiles))
        colour = min(sorted(among), key=counts.__getitem__)
        pixels, scale = self.picture.pixels[self.area], self.picture.scale
        y, x = divmod(pixels.tobytes().index(colour), pixels.shape[1])
        return colour, Box((self.x + x) * scale, (self.y + y) * scale, scale, scale)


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
