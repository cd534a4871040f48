"""Fills a cartridge's tile ROM, in banks of 1 KB."""

from donsol_tools.art.bands import BANK_TILES
from donsol_tools.art.tiles import TILE_BYTES
from donsol_tools.errors import DonsolError
from donsol_tools.formats.ines import CHR_BANK_SIZE

BANK_SIZE = BANK_TILES * TILE_BYTES
MOST_BANKS = 256  # Of an MMC3.


class TileRom:
    def __init__(self) -> None:
        self.used = b""

    def add(self, banks: bytes) -> int:
        """Returns the number of the first."""
        first, self.used = len(self.used) // BANK_SIZE, self.used + banks
        if len(self.used) > MOST_BANKS * BANK_SIZE:
            raise DonsolError(f"the art does not fit the cartridge's {MOST_BANKS} KB of tile ROM")
        return first

    def chip(self) -> bytes:
        """Chips come in powers of two."""
        return self.used.ljust(max(CHR_BANK_SIZE, 1 << (len(self.used) - 1).bit_length()), b"\xff")
