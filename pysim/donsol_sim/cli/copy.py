"""`donsol copy`."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def copy(
    folder: Annotated[Path, Argument(help="A new or empty folder.")],
    cart: Annotated[str, Option(help="The cartridge to copy.")] = "donsol",
    art_only: Annotated[bool, Option("--art-only", help="Copy only the pictures.")] = False,
) -> None:
    """Copy a cartridge with its model, or just its art, into a folder of your own."""
    from donsol_sim.games.finding import copy_with_model
    from donsol_tools.art.faults import IllegalArt
    from donsol_tools.build.cartridge import copy_cartridge, find_cartridge
    from donsol_tools.build.repainting import PALETTE_FILE, palette_of
    from donsol_tools.files import write

    if art_only:
        copy_cartridge(find_cartridge(cart), folder, art_only)
    else:
        copy_with_model(find_cartridge(cart), folder)
    with suppress(IllegalArt):  # Building the copy will say so.
        write(
            (folder if art_only else folder / "art") / PALETTE_FILE,
            palette_of(find_cartridge(cart)),
        )
    other = [] if cart == "donsol" else [cart]
    arguments = [*other, "--art", str(folder)] if art_only else [str(folder)]
    print(f"Copied to {folder}. Build it with: {shlex.join(['donsol', 'build', *arguments])}")
