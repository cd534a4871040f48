"""Spreads numbered jobs over processes, with results that do not depend on how many."""

import signal
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")


def results_in_order(
    work: Callable[[int], Result], numbers: range, jobs: int, batch_size: int = 1
) -> Generator[Result, None, None]:
    """Only a few batches are ever under way, so memory stays flat and stopping is prompt."""
    if jobs == 1:
        yield from map(work, numbers)
        return
    batch_size = max(1, min(batch_size, len(numbers) // (4 * jobs)))
    # Ctrl-C reaches the whole process group; the parent alone acts on it.
    pool = ProcessPoolExecutor(
        jobs, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN)
    )
    pending: deque[Future[list[Result]]] = deque()
    try:
        for start in range(0, len(numbers), batch_size):
            pending.append(pool.submit(_run_batch, work, numbers[start : start + batch_size]))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _run_batch(work: Callable[[int], Result], numbers: range) -> list[Result]:
    return [work(number) for number in numbers]
