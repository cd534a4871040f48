"""The text of Drahkarin's pages, by row. news.py has the table's."""

from ...common.model.menus import Line
from . import rivals
from .ladder import GOBLIN, IMP, MAGE, RUNGS, TOP
from .progress import LEVELS, Progress
from .rules import Game

PLACES = ("★ 1st", "  2nd", "  3rd", "  4th")
CREDITS = [
    *(Line(5, "★ Drahkarin ★"), Line(9, "designed in 1993 by"), Line(11, "Ed T. Toton III")),
    *(Line(16, "this independent version"), Line(18, "has its own code, art and")),
    *(Line(20, "music, under the MIT"), Line(22, "licence")),
]
PAUSE_RULES = [
    *(Line(3, "- paused -"), Line(8, "Play burns two alike, and")),
    *(Line(10, "scores their number once."), Line(13, "Ice needs three alike, and")),
    *(Line(15, "each match scores double."), Line(18, "Death ends the game.")),
]
OFFER = [
    *(Line(5, "- how to play -"), Line(9, "Grub the goblin will play")),
    *(Line(11, "a short game with you, and"), Line(13, "each move is explained.")),
]
CROWN = [
    *(Line(19, "The frost mages bow to you."), Line(21, "The dragons fly free, and")),
    Line(23, "their hoard is yours!"),
]
# A heading and five lines, each ended by a slash.
LESSONS = (
    "The goal/Score points by matching/cards. On your turn: draw,/play, ice or skip./"
    "When Death is drawn, the/highest score wins.",
    "Draw/Take a card from the pile./Your row holds 15. Death is/in the red half of the pile./"
    "Cards still held at the end/score nothing.",
    "Play/Play a card that matches/another, in any row. Both/burn. You score its number./"
    "If several match, chance/picks the one that burns.",
    "Ice/Hold three alike to ice one./It destroys all that match,/in every row, and goes too./"
    "Each match scores double:/three sixes make 12 + 12.",
    "Skip/Let your turn pass./When everyone has skipped,/the next player must move.//",
    "The buttons/Left, Right: pick a card/Up, Down: pick a move/A: make the move/"
    "B, Select: hurry the rivals/Start: pause",
)
HABITS = {
    GOBLIN: ("Goblins never", "save up for ice."),
    IMP: ("Imps save up their", "pairs to ice."),
    MAGE: ("Mages burn what", "you save to ice."),
}
LADDER_WIDTH = 18


def death(game: Game) -> list[Line]:
    return [Line(25, f"{rivals.table_name(game.players, game.seat)} drew it. The game ends.")]


def ranking(game: Game) -> list[Line]:
    first, second, *_ = game.ranking
    winner = rivals.table_name(game.players, first)
    verdict = "you win!" if winner == rivals.YOU else f"{winner} wins"
    lines = [Line(12, "the win is shared" if game.rank(second) == 1 else verdict)]
    for place, seat in enumerate(game.ranking):
        name = f"{PLACES[game.rank(seat) - 1]} {rivals.table_name(game.players, seat)}"
        lines.append(Line(14 + 2 * place, f"     {name:13}{game.scores[seat]} pts".ljust(26)))
    return lines


def records(progress: Progress) -> list[Line]:
    own = progress.records
    lines = [
        Line(8 + 2 * level, f"{name}: won {own.won[level]} of {own.played[level]}")
        for level, name in zip(LEVELS, ("goblins", "imps", "mages"), strict=True)
    ]
    ladder = Line(7, f"ladder: {progress.ladder.won} of {TOP} rungs")
    best = [Line(17, f"best score: {own.best_score}"), Line(19, f"best ice: {own.best_ice}")]
    return [Line(4, "- records -"), ladder, *lines, *best]


def lesson(number: int) -> list[Line]:
    title, *texts = LESSONS[number].split("/")
    return [Line(7, f"- {title} -"), *(Line(9 + 2 * n, text) for n, text in enumerate(texts))]


def rung(number: int, won: int) -> list[Line]:
    place, met = RUNGS[number]
    lines = [Line(2, f"rung {number} of {TOP}"), Line(4, place)]
    for seat, rival in enumerate(met, 1):
        for row, text in (3, rivals.NAMES[rival][seat]), (5, rivals.KINDS[rival]):
            lines.append(Line(row + 4 * seat, f"    {text}".ljust(LADDER_WIDTH)))
    if number <= won:
        state = "won! A: play again"
    else:
        state = "A: play to climb" if number == won + 1 else f"win rung {won + 1} first"
    upper, lower = HABITS[max(met)]
    return [
        *lines,
        Line(20, upper),
        Line(22, lower),
        Line(25, state),
        Line(27, "^: look   B: back"),
    ]
