"""What the room's screen has to say, by row. It comes from the engine alone.

A name in angle brackets, such as <red>, is the ink of what follows. <font> is the plain one.
"""

from ..common.menus import Line
from ..common.shuffle import format_code
from . import cards, mood
from .cards import DONSOLS, EMPTY, SUITS
from .forecast import Effect, forecast
from .names import NAMES
from .room import News, Pick, Room
from .rules import RUN, Game, Hero, Refusal

RANK_SIGNS = "23456789⑩JQKA"
WEAR_MARKS = {0: " ", 10: "⑩", 11: "J", 13: "Q", 15: "K", 17: "A", 21: "★"}
REFUSALS = {
    Refusal.RAN_LAST: "you ran from the last room",
    Refusal.MONSTERS: "a monster blocks the way",
    Refusal.EXPERT: "no running on expert",
}


def numbers(hero: Hero, xp: int) -> tuple[str, str, str]:
    return f"{hero.hp:2}", f"{WEAR_MARKS.get(hero.wear, hero.wear)} {hero.shield:2}", f"{xp:2}"


def lines(room: Room, dungeon: int) -> list[Line]:
    game, refusal = room.game, room.refusal
    card, name, preview = game.room[room.cursor], "", ""
    if card != EMPTY:
        name = f"{NAMES[card]} - {cards.kind(card).value} {cards.value(card)}"
        preview = _preview(game.hero, card)
    if game.over:
        preview = "<gold>the dungeon is cleared" if game.won else "<red>you have fallen"
    elif refusal:
        preview = f"<gold>{REFUSALS[refusal]}"
    rows = {20: name, 21: "", 22: preview, 23: "", 24: f"<report>{_report(room)}"}
    rows[26] = _hints(game)
    return [*(Line(*row) for row in rows.items()), *_lines_that_stay(game, dungeon)]


def demonstration(room: Room) -> list[Line]:
    own = [Line(26, "demo - press any button"), Line(27)]
    return [*(line for line in lines(room, 0) if line.row not in (26, 27)), *own]


def unseen(game: Game, dungeon: int) -> list[Line]:
    lines = [Line(24), *_lines_that_stay(game, dungeon)]
    for suit, sign in enumerate(SUITS):
        ranks = (r if 13 * suit + n in game.deck else "." for n, r in enumerate(RANK_SIGNS))
        lines.append(Line(20 + suit, " ".join([sign, *ranks])))
    donsols = sum(card in game.deck for card in DONSOLS)
    return [*lines, Line(26, f"unseen {len(game.deck)} - donsols {donsols}")]


def _lines_that_stay(game: Game, dungeon: int) -> list[Line]:
    return [Line(5, f"<small>{_shield(game.hero)}"), Line(27, f"<hint>{setup(game, dungeon)}")]


def _preview(hero: Hero, card: int) -> str:
    effect, change, _ = forecast(hero, card)
    match effect:
        case Effect.HEALS:
            return f"<green>heal {change}" if change else "<gold>wasted: full health"
        case Effect.WASTED:
            return "<gold>wasted: potion sick"
        case Effect.EQUIPS:
            return (
                f"<blue>replaces your {hero.shield}" if hero.shield else "<blue>take up the shield"
            )
        case Effect.HITS:
            return f"<red>lose {change}"
        case Effect.BLOCKED:
            return f"shield holds, <red>lose {change}" if change else "<blue>shield holds, no harm"
        case Effect.BREAKS:
            return f"<red>shield breaks, lose {change}"
        case Effect.FATAL:
            return "<red>fatal!"


def _report(room: Room) -> str:
    """What just happened."""
    place = mood.depth(room.game).name
    if not room.last:
        return f"you are in {place}"
    pick, _, news = room.last
    in_full, in_short = (
        _pick_in_words(pick, room.game.hero) if pick else ("you ran to another room", "you ran")
    )
    match news:
        case News.DONSOL:
            return f"{in_short} - <gold>a Donsol rises!"
        case News.DANGER:
            return f"{in_short} - <gold>death is near!"
        case News.DEEPER:
            return f"{in_short} - <gold>into {place}"
    return in_full


def _pick_in_words(pick: Pick, after: Hero) -> tuple[str, str]:
    """In full, and short enough to leave room for news."""
    name, change, lost = NAMES[pick.card], pick.hp_change, f"lost {pick.hp_change}"
    match pick.effect:
        case Effect.HEALS if change:
            return f"{name} healed {change}", f"healed {change}"
        case Effect.HEALS | Effect.WASTED:
            return f"{name} was wasted", "wasted"
        case Effect.EQUIPS:
            return f"{name} guards you", f"shield {after.shield}"
        case Effect.HITS:
            return f"{name} hit you for {change}", lost
        case Effect.BLOCKED if change:
            return f"you blocked {after.shield} and {lost}", lost
        case Effect.BLOCKED:
            return f"you blocked {name}", "blocked"
        case Effect.BREAKS:
            return f"<gold>shield broke!<report> you {lost}", lost
        case _:
            return f"struck down by {name}", lost


def _shield(hero: Hero) -> str:
    if not hero.shield:
        return ""
    if not hero.wear:
        return "stops any monster"
    stops_some = any(cards.value(monster) < hero.wear for monster in cards.MONSTERS)
    return f"stops monsters below {hero.wear}" if stops_some else "stops no more monsters"


def _hints(game: Game) -> str:
    if game.over:
        return "press start"
    run = "cannot run" if game.refusal(RUN) else "B:redeal" if game.run_is_free else "B:run"
    return f"<hint>{run:16}{'<font>potion sick' if game.hero.potion_sick else 'select:deck'}"


def setup(game: Game, dungeon: int) -> str:
    number = f" {dungeon}" if dungeon else ""
    return f"{game.difficulty.name}{number} - {format_code(game.code)}"
