"""`donsol stats`: plays many deals with each computer player, and prints their win rates."""

import multiprocessing
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from donsol_sim import games as game_list
from donsol_sim.cli.building import cartridge_to_use
from donsol_sim.cli.options import (
    Decks,
    GameName,
    Jobs,
    Json,
    Level,
)
from donsol_sim.cli.output import note, progress, report, table
from donsol_tools.errors import DonsolError

if TYPE_CHECKING:
    from donsol_sim.games.common.tools.stats import Result, Study


def stats(
    game: GameName = None,
    games: Annotated[int, Option(min=1, max=10**8, help="How many deals for each row.")] = 500,
    seed: Annotated[int, Option(min=0, help="Chooses the deals.")] = 0,
    player: Annotated[list[str] | None, Option(help="Only this player; may be repeated.")] = None,
    difficulty: Annotated[
        list[Level] | None, Option(case_sensitive=False, help="Donsol: only this; may be repeated.")
    ] = None,
    free_redeal: Annotated[bool | None, Option(help="Donsol: off by default.")] = None,
    decks: Decks = None,
    seats: Annotated[int | None, Option(min=2, max=4, help="Drahkarin: by default 2.")] = None,
    ladder: Annotated[bool, Option("--ladder", help="Drahkarin: a row for each rung.")] = False,
    chart: Annotated[Path | None, Option(metavar="FILE", help="Save a chart as a PNG.")] = None,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Measure how often each kind of player wins."""
    # The fair player's matrices are tiny, and more threads only get in the way of other jobs.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    from donsol_sim.games.common.tools.stats import measure, stats_chart
    from donsol_sim.games.finding import load_game, stock_module

    game = cartridge_to_use(game)
    rules = load_game(game)
    study = game_list.call_with_options(
        stock_module(rules.name, "tools.stats").study,
        rules,
        difficulty=difficulty or None,
        free_redeal=free_redeal,
        decks=decks,
        seats=seats,
        ladder=ladder or None,
    )
    study = study.only({name.lower() for name in player or ()})
    note(() if player else study.left_out.values())
    if jobs > 1 and Path(game).is_dir() and multiprocessing.get_start_method() != "fork":
        note(["a copy's rules cannot be sent to other processes here, so there is one job"])
        jobs = 1
    with progress(games, "deals") as advance:
        results = measure(study, games, seed, jobs, advance)

    heading = [study.setup_name.capitalize(), "Player", "Won", "95% interval", "Unknown"]
    heading += ["Moves", study.score_name, "Quartiles"]
    lines = [f"{study.title}: {games:,} deals for each row, seed {seed}"]
    lines += table([heading, *map(_cells, results)], left_aligned=2)
    lines += [f"{count:,} {name.replace('_', ' ')}" for name, count in study.facts.items()]
    rows = [_fields(study, result) for result in results]
    data = {"ok": True, "game": game.lower(), "seed": seed, "rows": rows, **study.facts}
    try:
        if chart:
            stats_chart(chart, study, results)
    except DonsolError:
        print("\n".join(lines), file=sys.stderr)  # Keep the results of a long run.
        raise
    report(as_json, data, lines + [f"Wrote {chart}"] * bool(chart))


def _cells(result: "Result") -> list[str]:
    return [
        result.entrant.setup,
        result.entrant.player,
        f"{result.wins / result.games:.2%}",
        "{:.2%}–{:.2%}".format(*result.interval),
        f"{result.unknown:,}",
        f"{result.mean_moves:.1f}",
        f"{result.mean_score:.1f}",
        " ".join(f"{result.quantile(share):2}" for share in (0.25, 0.5, 0.75)),
    ]


def _fields(study: "Study", result: "Result") -> dict[str, Any]:
    score = study.score_name.lower()
    return {
        study.setup_name: result.entrant.setup,
        "player": result.entrant.player,
        "games": result.games,
        "wins": result.wins,
        "unknown": result.unknown,
        "win_rate": result.wins / result.games,
        "interval": result.interval,
        "mean_moves": result.mean_moves,
        f"mean_{score}": result.mean_score,
        f"{score}_counts": [result.scores[value] for value in range(max(result.scores) + 1)],
    }
