"""Draws the map and the journey: their doors, with numbers, grades and medals, and their text."""

from donsol_sim import Screen

from ...common.model.drawing import DOWN, TILE, UP
from ...common.model.menus import Line, Page
from .dungeon_map import DOORS_PER_FLOOR, Doors, best_score, is_under_way
from .progress import Progress
from .rules import Difficulty
from .text import draw_lines, say

COLUMN, ROW, PITCH = 2, 6, 4  # In tiles: the first door's square, and the size of each.
SEALED, FALLEN, CLEARED, SELECTED = range(4)  # Cells of "doors"; add SELECTED to highlight.
MARKS = "0147", "0247", "0357", "0367", "0368"  # Each grade, in the cells of the picture "marks".
WIDE, SIDE = (2, 28), (23, 7)  # The first column and the width of two areas of text.
HINTS_ROW = 27


def caption(picture: str, doors: Doors, progress: Progress) -> Page:
    dungeon = doors.selected
    score = best_score(progress, dungeon)
    about = {"dungeon": doors.place + 1, "grade": dungeon.grade + 1}
    first = say("doors.door" if picture == "journey" else "doors.dungeon", **about)
    if (medal := dungeon.medal(score)) is not None:
        first = say("doors.best", number=score, **about)
    if is_under_way(progress, dungeon):
        second = say("doors.under_way", **about)
    elif medal is not None:
        second = say("doors.medals", medal, number=dungeon.goal(medal), **about)
    elif score is not None:
        second = say("doors.died", number=score + 1, **about)
    else:
        second = say("doors.untried", **about)
    return Page(picture, COLUMN, DOORS_PER_FLOOR * PITCH, [Line(23, first), Line(25, second)])


def draw_map(screen: Screen, doors: Doors, progress: Progress) -> None:
    difficulty = doors.selected.difficulty
    records = progress.records[difficulty]
    screen.background("map")
    screen.tiles("banners", 48, 16, difficulty, "the map's heading")
    figures = {
        "the dungeons cleared": sum(map(records.is_cleared, records.dungeon_scores)),
        "the wins": records.wins,
        "the losses": records.losses,
        "the streak": records.streak,
        "the longest streak": records.longest_streak,
        "the best score": records.best_score,
    }
    rows = dict(zip(range(4, 28, 4), figures, strict=True))
    draw_lines(screen, Page("map", *SIDE, [Line(r, str(figures[rows[r]])) for r in rows]), rows)
    following = say("levels.difficulties", (difficulty + 1) % len(Difficulty))
    hints = [Line(HINTS_ROW, say("map.hints", difficulty=following))]
    draw_lines(screen, Page("map", *WIDE, hints), {HINTS_ROW: "the map's hints"})
    _draw_doors(screen, "map", "doors", doors, progress)
    for y, cell in ((40, UP), (174, DOWN)):
        screen.sprite("pointers", 92, y, cell, "the arrow to further doors")


def draw_journey(screen: Screen, doors: Doors, progress: Progress) -> None:
    screen.background("journey")
    screen.tiles("sun", 192, 176, int(doors.are_all_won), "the sun")
    won = len(doors.medals) - doors.medals.count(None)
    goal = "complete" if doors.are_all_won else "goal" if progress.marks_maps else "not_saving"
    lines = [
        Line(2, say("journey.heading", total=won)),
        Line(4, say(f"journey.{goal}")),
        Line(HINTS_ROW, say("journey.hints")),
    ]
    draw_lines(screen, Page("journey", *WIDE, lines))
    floors = [Line(ROW + 1 + PITCH * n, say("levels.difficulties", n)) for n in Difficulty]
    draw_lines(screen, Page("journey", *SIDE, floors))
    _draw_doors(screen, "journey", "gates", doors, progress)


def _draw_doors(screen: Screen, picture: str, sheet: str, doors: Doors, progress: Progress) -> None:
    names = {23: "the door's caption", 25: "the door's result"}
    draw_lines(screen, caption(picture, doors, progress), names)
    for place, (number, dungeon) in enumerate(doors.page):
        score, name = best_score(progress, dungeon), f"door {number}"
        medal, (floor, across) = dungeon.medal(score), divmod(place, DOORS_PER_FLOOR)
        x, y = (COLUMN + PITCH * across) * TILE, (ROW + PITCH * floor) * TILE
        door = SEALED if score is None else FALLEN if medal is None else CLEARED
        screen.tiles(sheet, x + TILE, y, door + SELECTED * (dungeon == doors.selected), name)
        screen.text(f"{number:02} ".rjust(PITCH), x, y + 16, f"the number of {name}")
        screen.text(MARKS[dungeon.grade], x, y + 24, f"the grade of {name}", f"{picture}_grades")
        if medal is not None:
            screen.sprite("medals", x + 3 * TILE, y, medal, f"the medal of {name}")
