"""Looks for a shorter game that fails for the same cause."""

from collections.abc import Iterator

from donsol_sim.conformance.adapter import Script
from donsol_sim.conformance.lockstep import Failure, Lockstep

OTHER_SEEDS = 200
# In frames, so that the result does not depend on the machine. Either is about ten seconds.
EFFORT = {"fast": 250_000, "py65emu": 8_000}


def shrink(lockstep: Lockstep, failure: Failure, seed: int, effort: int) -> Failure:
    best, tried = failure, {failure.script}

    def candidates() -> Iterator[Script]:
        """Each is made from the best so far."""
        # Dropping a move changes all that follows, so most is won by another deal's opening.
        for other in range(OTHER_SEEDS):
            if best.script.moves:
                plan = lockstep.adapter.plan(other)
                yield plan._replace(moves=plan.moves[: len(best.script.moves) - 1])
            if other % 20 == 0:
                yield from without_some_moves()
        yield from without_some_moves()

    def without_some_moves() -> Iterator[Script]:
        for size in (8, 4, 2, 1):
            for start in reversed(range(0, len(best.script.moves), size)):
                moves = best.script.moves
                yield best.script._replace(moves=moves[:start] + moves[start + size :])

    for script in candidates():
        if effort <= 0:
            break
        if script in tried:
            continue
        tried.add(script)
        try:
            played = lockstep.play(script, seed)
        except ValueError:  # Such as a new game before the last has ended.
            continue
        effort -= played.tallies["frames"]
        found = played.failure
        if found and found.cause == best.cause and len(found.script.moves) < len(best.script.moves):
            best = found
    return best
