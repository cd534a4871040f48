"""Measures how often each door of Donsol's journey is won, and charts it in build/journey.png.

The noise has another seed than when the doors were chosen, so the choice cannot flatter the curve.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row
from donsol_sim.charts import BLUE, ORANGE, Box, Chart, Panel, Pen
from donsol_sim.games.donsol.model.medals import JOURNEY
from donsol_sim.games.donsol.tools import grading
from donsol_sim.games.donsol.tools.grades import FLOOR_SIZE
from donsol_sim.games.finding import load_game

TRIES, SEED = 2000, 2
PLAYERS = {"The grading's noise": grading.NOISE, "Twice the noise": 2 * grading.NOISE}
CHART = Path("build/journey.png")


def rows() -> Iterator[Row]:
    game, curves = load_game("donsol"), {}
    starts = [game.new_game(game.dungeons[level][number - 1], level) for level, number in JOURNEY]
    for name, noise in PLAYERS.items():
        curves[name] = [100 * grading.win_rate(game, start, TRIES, SEED, noise) for start in starts]
        yield Row(name, "% won, by door", " ".join(f"{rate:.0f}" for rate in curves[name]))
    CHART.parent.mkdir(exist_ok=True)
    _chart(curves).image().save(CHART)


def _chart(curves: dict[str, list[float]]) -> Chart:
    chart = Chart(720, 360, "How often the noisy fair player wins each door of the journey")
    ((box,),) = chart.grid(1, 1, Box(56, 26, 16, 48), (0, 0))
    panel = Panel(chart, box, (0.5, len(JOURNEY) + 0.5), 100)
    panel.y_axis("% won", grid=True)
    for door, dungeon in enumerate(JOURNEY, 1):
        panel.x_tick(door, str(door))
        if door % FLOOR_SIZE == (FLOOR_SIZE + 1) // 2:
            panel.label_above(door, 92, dungeon.difficulty.name.title())
    pens = dict(zip(curves, (Pen(BLUE), Pen(ORANGE)), strict=True))
    for name, rates in curves.items():
        panel.line([*enumerate(rates, 1)], pens[name])
    chart.legend(box.right, box.top - 14, pens)
    chart.text(((box.left + box.right) / 2, box.bottom + 26), "Door", "ma")
    return chart
