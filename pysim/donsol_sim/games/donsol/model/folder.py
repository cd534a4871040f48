"""Says where the cartridge's folder is. In a copy, this file is written anew."""

from pathlib import Path

import donsol_rom

CARTRIDGE = Path(donsol_rom.__file__).with_name("donsol")
