"""A headless NES for tests. The names in `__all__` are the whole public Python surface."""

from typing import TYPE_CHECKING, Any

from donsol_tools.buttons import Button
from donsol_tools.errors import DonsolError

if TYPE_CHECKING:
    from donsol_sim.console.console import Console

__all__ = ["Button", "Console", "DonsolError"]


def __getattr__(name: str) -> Any:
    # The console loads NumPy, which `donsol --help` and the rules engine do without.
    if name == "Console":
        from donsol_sim.console.console import Console

        return Console
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
