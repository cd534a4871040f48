"""Two baselines."""

from random import Random

from donsol_sim.games.donsol.players.sight import Sight
from donsol_sim.games.donsol.rules import RUN, face


def at_random(sight: Sight, chance: Random) -> list[int]:
    """Picks any card, and never runs."""
    slots = [move for move in sight.legal_moves if move != RUN]
    return chance.sample(slots, len(slots))


def greedy(sight: Sight, _: Random) -> list[int]:
    """Picks the card that leaves the most HP, and runs only from certain death."""
    after = {slot: face(sight.hero, sight.room[slot]) for slot in sight.legal_moves if slot != RUN}
    best = max(after, key=lambda slot: (after[slot].hp, after[slot].shield))
    return [RUN if after[best].hp == 0 and RUN in sight.legal_moves else best]
