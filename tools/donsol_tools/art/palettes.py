"""Finds four palettes of three colours, and a backdrop, that cover every block."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from donsol_tools.art.blocks import Block, Colours
from donsol_tools.art.colours import BLACK, CLEAR, names
from donsol_tools.art.source import Findings

PALETTE_COUNT = 4
PALETTE_SIZE = 3

Packing = tuple[Colours, ...]


def backdrop_candidates(blocks: list[Block]) -> list[int]:
    """Black if the art has it, since transparency counts as black; then the most used colours."""
    pixels = np.frombuffer(b"".join(tile for block in blocks for tile in block.tiles), np.uint8)
    counts = np.bincount(pixels, minlength=CLEAR + 1).tolist()
    counts[BLACK] += counts.pop(CLEAR)
    used = [colour for colour, count in enumerate(counts) if count]
    return sorted(used, key=lambda colour: (colour != BLACK, -counts[colour])) or [BLACK]


def packings(needs: Iterable[Colours]) -> Iterator[Packing]:
    """Every way to hold each set of colours in one of the palettes. The search is exhaustive."""
    ordered = sorted(set(needs), key=lambda need: (-len(need), sorted(need)))
    if len(frozenset().union(*ordered)) > PALETTE_COUNT * PALETTE_SIZE:
        return
    seen: set[frozenset[Colours]] = set()

    def extend(palettes: Packing) -> Iterator[Packing]:
        if frozenset(palettes) in seen:
            return
        seen.add(frozenset(palettes))
        need = next((need for need in ordered if not _fits(need, palettes)), None)
        if need is None:
            yield palettes
            return
        choices = (*palettes, frozenset())[:PALETTE_COUNT]
        for number, palette in enumerate(choices):
            if len(palette | need) <= PALETTE_SIZE:
                yield from extend((*palettes[:number], palette | need, *palettes[number + 1 :]))

    yield from extend(())


def explain_misfits(
    blocks: list[Block], backdrops: list[int], findings: Findings
) -> tuple[int, list[Block]]:
    """Reports the blocks that stand in the way. Returns the likeliest backdrop and the rest."""
    kinds = Counter(block.colours for block in blocks)

    def crowded(backdrop: int) -> int:
        return sum(n for kind, n in kinds.items() if len(kind - {backdrop}) > PALETTE_SIZE)

    fewest = min(map(crowded, backdrops))
    attempts = [(_pack_most(kinds, b), b) for b in backdrops if crowded(b) == fewest]
    palettes, backdrop = max(
        attempts, key=lambda a: sum(n for kind, n in kinds.items() if _fits(kind - {a[1]}, a[0]))
    )

    besides = "transparency" if backdrop == CLEAR else f"the backdrop ${backdrop:02X}"
    homeless: dict[tuple[Path, Colours], list[Block]] = {}
    legal = []
    for block in blocks:
        need = block.colours - {backdrop}
        if len(need) > PALETTE_SIZE:
            colour, pixel = block.rarest_pixel(need)
            box = block.box
            findings.fault(
                block.path,
                f"too many colours in the {box.width}×{box.height} block at ({box.x}, {box.y}):"
                f" it has {names(need)} besides {besides}, and three is the most;"
                f" ${colour:02X} is used least",
                [pixel, box],
            )
        elif _fits(need, palettes):
            legal.append(block)
        else:
            homeless.setdefault((block.path, need), []).append(block)
    users = {
        palette: ", ".join(
            _file_names(b for b in legal if _has_only_home(b, backdrop, palette, palettes))
        )
        for palette in (palettes if homeless else ())
    }
    others = "; ".join(names(p) + f" ({files})" * bool(files) for p, files in users.items())
    for (path, need), group in homeless.items():
        findings.fault(
            path,
            f"{len(group)} block(s) with {names(need)} need a fifth palette; the four are {others}",
            [block.box for block in group],
        )
    return backdrop, legal


def _has_only_home(block: Block, backdrop: int, palette: Colours, palettes: Packing) -> bool:
    need = block.colours - {backdrop}
    return [other for other in palettes if need <= other] == [palette]


def _file_names(blocks: Iterable[Block]) -> list[str]:
    return [*dict.fromkeys(block.path.name for block in blocks)]


def _pack_most(kinds: Counter[Colours], backdrop: int) -> Packing:
    """Keeps the most used sets of colours, so that the blame falls on the rare ones."""
    kept: list[Colours] = []
    palettes: Packing = (frozenset(),)
    for kind, _ in kinds.most_common():
        need = kind - {backdrop}
        if len(need) > PALETTE_SIZE:
            continue
        found = palettes if _fits(need, palettes) else next(packings([*kept, need]), None)
        if found:
            kept.append(need)
            palettes = found
    return palettes


def _fits(need: Colours, palettes: Packing) -> bool:
    return any(need <= palette for palette in palettes)
