"""What a terminal game keeps between runs: the game under way, and the records.

docs/saves.md describes the file. It is read again before each change, so two windows lose nothing
of each other's records.
"""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import BaseModel, NonNegativeInt

from donsol_tools.errors import DonsolError
from donsol_tools.files import read_bytes, write

VERSION = 1


class KeptGame(BaseModel):
    setup: str  # This and the moves are a movie's words.
    moves: list[str]
    title: str = ""  # Such as "dungeon 14".
    counts: bool = True  # For the records. A hint or an undo ends that.


class Record(BaseModel):
    played: NonNegativeInt = 0
    won: NonNegativeInt = 0
    best: NonNegativeInt = 0
    cleared: list[str] = []  # The titles of the games that were won.


class Contents(BaseModel):
    version: Literal[1]
    game: KeptGame | None = None
    records: dict[str, Record] = {}


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.notes: list[str] = []  # For the player, who has not seen them yet.

    @classmethod
    def of(cls, cart: str) -> "Store":
        """A copy may have other rules, so it gets a file of its own."""
        folder = Path(os.environ.get("DONSOL_DATA") or platformdirs.user_data_path("donsol"))
        if not Path(cart).is_dir():
            return cls(folder / f"{cart.lower()}.json")
        digest = hashlib.sha256(os.fsencode(Path(cart).resolve())).hexdigest()
        return cls(folder / f"copy-{digest[:12]}.json")

    def read(self) -> Contents:
        """Raises DonsolError for a file that has to be left as it is."""
        if not self.path.exists():
            return Contents(version=1)
        data = read_bytes(self.path, "saved game", limit_mb=16)
        try:
            fields = json.loads(data)
            version = fields.get("version") if isinstance(fields, dict) else None
            if isinstance(version, int) and version > VERSION:
                raise DonsolError(f"{self.path} is from a newer donsol, and is left as it is")
            return Contents.model_validate(fields)
        except (ValueError, RecursionError):
            self.set_aside()
            return Contents(version=1)

    @contextmanager
    def changing(self) -> Iterator[Contents]:
        yield (contents := self.read())
        write(self.path, contents.model_dump_json(indent=1).encode())

    def set_aside(self) -> None:
        names = (self.path.with_suffix(f".damaged-{number}") for number in count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        try:
            self.path.rename(aside)
        except OSError as error:
            raise DonsolError(f"{self.path} is damaged, and stuck: {error.strerror}") from None
        self.notes.append(f"The saved file was damaged. It is kept as {aside}.")


def records_text(records: dict[str, Record]) -> str:
    lines = [f"{'':24}Played    Won   Best"]
    for name, record in sorted(records.items()):
        lines.append(f"{name:24}{record.played:6} {record.won:6} {record.best:6}")
        lines += [f"    Cleared: {', '.join(record.cleared)}"] * bool(record.cleared)
    table = "\n".join(lines) if records else "There are none yet."
    return f"RECORDS\n\n{table}\n\nA game counts when it ends, unless it had a hint or an undo."
