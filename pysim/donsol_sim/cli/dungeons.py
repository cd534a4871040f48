"""`donsol dungeons`: makes every dungeon of a copy of Donsol winnable under that copy's rules.

A *dungeon* is a numbered deal. Each one that cannot be won is replaced in the copy's source files.
"""

from typing import Annotated

from typer import Argument

from donsol_sim.cli.building import cartridge_to_use
from donsol_sim.cli.options import Json
from donsol_sim.cli.output import progress, report
from donsol_sim.games.common.model.shuffle import format_code


def dungeons(
    cart: Annotated[
        str | None,
        Argument(help="A copy of Donsol. By default the one that you are in, or last built."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Replace the numbered dungeons that a copy's rules make unwinnable, and grade them anew."""
    from donsol_sim.games.donsol.tools import fair_player
    from donsol_sim.games.donsol.tools.dungeons import replace_unwinnable
    from donsol_sim.games.donsol.tools.grades import regrade
    from donsol_sim.games.finding import load_game
    from donsol_tools.build.cartridge import find_cartridge

    cart = cartridge_to_use(cart, game="donsol")
    game = load_game(cart, only="donsol")
    folder = find_cartridge(cart).folder
    changes = replace_unwinnable(game, folder, progress)
    codes = {difficulty: list(own) for difficulty, own in game.dungeons.items()}
    for difficulty, number, _, new in changes:
        codes[difficulty][number - 1] = new
    written = regrade(game, codes, folder, progress)
    replaced = [
        {
            "difficulty": difficulty.name.lower(),
            "dungeon": number,
            "old": format_code(old),
            "new": format_code(new),
        }
        for difficulty, number, old, new in changes
    ]
    lines = ["  {difficulty:<7}{dungeon:>4}  {old} is now {new}".format(**row) for row in replaced]
    if replaced:
        lines.append(f"Replaced {len(replaced)} in dungeons.s and the model's dungeons.toml.")
    if written:
        lines.append(f"Wrote {' and '.join(written)}.")
    if written and not fair_player.can_play(game):
        lines.append(
            f"Only the medals' scores were measured, since {fair_player.UNTRAINED}. The journey"
            " and each door's danger are as before, even where the deal is new."
        )
    if replaced or written:
        lines.append(f"Every dungeon of {cart} can now be won; build it again.")
    else:
        lines.append(f"Every dungeon of {cart} can be won, so nothing was changed.")
    report(as_json, {"ok": True, "replaced": replaced, "regraded": bool(written)}, lines)
