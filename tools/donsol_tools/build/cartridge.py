"""Finds, reads, creates and copies cartridge folders.

A cartridge is a folder with a cart.toml (its manifest), assembly, art and music. The stock
cartridges are the ones installed in donsol_rom. `find_cartridge` takes a stock name or a folder,
and returns a Cartridge with its validated Manifest. docs/new-cartridge.md describes the keys.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import pydantic
from pydantic import AfterValidator, Field, StrictBool, StrictInt

import donsol_rom
from donsol_tools.build.art_entries import MOST_INKS, ArtEntry, InkEntry, check_entries
from donsol_tools.build.requirement import REQUIREMENTS
from donsol_tools.debuginfo.declarations import DeclarationTables
from donsol_tools.errors import DonsolError
from donsol_tools.files import write_new_folder
from donsol_tools.regions import Region
from donsol_tools.shell import command_line
from donsol_tools.toml_models import Label, TomlModel, read_toml

STOCK = Path(donsol_rom.__file__).parent
STARTER = STOCK / "templates" / "starter"
GIT_FILES = STOCK / "templates" / "git"
WORKFLOW = ".github/workflows/test.yml"
MANIFEST, CORE_MANIFEST, TEXT_FILE = "cart.toml", "core.toml", "text.toml"
FORMAT = 2  # Of cartridge folders. To raise it, add a step to upgrade.py.
BACKUP_FOLDER = "before-upgrade"
GENERATED_FOLDERS = frozenset({"build", "__pycache__", ".git", ".venv", BACKUP_FOLDER})
BOARDS_WITHOUT_RAM = ("nrom", "unrom")

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]
_MOST_VBLANK = max(region.timing.vblank_cycles for region in Region)
_MOST_FRAME = max(region.timing.frame_cycles for region in Region)


class Budgets(TomlModel):
    """The most CPU cycles that any one frame may take."""

    vblank: Annotated[StrictInt, Field(gt=0, le=_MOST_VBLANK)] | None = None
    core: Annotated[StrictInt, Field(gt=0, le=_MOST_FRAME)] | None = None
    frame: Annotated[StrictInt, Field(gt=0, le=_MOST_FRAME)] | None = None
    core_routines: tuple[str, ...] = ()  # Counted toward `core`, besides the NMI handler.

    def limits(self, region: Region) -> tuple[int, int, int]:
        """Return the vblank, core and frame budgets, capped at what the region's hardware has."""
        vblank, frame = region.timing.vblank_cycles, region.timing.frame_cycles
        return (
            min(vblank, self.vblank or vblank),
            min(frame, self.core or frame),
            min(frame, self.frame or frame),
        )


class Manifest(DeclarationTables):
    """The contents of cart.toml."""

    format: Annotated[StrictInt, Field(gt=0)] = 1  # Folders of format 1 do not have the key.
    name: Name
    game: Name | None = None  # The stock game that this is a copy of.
    board: Annotated[Name, AfterValidator(str.lower)] = "unrom"  # One of core/boards.
    battery: StrictBool = False  # 8 KB of battery-backed RAM at $6000.
    tile_rom: StrictBool = False  # CHR ROM instead of CHR RAM.
    text: StrictBool = False  # Whether the game's words are in text.toml.
    budgets: Budgets = Budgets()
    art: dict[Label, ArtEntry] = Field(default_factory=dict)
    inks: dict[Label, InkEntry] = Field(default_factory=dict, max_length=MOST_INKS)
    # Hazard names, each with the labels where it is allowed.
    allow: dict[str, tuple[str, ...]] = Field(default_factory=dict)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _check_format(cls, keys: dict[str, object]) -> dict[str, object]:
        """Refuse a later format first, since its new keys would be reported as mistakes."""
        if isinstance(found := keys.get("format"), int) and found > FORMAT:
            raise ValueError(
                f"format: this donsol reads formats up to {FORMAT}, and the folder has format"
                f" {found}; install a later donsol"
            )
        return keys

    @pydantic.model_validator(mode="after")
    def _check_art(self) -> Self:
        if self.tile_rom and self.board != "mmc3":
            raise ValueError("tile_rom: only the board mmc3 can have it")
        check_entries(self.art, self.inks, self.tile_rom)
        return self

    @pydantic.model_validator(mode="after")
    def _check_battery(self) -> Self:
        if self.battery and self.board in BOARDS_WITHOUT_RAM:
            raise ValueError(f"battery: {self.board} has no RAM to keep; mmc1 and mmc3 have")
        return self


class _CoreManifest(TomlModel):
    allow: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    music_format: int | None = None  # Not used, but users' cores have it.


@dataclass(frozen=True)
class Cartridge:
    folder: Path
    manifest: Manifest

    @property
    def core(self) -> Path:
        """The cartridge's own copy of the core if it has one, or else the stock core."""
        self.require_usable()
        own = self.folder / "core"
        return own if own.is_dir() else STOCK / "core"

    @property
    def has_first_sound_driver(self) -> bool:
        """Whether core/sound.s is the first driver (commit d7a9a09), with its own music format."""
        driver = self.folder / "core" / "sound.s"
        return driver.is_file() and b"music_envelopes" in driver.read_bytes()

    @property
    def upgrade_advice(self) -> str | None:
        """What to tell the user about a folder of an earlier format."""
        if self.manifest.format == FORMAT:
            return None
        command = command_line("donsol", "upgrade", self.folder)
        return f"{self.folder} is in the format of an earlier release; run `{command}`"

    def require_usable(self) -> None:
        """Raise DonsolError if the folder has to be upgraded before it can be built."""
        core = self.folder / "core"
        lacks_boards = core.is_dir() and not (core / "boards").is_dir()
        if (advice := self.upgrade_advice) and (lacks_boards or self.has_first_sound_driver):
            raise DonsolError(advice)

    @property
    def allowances(self) -> dict[str, tuple[str, ...]]:
        """The hazards that cart.toml allows, and those that the core allows in its core.toml."""
        allowed, path = dict(self.manifest.allow), self.core / CORE_MANIFEST
        if path.is_file():
            for name, labels in read_toml(path, "core's manifest", _CoreManifest).allow.items():
                if allowed.get(name) != ():  # An empty list already allows it everywhere.
                    allowed[name] = (*allowed.get(name, ()), *labels)
        return allowed

    @property
    def board_files(self) -> tuple[Path, Path]:
        """The board's assembly source, which has the iNES header, and its linker config."""
        board, folder = self.manifest.board, self.core / "boards"
        if not (folder / f"{board}.s").is_file():
            known = ", ".join(sorted(path.stem for path in folder.glob("*.s"))) or "none"
            raise DonsolError(
                f"{self.folder / MANIFEST}: board: its core has no {board!r}; it has {known}"
            )
        config = folder / f"{board}.cfg"
        return folder / f"{board}.s", config if config.is_file() else folder / "banked.cfg"

    @property
    def art_folders(self) -> list[Path]:
        """The folders to search for a picture: the cartridge's own, and then its stock game's."""
        stock = [STOCK / self.manifest.game / "art"] if self.manifest.game else []
        return [folder for folder in (self.folder / "art", *stock) if folder.is_dir()]


def stock_names() -> list[str]:
    return sorted(path.parent.name for path in STOCK.glob(f"*/{MANIFEST}"))


def find_cartridge(cart: str) -> Cartridge:
    folder = find_folder(cart)
    return Cartridge(folder, read_toml(folder / MANIFEST, "manifest", Manifest))


def find_folder(cart: str) -> Path:
    """Return the folder for a stock cartridge's name, a folder's path, or a cart.toml's path."""
    path = Path(cart)
    folder = path.parent if path.name == MANIFEST else path
    if cart.lower() in stock_names() and not (folder / MANIFEST).is_file():
        folder = STOCK / cart.lower()
    if not (folder / MANIFEST).is_file():
        raise DonsolError(
            f"{cart} is neither a stock cartridge ({', '.join(stock_names())})"
            f" nor a folder that holds a {MANIFEST}"
        )
    return folder


def enclosing_folder() -> Path | None:
    """Return the nearest folder with a cart.toml, going up from the working directory."""
    here = Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / MANIFEST).is_file()), None)


def new_cartridge(target: Path, requirement: str | None = None) -> Cartridge:
    """Write the smallest cartridge that works, named after its folder.

    `requirement` tells its workflow where to get donsol.
    """
    starter = find_cartridge(str(STARTER))
    files = _files_with_core(starter)
    name = re.sub(r"^[^A-Za-z]+|[^A-Za-z0-9_-]", "", target.resolve().name)[:64] or "game"
    for file in (MANIFEST, "pytest.ini", WORKFLOW):
        files[file] = files[file].replace(STARTER.name.encode(), name.encode())
    if requirement:
        files[REQUIREMENTS] += f"{requirement}\n".encode()
    for picture in starter.manifest.art:
        files[f"art/{picture}.png"] = (STOCK / "donsol" / "art" / f"{picture}.png").read_bytes()
    write_new_folder(target, files)
    return find_cartridge(str(target / MANIFEST))


def copy_cartridge(
    cartridge: Cartridge, target: Path, art_only: bool, more: Mapping[str, bytes] | None = None
) -> None:
    """Copy the art, or everything with the core, into a new or empty folder. Add `more` files."""
    if target.resolve().is_relative_to(cartridge.folder.resolve()):
        raise DonsolError(f"{target} is inside the cartridge; name a folder outside it")
    files = _files_in(cartridge.folder / "art") if art_only else _files_with_core(cartridge)
    write_new_folder(target, {**files, **(more or {})})


def _files_with_core(cartridge: Cartridge) -> dict[str, bytes]:
    core = {f"core/{name}": data for name, data in _files_in(cartridge.core).items()}
    return _files_in(GIT_FILES) | _files_in(cartridge.folder) | core


def _files_in(folder: Path) -> dict[str, bytes]:
    """Read every file under the folder, except those in generated folders at any depth."""
    paths = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if GENERATED_FOLDERS.isdisjoint(path.parts[:-1])
    }
