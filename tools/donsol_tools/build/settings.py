"""Hands the settings of cart.toml to the assembly, as settings.inc."""

from donsol_tools.build.cartridge import Manifest

HEADING = "; Made by the build. Change cart.toml, not this file."


def assembly_files(manifest: Manifest) -> dict[str, bytes]:
    settings = f"BATTERY = {manifest.battery:d}", f"TILE_ROM = {manifest.tile_rom:d}"
    lines = [HEADING, ".ifndef BATTERY", *settings, ".endif", ""]
    return {"settings.inc": "\n".join(lines).encode()}
