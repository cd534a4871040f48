"""Finds the model and the rules of a cartridge: a stock game's, or those in its own folder.

`rom_under_test` and `model_finder` choose a `Model`, for the commands that check a ROM. `load_game`
gives a `Game`, for those that play without a ROM. `game_findings` adds the check of Donsol's
dungeons to `prove`. `model_files` and `model_upgrade` give the files that `donsol copy` and
`donsol upgrade` write into model/.
"""

import importlib
import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from donsol_sim import games
from donsol_sim.console.console import Console
from donsol_sim.console.target import Target
from donsol_sim.model.loading import (
    PACKAGE_FILE,
    blaming_model,
    load_model,
    load_module,
    model_in,
)
from donsol_sim.model.model import Finding, Model, run_to_first_move
from donsol_sim.movies.retiming import ModelFinder
from donsol_sim.progress import Progress
from donsol_sim.verification.rom_under_test import RomUnderTest, open_cartridge
from donsol_tools.build.cartridge import MANIFEST, Cartridge, find_cartridge
from donsol_tools.build.origin import Origin, origin_of
from donsol_tools.errors import DonsolError
from donsol_tools.files import read_bytes
from donsol_tools.formats.ines import Rom

if TYPE_CHECKING:  # This has mypy check that each stock game meets its protocol.
    from donsol_sim.games.donsol.model import game as donsol
    from donsol_sim.games.donsol.model import rules as donsol_rules
    from donsol_sim.games.donsol.tools.protocol import DonsolRules
    from donsol_sim.games.drahkarin.model import game as drahkarin
    from donsol_sim.games.drahkarin.model import rules as drahkarin_rules
    from donsol_sim.games.drahkarin.tools.protocol import DrahkarinRules

    _DONSOL: DonsolRules[donsol_rules.Game, donsol_rules.Hero] = donsol.GAME
    _DRAHKARIN: DrahkarinRules[drahkarin_rules.Game, drahkarin_rules.Move] = drahkarin.GAME

# The labels by which a ROM is known to be a stock game.
ROUTINES = {"donsol": ("rules_pick", "vram_drain"), "drahkarin": ("rules_move", "vram_drain")}
GAME_EXPORT = "from .{game}.game import GAME as GAME\n"  # A line of a copy's model/__init__.py.
FOLDER_MODULE = b'''"""Says where the cartridge's folder is: it holds model/."""

from pathlib import Path

CARTRIDGE = Path(__file__).parents[2]
'''
# The modules that an older copy needs in order to export GAME. If the copy has a file of that
# name with this text in it, the file is that module already, and stays as it is.
ADAPTER_FILES = {
    "donsol": {"game.py": b"\nGAME = ", "search.py": b"\ndef rules_are_stock("},
    "drahkarin": {"game.py": b"\nGAME = "},
}


def stock_module(game: str, module: str) -> ModuleType:
    """Import a module of a stock game, such as "tools.stats"."""
    if game.lower() not in games.names():
        raise DonsolError(f"there is no game {game!r}; the games are: {', '.join(games.names())}")
    return importlib.import_module(f"{games.__name__}.{game.lower()}.{module}")


def stock_model(game: str) -> type[Model]:
    model: type[Model] = getattr(stock_module(game, "model.model"), game.capitalize())
    return model


def model_finder(origin: Origin | None) -> ModelFinder:
    """Return what finds the model for a movie: the cartridge's own, or else the stock game's."""
    own = origin and origin.cartridge.manifest.game and model_in(origin.cartridge.folder)
    return (lambda game: load_model(own)) if own else stock_model


def model_finder_for_rom(rom: Rom, warn: Callable[[list[str]], None]) -> ModelFinder:
    """Return `model_finder` for the cartridge that the ROM's build record names.

    `check` and `replay` play any ROM, so a record that cannot be used is only a warning.
    """

    def find(game: str) -> type[Model]:
        try:
            origin = origin_of(rom)
        except DonsolError as error:
            warn([f"the movie is timed by the stock model, since {error}"])
            origin = None
        return model_finder(origin)(game)

    return find


def rom_under_test(
    target: Target,
    origin: Origin | None,
    model_file: Path | None,
    with_assets: bool = True,
    art_is_named: bool = False,
) -> RomUnderTest:
    """Pair a ROM with its model: `model_file`, or its cartridge's own, or the stock game's."""
    if not origin:
        return RomUnderTest.of_rom(target, model_file, with_assets)
    manifest, own = origin.cartridge.manifest, model_file or model_in(origin.cartridge.folder)
    origin.cartridge.require_usable()
    target = target.in_memory()
    nes = open_cartridge(target, manifest)
    stock = stock_model(manifest.game) if manifest.game and not own else None
    if stock:
        _require_labels(nes, stock, f"{target.rom} is not a {manifest.game} cartridge")
    return RomUnderTest.of_cartridge(target, own or stock, origin, with_assets, art_is_named)


def stock_game_of(target: Target) -> str | None:
    """Return the name of the stock game whose routines the ROM has, if any."""
    symbols = target.read_symbols() or ()
    return next((g for g, names in ROUTINES.items() if all(n in symbols for n in names)), None)


def _require_labels(nes: Console, stock: type[Model], otherwise: str) -> None:
    model = stock()
    run_to_first_move(model, stock().plan(0).setup)
    try:
        for label in ("ready", *model.ram()):
            nes.address(label)
    except DonsolError as error:
        raise DonsolError(f"{otherwise}: {error}; for another game, give its --model") from None


def load_game(cart: str, only: str | None = None) -> Any:
    """Return `GAME` of a stock game, or of a copy's folder. It meets its game's tools/protocol.py.

    A command that knows one game names it as `only`.
    """
    name, model = cart.lower(), None
    if name not in games.names() or Path(cart).is_dir():
        if not Path(cart).exists():
            raise DonsolError(
                f"there is no game or folder {cart!r}; the games are: {', '.join(games.names())}"
            )
        cartridge = find_cartridge(cart)
        name, model = (cartridge.manifest.game or "").lower(), model_in(cartridge.folder)
        if not name or (model and not (model.parent / name).is_dir()):
            raise DonsolError(
                f"{cart} has a game of its own, and this command knows only"
                f" {' and '.join(games.names())}, and copies of them"
            )
    if only and name != only:
        raise DonsolError(f"this command is only for {only} and copies of it, and not for {name}")
    return _game_of_copy(model, name) if model else stock_module(name, "model.game").GAME


def _game_of_copy(model: Path, name: str) -> Any:
    """Return `GAME` of a copy's model/__init__.py, after checking that it has all its members."""
    protocol, game = stock_module(name, "tools.protocol"), getattr(load_module(model), "GAME", None)
    if game is None:
        folder = model.parent.parent
        advice = (folder / MANIFEST).is_file() and find_cartridge(str(folder)).upgrade_advice
        line = GAME_EXPORT.format(game=name).strip()
        advice = advice or f"add the line `{line}`, as in a fresh `donsol copy`"
        raise DonsolError(f"{model} has no `GAME`, which gives the tools its rules; {advice}")
    with blaming_model(model):
        protocol.require_members(game)
    return game


def game_findings(under_test: RomUnderTest, cart: str, progress: Progress) -> list[Finding]:
    """Check that Donsol's numbered dungeons and medals can be won by the model's rules, if any.

    This is not among the model's claims, because a copy keeps the claims that it was made with.
    """
    from donsol_sim.games.donsol.tools import dungeons, grades

    source = under_test.model or Model
    model = load_model(source)
    if issubclass(model, stock_model("donsol")):
        game = stock_module("donsol", "model.game").GAME
    elif isinstance(source, Path) and any(
        base.__module__.endswith(".donsol.model") for base in model.__mro__
    ):
        package = source / PACKAGE_FILE if source.is_dir() else source
        try:
            game = _game_of_copy(package, "donsol")
        except DonsolError as error:
            return [Finding(dungeons.CHECK_NAME, False, f"not checked, since {error}")]
    else:
        return []
    with blaming_model(under_test.model_source):
        findings = [dungeons.check_dungeons(game, under_test.open(), cart, progress)]
        if graded := grades.read_grades(game):
            findings.append(grades.check_grades(game, graded, under_test.open(), cart))
    return findings


def model_files(cartridge: Cartridge) -> dict[str, bytes]:
    """Return the files of model/ for a copy of a cartridge that uses its stock game's model."""
    game = (cartridge.manifest.game or "").lower()
    if not game or model_in(cartridge.folder):
        return {}
    cartridge.require_usable()  # A folder of the first release does not fit the stock model.
    name = stock_model(game).__name__
    package = (
        f'"""What the cartridge has to do. The rules are in {game}/rules.py."""\n\n'
        f"{GAME_EXPORT.format(game=game)}from .{game}.model import {name} as {name}\n"
    )
    return {f"model/{PACKAGE_FILE}": package.encode()} | {
        f"model/{part}/{path.name}": _as_copied(path)
        for part in ("common", game)
        for path in (games.FOLDER / part / "model").iterdir()
        if path.is_file()
    }


def model_upgrade(folder: Path, game: str) -> dict[str, bytes]:
    """Return the files to write so that the model of an older copy exports `GAME`.

    Their paths are relative to the cartridge's folder. Of the user's files, only
    model/__init__.py is among them, with one line added.
    """
    game, package = game.lower(), folder / "model" / PACKAGE_FILE
    if game not in ADAPTER_FILES or not package.is_file() or not (package.parent / game).is_dir():
        return {}
    source = read_bytes(package, "model", limit_mb=16)
    if re.search(rb"(?m)^[^#\n]*\bGAME\b", source):  # Outside a comment.
        return {}
    newline = b"\r\n" if b"\r\n" in source else b"\n"
    export = GAME_EXPORT.format(game=game).encode().replace(b"\n", newline)
    files = {f"model/{PACKAGE_FILE}": source.rstrip(b"\r\n") + newline + export}
    for name, definition in ADAPTER_FILES[game].items():
        path = f"model/{game}/{name}"
        if not (folder / path).exists():
            files[path] = _as_copied(games.FOLDER / game / "model" / name)
        elif definition not in read_bytes(folder / path, "model", limit_mb=16):
            raise DonsolError(f"{folder / path} is in the way of a new file; rename yours first")
    return files


def _as_copied(path: Path) -> bytes:
    """Return a file of a stock model, adjusted for a copy, where common/ lies beside the game."""
    if path.name == "folder.py":
        return FOLDER_MODULE
    return path.read_bytes().replace(b"from ...common.model", b"from ..common")
