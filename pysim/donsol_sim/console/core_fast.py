"""The fast core: the interpreter and the console model, compiled together by numba."""

import hashlib
import importlib
import inspect
import pkgutil
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable

from donsol_sim.console import interpreter, model, state
from donsol_sim.console.state import State
from donsol_tools import opcodes


class FastCore:
    def __init__(self, s: State) -> None:
        # An array of one record, because numba recognises that faster than the record itself.
        self.advance = partial(_compiled(), np.frombuffer(s, np.dtype(State)))


def _entry(states: Any, frames: int, pad1: int, pad2: int) -> bool:
    return interpreter.advance(states[0], frames, pad1, pad2)


@cache
def _compiled() -> Callable[..., bool]:
    modules = [interpreter] + [
        importlib.import_module(found.name)
        for found in pkgutil.iter_modules(model.__path__, f"{model.__name__}.")
    ]
    for module in modules:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(**OPT)(function)

    folder = _cache_folder([*modules, state, opcodes, sys.modules[__name__]])
    # numba reads its cache setting as it wraps a function; other users of numba keep theirs.
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = numba.njit(cache=True, **OPT)(_entry)
    finally:
        numba.config.CACHE_DIR = usual
    if not any(folder.rglob("*.nbc")):
        print("Compiling the fast core. This happens once.", file=sys.stderr)
    dispatcher.compile((numba.from_dtype(np.dtype(State))[::1], *[numba.int64] * 3))
    dispatcher.disable_compile()
    return dispatcher

import os
OPT=eval(os.environ.get("OPT","{}"))

def _cache_folder(modules: list[ModuleType]) -> Path:
    """numba notices a change only in the entry point's file, so the name covers all of them."""
    digest = hashlib.sha256(os.environ.get("OPT","{}").encode())
    for module in modules:
        digest.update(Path(inspect.getfile(module)).read_bytes())
    return platformdirs.user_cache_path("donsol") / f"fast-{digest.hexdigest()[:16]}"
