"""Plays a cartridge by the pad and holds it to a reference engine. It knows no game."""
