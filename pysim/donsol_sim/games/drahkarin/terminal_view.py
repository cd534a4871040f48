"""Draws a game in 78 columns and 23 lines. Colour only repeats what the characters say."""

from itertools import zip_longest

from rich.text import Text

from ..common.shuffle import format_code
from ..common.terminal_pictures import Pictures
from ..common.terminal_text import message_lines
from . import rivals
from .rules import ICE_NEEDS, NAMES, SLOT_SIZE, Action, Game, Move, describe

WIDTH, NEWS_LINES = 78, 3
KEYS = {Action.DRAW: "d", Action.PLAY: "p", Action.ICE: "i", Action.SKIP: "k"}
COLOURS = {
    "Blue": "#64b0ff",
    "Green": "#5ce430",
    "Red": "#ff8170",
    "Cyan": "#48cdde",
    "Purple": "#c676ff",
    "Yellow": "#e4e594",
    "White": "#ffffff",
    "Black": "#909090",
}
HIGHEST_EGG = 3

RULES = """\
DRAHKARIN, a game by Ed T. Toton III

Each card is worth its number: (1) to (3) are eggs, and [4] to [11] dragons.
All slots lie face up. On your turn, do one of these:

Draw   the top card, unless you hold 15.
Play   a card that has another copy on the board, even in your own slot.
       It and one other copy, chosen at random, go. You score its number.
Ice    a card of which you hold three or more. All its copies go, and you
       score twice its number for each of the others.
Skip   After a full round of skips, the next player has to move.

Death lies in the bottom half of the pile. When it is drawn the highest score
wins, and a tie is shared. Cards that you still hold score nothing."""


def picture(history: list[Game], card: int, message: str, pictures: Pictures | None = None) -> Text:
    game = history[-1]
    warning = ", Death is near" * (game.death_is_near and not game.over)
    setup = f"pile {len(game.pile)}{warning} · {game.decks} decks · deal {format_code(game.code)}"
    lines = [Text.assemble(("DRAHKARIN", "bold"), setup.rjust(WIDTH - 9)), Text()]
    choosing = not game.over and not game.players[game.seat]
    for seat, slot in enumerate(game.slots):
        name = (
            f"{'>' if seat == game.seat else ' '} {rivals.name_and_level(game.players[seat], seat)}"
        )
        lines.append(Text(f"{name:16}score {game.scores[seat]}", "bold"))
        lines.append(Text("  ") + Text(" ").join(map(_card, (*slot, *[0] * SLOT_SIZE)[:SLOT_SIZE])))
        pointing = choosing and seat == game.seat and card
        lines.append(Text(f"  {' ' * 5 * slot.index(card)}^^^^" if pointing else ""))
    news = [
        describe(past.last, rivals.name(game, past.last.seat))
        for past in history[-NEWS_LINES:]
        if past.last
    ]
    lines += [Text(words, "dim") for words in [""] * (NEWS_LINES - len(news)) + news]
    status = _choices(game, card) if choosing else _ranking(game) if game.over else ["", ""]
    lines += [Text(), *(Text(line, "bold") for line in status), *message_lines(message, WIDTH)]
    if pictures:
        portrait = pictures.rows(card if choosing else game.last.card if game.last else 0)
        rows = zip_longest(lines, portrait, fillvalue=Text())
        lines = [Text.assemble(words, " " * (WIDTH + 2 - len(words)), row) for words, row in rows]
    return Text("\n", no_wrap=True).join(lines)


def hint(game: Game, move: Move) -> str:
    """Level 3's move, and its reason."""
    others = [slot for seat, slot in enumerate(game.slots) if seat != game.seat]
    most = max(slot.count(move.card) for slot in others)
    if move.action is Action.DRAW:
        return "Hint: draw. Nothing is in danger that is worth a turn, and an ice pays best."
    if move.action is Action.ICE:
        reason = "A rival could spoil it." if most else "It is too good, or too late, to keep."
    elif most >= ICE_NEEDS:
        reason = "A rival is ready to ice them."
    else:
        reason = "A rival could take those points first." if most else "It is the most on offer."
    return f"Hint: {move.action.name.lower()} the {NAMES[move.card]}. {reason}"


def _card(card: int) -> Text:
    if not card:
        return Text("  · ", "dim")
    face = f"({card:2})" if card <= HIGHEST_EGG else f"[{card:2}]"
    return Text(face, f"bold {COLOURS[NAMES[card].split()[0]]}")


def _choices(game: Game, card: int) -> list[str]:
    fields = []
    for action, key in KEYS.items():
        move = Move(action, card)
        worth = "no" if game.refusal(move) else f"+{game.points(move)}".removesuffix("+0")
        fields.append(f"{key} {action.name.title()} {worth}".ljust(15))
    selected = f"{NAMES[card]}, {game.copies(card)} on the board" if card else "Your slot is empty"
    return [selected, "".join(fields)]


def _ranking(game: Game) -> list[str]:
    places = (
        f"{game.rank(seat)}. {rivals.name(game, seat)} {game.scores[seat]}" for seat in game.ranking
    )
    winners = [rivals.name(game, seat) for seat in game.ranking if game.rank(seat) == 1]
    verdict = f"{' and '.join(winners)} {'wins' if len(winners) == 1 else 'share the win'}"
    return [f"Death! {verdict}. Press Enter for a new game.", "    ".join(places)]
