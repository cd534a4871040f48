"""Waits for changes to what a page is made from."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

import watchfiles

from donsol_tools.errors import DonsolError

QUIET_MS = 200  # A program may save a file in several steps.


def changes(sources: Sequence[Path], output: Path) -> Iterator[None]:
    """Yields at once, and then whenever one of those files or folders has changed."""
    if missing := [source for source in sources if not source.exists()]:
        raise DonsolError(f"{missing[0]} does not exist")
    sources, output = [source.resolve() for source in sources], output.resolve()
    folders = [source for source in sources if source.is_dir()]
    if output in folders:
        raise DonsolError(f"--watch cannot write into {output}, which it watches; name another -o")
    is_no_litter = watchfiles.DefaultFilter()  # It knows what editors and git leave behind.

    def matters(change: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        return path in sources or any(
            path.is_relative_to(folder)
            and is_no_litter(change, str(path.relative_to(folder)))
            and not (output.is_relative_to(folder) and _is_of_output(path, output))
            for folder in folders
        )

    # A file is watched through its folder, since a build or an editor replaces it with a new one.
    watched = {source if source in folders else source.parent for source in sources}
    batches = watchfiles.watch(
        *watched,
        watch_filter=matters,
        step=QUIET_MS,
        rust_timeout=QUIET_MS,
        yield_on_timeout=True,
        recursive=bool(folders),
        ignore_permission_denied=True,
    )
    next(batches)  # The watch begins here, so a change during the first build is not missed.
    return chain([None], (None for batch in batches if batch))


def _is_of_output(path: Path, output: Path) -> bool:
    """In it, or a folder that is made on the way to it."""
    return path.is_relative_to(output) or output.is_relative_to(path)
