"""Says which picture, tune or effect is missing, where the assembler knows only a symbol."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from donsol_tools.build.cartridge import MANIFEST, Cartridge
from donsol_tools.errors import DonsolError
from donsol_tools.music.score import MUSIC_FILE

# ca65's words, and ld65's. The quotes around the symbol differ between their versions.
_UNDEFINED = re.compile(
    r"^(.*?:\d+)?.*(?:Symbol|external) \W(art|tune|effect)_(\w+)\W", re.I | re.M
)
_OF_A_SHEET = re.compile(r"_(columns|rows|count|palettes|tile_counts|first_tile|slot_tiles|slots)$")


@contextmanager
def naming_what_is_missing(cartridge: Cartridge) -> Iterator[None]:
    try:
        yield
    except DonsolError as error:
        if re.search(r"Segment \WART\d\W overflows", str(error)):
            board = cartridge.manifest.board
            raise DonsolError(
                f"the art does not fit the board {board!r}; unrom has more room"
            ) from None
        if over := re.search(r"Segment \WMUSIC\W overflows .* by (\d+) byte", str(error)):
            raise DonsolError(
                f"{MUSIC_FILE} is {int(over[1]):,} bytes too large for the bank that it shares with"
                " the code; a note takes three, and a pattern or a repeat is stored once"
            ) from None
        users: dict[str, str] = {}
        for place, kind, name in _UNDEFINED.findall(str(error)):
            if words := _absence(cartridge, kind.lower(), name.lower()):
                users.setdefault(words, f", which {place} uses" if place else "")
        if not users:
            raise
        raise DonsolError("\n".join(words + user for words, user in users.items())) from None


def _absence(cartridge: Cartridge, kind: str, name: str) -> str | None:
    if kind != "art":
        return f"{cartridge.folder / MUSIC_FILE} has no {kind} {name!r}"
    picture = _OF_A_SHEET.sub("", name)
    if picture in cartridge.manifest.art:  # It is there, and is of a kind that lacks this table.
        return None
    return f"[art] in {cartridge.folder / MANIFEST} has no picture {picture!r}"
