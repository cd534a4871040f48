"""Compares two consoles, down to the last latch."""

import numpy as np
import pytest

from donsol_sim import Console
from donsol_sim.console.state import State

# What depends on the short cuts, or is compared in another form.
BOOKKEEPING = {"raster", "picture", "sprites_on_line", "run", "log", "prg", "trace", "sound"}
BOOKKEEPING |= {"loops", "scan", "watched_pass", "debug"}
PARTS = [name for name, _ in State._fields_ if name not in BOOKKEEPING]


def consoles(rom, *setups, **options):
    """One for each core, and whether it takes short cuts."""
    for core, short_cuts in setups:
        nes = Console(rom, core, **options)
        nes._state.run.short_cuts = short_cuts
        yield nes


def assert_same(one, other, pixels=False):
    for name in PARTS:
        ours, theirs = getattr(one._state, name), getattr(other._state, name)
        if bytes(ours) != bytes(theirs):
            pytest.fail(f"frame {one.frame}: {name} differs{_in_fields(ours, theirs)}")
    assert (one.frame, set(one.hazards)) == (other.frame, set(other.hazards))
    if pixels:
        differs = (one.picture() != other.picture()) | (one.emphasis() != other.emphasis())
        assert not differs.any(), f"frame {one.frame}: pixel {np.argwhere(differs)[0]}"


def _in_fields(ours, theirs):
    def value(part, name):
        found = getattr(part, name)
        return found if isinstance(found, int) else bytes(found)

    names = [name for name, _ in getattr(ours, "_fields_", ())]
    return "".join(f", in {name}" for name in names if value(ours, name) != value(theirs, name))
