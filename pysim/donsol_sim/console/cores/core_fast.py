"""The fast core: the interpreter and the console model, compiled together by numba."""

import functools
import hashlib
import importlib
import inspect
import pkgutil
import sys
import tempfile
import time
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable
from numpy.typing import NDArray

from donsol_sim.console import (
    boards,
    check_state,
    checks,
    chips,
    debug_state,
    irq_line,
    state,
    structs,
)
from donsol_sim.console.checks import waits
from donsol_sim.console.chips import background, bus, dots, eight_dots, sprite_search
from donsol_sim.console.cores import (
    cache,
    control,
    interpreter,
    link_once,
    local_cpu,
    operations,
    passes,
    sprint,
)
from donsol_sim.console.cores.link_once import PartCompiler
from donsol_sim.console.cores.names import IMPORTED_AT
from donsol_sim.console.render import painter, picture, suspects
from donsol_sim.console.state import State
from donsol_sim.console.structs import view
from donsol_tools.analysis import opcodes
from donsol_tools.errors import DonsolError

# Inlined where they are called. Inlining the whole model takes several minutes to compile.
HOT = (
    *(interpreter, operations, sprint, painter, suspects, dots, eight_dots, background),
    *(sprite_search.step, sprite_search.clear),
    *(bus.read, bus.write, bus.dummy_read, bus.push),
    *(control.after_instruction, waits.after_jump, waits.spin, passes.may_try),
)
# Nothing is allocated, so numba need not count references.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}
STATES = numba.from_dtype(np.dtype(State))[::1]


class FastCore:
    def __init__(self, s: State) -> None:
        # An array of one record, because numba recognises that faster than the record itself.
        self._states = view(s, State)
        self.advance = functools.partial(_compiled(), self._states)
        easel = painter.Easel()
        self._easel = view(easel, painter.Easel), view(easel.canvas, np.uint8)

    def narrow_down(self) -> bool:
        return bool(_compiled_narrowing()(self._states))

    def draw(self) -> picture.Frame:
        emphasis = np.empty(picture.SHAPE, np.uint8)
        _compiled_painters()[1](self._states, emphasis)
        return picture.Frame(self.draw_colours(), emphasis)

    def draw_colours(self) -> NDArray[np.uint8]:
        colours = np.empty(picture.SHAPE, np.uint8)
        _compiled_painters()[0](self._states, *self._easel, colours)
        return colours


def _entry(states: Any, frames: int, pad1: int, pad2: int) -> bool:
    return interpreter.advance(states[0], frames, pad1, pad2)


def _painter_entry(states: Any, easels: Any, canvas: Any, colours: Any) -> None:
    painter.paint(states[0], easels[0], canvas, colours.reshape(-1))


def _narrowing_entry(states: Any) -> bool:
    suspects.narrow_down(states[0])
    return control.needs_attention(states[0])


def _emphasis_entry(states: Any, emphasis: Any) -> None:
    painter.paint_emphasis(states[0], emphasis.reshape(-1))


@functools.cache
def _compiled() -> Any:
    for module in _compiled_modules():
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                hot = module in HOT or function in HOT
                register_jitable(forceinline=hot, pipeline_class=PartCompiler, **OPTIONS)(function)

    notice = "Compiling the fast core. This takes about half a minute, once."
    return compile_cached(_entry, (STATES, *[numba.int64] * 3), notice)


@functools.cache
def _compiled_painters() -> tuple[Any, Any]:
    """Apart from the rest, so that a run with no picture does not wait for them."""
    easels, pixels = numba.from_dtype(np.dtype(painter.Easel))[::1], numba.uint8[:, ::1]
    colours = compile_cached(_painter_entry, (STATES, easels, numba.uint8[::1], pixels))
    return colours, compile_cached(_emphasis_entry, (STATES, pixels))


@functools.cache
def _compiled_narrowing() -> Any:
    return compile_cached(_narrowing_entry, (STATES,))


def compile_cached(function: Any, signature: tuple[Any, ...], notice: str = "") -> Any:
    archive = cache_folder() / f"{function.__name__.strip('_')}.zip"
    with tempfile.TemporaryDirectory(prefix="donsol-") as name:
        # numba reads its cache setting as it wraps a function; other users of numba keep theirs.
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, name
        try:
            dispatcher: Any = numba.njit(cache=True, **OPTIONS)(function)
        finally:
            config.CACHE_DIR = usual
        scratch = Path(dispatcher.stats.cache_path)  # Within `name`, and named after this folder.
        if not cache.unpack(archive, scratch) and notice:
            print(notice, file=sys.stderr)
        try:
            dispatcher.compile(signature)
        except OSError:  # With a full disk it is compiled all the same.
            if not dispatcher.signatures:
                raise
        else:
            if not dispatcher.stats.cache_hits and not _edited_since_import():
                _keep(scratch, archive)
    dispatcher.disable_compile()
    return dispatcher


def _keep(scratch: Path, archive: Path) -> None:
    try:
        cache.pack(scratch, archive)
    except DonsolError as error:
        print(f"note: the next run will compile again: {error}", file=sys.stderr)
    cache.remove_unused(archive.parent.parent)


def _edited_since_import() -> bool:
    """Then the old code was compiled, and must not be kept under the new code's name."""
    return any(IMPORTED_AT < path.stat().st_mtime <= time.time() for path in _sources())


def _sources() -> list[Path]:
    data = state, check_state, debug_state, structs, opcodes
    modules = *_compiled_modules(), *data, link_once, local_cpu, sys.modules[__name__]
    return [Path(inspect.getfile(module)) for module in modules]


def _compiled_modules() -> list[ModuleType]:
    names = [
        module.name
        for package in (boards, chips, checks)
        for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    own = interpreter, operations, sprint, passes, control, irq_line, painter, suspects
    return [*own, *map(importlib.import_module, names)]


def cache_folder() -> Path:
    """numba notices a change only in the entry point's file, so the name covers all of them."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for path in _sources():
        digest.update(path.read_bytes())
    return platformdirs.user_cache_path("donsol") / f"{cache.PREFIX}{digest.hexdigest()[:16]}"
