"""A cartridge's folder and its cart.toml."""

import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

import pydantic
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

import donsol_rom
from donsol_tools.errors import DonsolError
from donsol_tools.files import read_text

STOCK = Path(donsol_rom.__file__).parent
MANIFEST = "cart.toml"

Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")]
ArtName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,63}$")]  # Becomes part of a label.
Pixels = Annotated[StrictInt, Field(ge=8, le=4096, multiple_of=8)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Budgets(_Table):
    """NTSC CPU cycles. The ceilings keep a margin below what the hardware allows."""

    vblank: Annotated[StrictInt, Field(gt=0, le=2200)]
    core: Annotated[StrictInt, Field(gt=0, le=4500)]
    frame: Annotated[StrictInt, Field(gt=0, le=26000)]
    core_routines: tuple[str, ...] = ()  # Counted toward `core`, besides the NMI handler.


class ArtEntry(_Table):
    size: tuple[Pixels, Pixels]
    cell: tuple[Pixels, Pixels] | None = None
    cells: Annotated[StrictInt, Field(gt=0)] | None = None
    sprites: StrictBool = False

    @pydantic.model_validator(mode="after")
    def _cells_fit(self) -> Self:
        (width, height), (cell_width, cell_height) = self.size, self.cell or self.size
        if width % cell_width or height % cell_height:
            raise ValueError("size is not a whole number of cells")
        if (self.cells or 0) > (width // cell_width) * (height // cell_height):
            raise ValueError("the picture does not hold that many cells")
        return self


class Manifest(_Table):
    name: Name
    game: Name | None = None  # Whose rules `verify` holds the cartridge to.
    budgets: Budgets
    art: dict[ArtName, ArtEntry] = {}
    allow: dict[str, tuple[str, ...]] = {}  # Hazard names, each with the labels where it is meant.


@dataclass(frozen=True)
class Cartridge:
    folder: Path
    manifest: Manifest

    @property
    def core(self) -> Path:
        """The cartridge's own copy of the core if it has one, or else the stock core."""
        own = self.folder / "core"
        return own if own.is_dir() else STOCK / "core"

    @property
    def art_folders(self) -> list[Path]:
        """Where to look for a picture, in order."""
        stock = [STOCK / self.manifest.game / "art"] if self.manifest.game else []
        return [folder for folder in (self.folder / "art", *stock) if folder.is_dir()]


def stock_names() -> list[str]:
    return sorted(path.parent.name for path in STOCK.glob(f"*/{MANIFEST}"))


def find_cartridge(cart: str) -> Cartridge:
    """`cart` is a stock cartridge's name, or a folder that holds a cart.toml."""
    path = Path(cart)
    folder = path.parent if path.name == MANIFEST else path
    if cart.lower() in stock_names() and not (folder / MANIFEST).is_file():
        folder = STOCK / cart.lower()
    if not (folder / MANIFEST).is_file():
        raise DonsolError(
            f"{cart} is neither a stock cartridge ({', '.join(stock_names())})"
            f" nor a folder that holds a {MANIFEST}"
        )
    return Cartridge(folder, read_manifest(folder / MANIFEST))


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest.model_validate(tomllib.loads(read_text(path, "manifest", limit_mb=1)))
    except tomllib.TOMLDecodeError as error:
        raise DonsolError(f"{path}: not valid TOML: {error}") from None
    except pydantic.ValidationError as error:
        wording = {
            "extra_forbidden": "unknown key",
            "missing": "missing",
            "tuple_type": "should be a list in square brackets",
            "model_type": "should be a table",
            "string_pattern_mismatch": "should be a letter a-z, then more of them, digits or _",
        }
        lines = [
            f"{path}: {'.'.join(map(str, fault['loc']))}: "
            + wording.get(fault["type"], fault["msg"].removeprefix("Value error, "))
            for fault in error.errors()
        ]
        raise DonsolError("\n".join(lines)) from None


def copy_cartridge(cartridge: Cartridge, target: Path, art_only: bool) -> None:
    """Copies the art, or everything with the core, into a new or empty folder."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise DonsolError(f"{target} already exists and is not empty; name a new folder")
    if target.resolve().is_relative_to(cartridge.folder.resolve()):
        raise DonsolError(f"{target} is inside the cartridge; name a folder outside it")
    whole = {cartridge.folder: target, cartridge.core: target / "core"}
    for source, copy in ({cartridge.folder / "art": target} if art_only else whole).items():
        # An installed package may be read-only, so only the contents are copied.
        for file in source.rglob("*"):
            if file.is_file():
                (copy / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy / file.relative_to(source))
