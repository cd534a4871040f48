"""Loads a user's model from a file or a package, and reports its errors by file and line.

model_class = load_model(Path("model.py"))
with blaming_model(Path("model.py")):
    model_class().plan(0)  # An exception becomes "model.py:13: ZeroDivisionError: ..."
"""

import hashlib
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

from donsol_sim.model.mistakes import refuse_misspelt_members
from donsol_sim.model.model import Model, defines
from donsol_tools.errors import DonsolError

ModelSource = type[Model] | Path  # A path can be sent to a worker that has not loaded it yet.
PACKAGE_FILE = "__init__.py"


class ModelError(DonsolError):
    """The model's own code failed. This says nothing about the ROM."""


def model_in(folder: Path) -> Path | None:
    """Return the path of a cartridge folder's own model, if it has one."""
    candidates = folder / "model.py", folder / "model" / PACKAGE_FILE
    return next((path for path in candidates if path.is_file()), None)


def load_model(source: ModelSource) -> type[Model]:
    """Return the one subclass of `Model` that the source defines, or raise DonsolError."""
    if not isinstance(source, Path):
        return refuse_misspelt_members(source)
    module = load_module(source)
    classes = {
        value
        for value in vars(module).values()
        if inspect.isclass(value) and issubclass(value, Model) and defines(value, "play")
    }
    # Leave out the base classes of the model, which the file may import or define too.
    found = [kind for kind in classes if not any(kind in other.__mro__[1:] for other in classes)]
    if len(found) != 1:
        names = " and ".join(sorted(kind.__name__ for kind in found)) or "none"
        raise DonsolError(
            f"{source} has to hold one subclass of donsol_sim.Model with a play method;"
            f" it has {names}"
        )
    with blaming_model(source):
        return refuse_misspelt_members(found[0])


def new_model(source: ModelSource) -> Model:
    kind = load_model(source)
    with blaming_model(source):
        return kind()


def load_module(path: Path) -> ModuleType:
    """Import a file or package under a name made from its contents, so that edits are seen."""
    file = path / PACKAGE_FILE if path.is_dir() else path
    if not file.is_file() or file.suffix != ".py":
        raise DonsolError(f"{path}: there is no Python file there to be the model")
    whole = file.resolve()
    own_files = [whole]
    if file.name == PACKAGE_FILE:  # It may also read tables of its own, and the cartridge's.
        folder = whole.parent
        own_files = [*folder.rglob("*.py"), *folder.rglob("*.toml"), *folder.parent.glob("*.toml")]
    digest = hashlib.sha256(b"".join(bytes(each) + each.read_bytes() for each in sorted(own_files)))
    name = f"model_{digest.hexdigest()[:16]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, file.absolute())
        assert spec and spec.loader
        module = importlib.util.module_from_spec(spec)
        if file.name != PACKAGE_FILE:  # It may import the files beside it, as a script may.
            sys.path.append(str(whole.parent))
        sys.modules[name] = module
        try:
            with blaming_model(file), fresh_imports():
                spec.loader.exec_module(module)
        except DonsolError:
            del sys.modules[name]
            raise
    return sys.modules[name]


@contextmanager
def fresh_imports() -> Iterator[None]:
    """Write no .pyc files, which hide an edit that keeps a file's size and second of change."""
    usual, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = usual


def folder_of(source: ModelSource) -> Path:
    if isinstance(source, Path):
        return source if source.is_dir() else source.parent
    return Path(getattr(sys.modules.get(source.__module__), "__file__", None) or "./-").parent


@contextmanager
def blaming_model(source: ModelSource) -> Iterator[None]:
    """Turn any exception into a ModelError with the model's file and line.

    If the model was passed as a class, the exception is left alone, for pytest to show.
    """
    try:
        yield
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # sys.exit and pytest.fail do not raise an Exception.
        if isinstance(error, ModelError) or not isinstance(source, Path):
            raise
        raise ModelError(f"{_place_of(error, source)}: {_message_of(error)}") from error


def _place_of(error: BaseException, source: Path) -> str:
    folder = folder_of(source)
    places = [(f.filename, f.lineno) for f in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    for name, line in reversed(places):
        path = Path(name)
        if path.is_relative_to(folder.absolute()) and "site-packages" not in path.parts:
            return f"{folder / path.relative_to(folder.absolute())}:{line}"
    return str(source)


def _message_of(error: BaseException) -> str:
    words = error.msg if isinstance(error, SyntaxError) else str(error)
    return words if isinstance(error, DonsolError) else f"{type(error).__name__}: {words}"
