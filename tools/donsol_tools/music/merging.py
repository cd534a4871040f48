"""Puts imported tunes into the text of a music.toml, and leaves the rest as it was typed."""

from collections.abc import Iterable
from typing import Any

import tomlkit
from tomlkit.items import Item

from donsol_tools.errors import DonsolError
from donsol_tools.formats.famitracker import Module, Song
from donsol_tools.music.importing import Imported, import_song
from donsol_tools.music.importing_channels import label_for
from donsol_tools.music.registers import SILENCE
from donsol_tools.music.score import Music, Score, music_of
from donsol_tools.toml_models import validated


def songs_of(module: Module) -> dict[str, Song]:
    """By the names that they get as tunes."""
    songs: dict[str, Song] = {}
    for number, song in enumerate(module.songs, 1):
        label = label_for(song.name, f"song_{number}")
        if song.orders:
            songs[f"{label}_{number}" if label in (*songs, SILENCE) else label] = song
    return songs


def imported_as(module: Module, songs: dict[str, Song]) -> dict[str, Imported]:
    return {name: import_song(module, song, name) for name, song in songs.items()}


def merged(text: str, tunes: Iterable[Imported], source: str) -> tuple[str, Music]:
    """What has the same name is replaced."""
    document = tomlkit.parse(text)
    for tune in tunes:
        for table, entries in tune.tables.items():
            own = document.setdefault(table, tomlkit.table(is_super_table=table == "tunes"))
            for key, value in entries.items():
                own[key] = _item(value, inline=table != "tunes")
    text = tomlkit.dumps(document)
    try:
        tables = tomlkit.parse(text).unwrap()
    except ValueError as error:
        raise DonsolError(f"{source}: the tune cannot be added to it: {error}") from None
    return text, music_of(validated(tables, source, Score), source)


def _item(value: Any, inline: bool) -> Item:
    if isinstance(value, str):
        return tomlkit.string(f"{value}\n" if "\n" in value else value, multiline="\n" in value)
    if not isinstance(value, dict):
        plain: Item = tomlkit.item(value)
        return plain
    table = tomlkit.inline_table() if inline else tomlkit.table()
    table.update({key: _item(own, inline=True) for key, own in value.items()})
    return table
