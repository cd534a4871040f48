"""Donsol: the rules engine, its players, and the adapter that checks the cartridge."""
