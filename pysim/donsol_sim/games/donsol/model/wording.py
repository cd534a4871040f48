"""Chooses which of text.toml's texts the room, the help and the endings show, and on which rows."""

from typing import NamedTuple

from ...common.model.menus import Line
from ...common.model.shuffle import format_code
from . import cards, mood
from .cards import CARD_COUNT, DONSOLS, EMPTY, SUITS, Kind
from .medals import JOURNEY, Dungeon, Medal
from .progress import Progress
from .room import Effect, News, Room, forecast
from .rules import MAX_HP, RUN, Game, Hero, Refusal
from .text import entry, page, say
from .tutorial import Tutorial

NAMES: tuple[str, ...] = tuple(
    say("names.cards", card) for card in range(CARD_COUNT)
)  # By card id.
RULES_PAGES = len(entry("pause.rules"))
SHIELD_ROW, NAME_ROW, PREVIEW_ROW, REPORT_ROW, HINTS_ROW = 5, 20, 22, 24, 26
RANK_SIGNS = "23456789⑩JQKA"
REFUSALS = Refusal.RAN_LAST, Refusal.MONSTERS, Refusal.EXPERT
# The order of room.previews and room.reports: each effect, and whether it changes HP.
PICKS = (
    *((Effect.WASTED, False), (Effect.HEALS, False), (Effect.EQUIPS, False)),
    *((Effect.BLOCKED, False), (Effect.HEALS, True), (Effect.HITS, True)),
    *((Effect.BLOCKED, True), (Effect.BREAKS, True), (Effect.FATAL, True)),
)


class Lesson(NamedTuple):
    names: str  # Its four cards, as `cards.name` gives them.
    hero: Hero

    @property
    def room(self) -> tuple[int, ...]:
        ids = {cards.name(card): card for card in (*range(CARD_COUNT), EMPTY)}
        ids |= {"first": DONSOLS[0], "second": DONSOLS[1]}
        return tuple(ids[name] for name in self.names.split())


HURT = MAX_HP * 2 // 3
LESSONS = (
    Lesson("7♥ Q♦ K♠ 4♣", Hero()),
    Lesson("7♣ Q♠ K♣ A♠", Hero(HURT)),
    Lesson("3♥ 10♥ J♥ A♥", Hero(HURT, potion_sick=True)),
    Lesson("5♦ J♦ K♦ A♦", Hero(shield=5)),
    Lesson("4♠ 8♣ 9♠ 10♣", Hero(HURT, 5, 9)),
    Lesson("first A♣ Q♣ second", Hero()),
    Lesson("2♥ J♠ Q♥ 8♦", Hero()),
    Lesson("2♥ empty Q♥ 8♦", Hero()),
    Lesson("K♥ 3♦ empty 6♥", Hero()),
    Lesson("10♠ 10♣ 7♠ 6♣", Hero()),
)


def _hero_fields(hero: Hero, xp: int) -> dict[str, object]:
    left = CARD_COUNT - xp
    return {"hp": hero.hp, "shield": hero.shield, "wear": hero.wear, "xp": xp, "left": left}


def _fields(game: Game, card: int | None = None, change: int = 0) -> dict[str, object]:
    about = {} if card is None else {"card": NAMES[card], "value": cards.value(card)}
    return _hero_fields(game.hero, game.xp) | about | {"change": change}


def _last_pick_fields(room: Room) -> dict[str, object]:
    pick = room.last and room.last.pick
    return _fields(room.game, pick.card, pick.hp_change) if pick else _fields(room.game)


def setup(game: Game, dungeon: int) -> str:
    difficulty, code = say("levels.difficulties", game.difficulty), format_code(game.code)
    doors = {each: door for door, each in enumerate(JOURNEY, 1)}
    door = doors.get(Dungeon(game.difficulty, dungeon))
    key = "journey" if door else "numbered" if dungeon else "dealt"
    return say(f"setup.{key}", difficulty=difficulty, dungeon=dungeon, code=code, total=door)


def lesson(number: int) -> list[Line]:
    hero = LESSONS[number].hero
    fields = _hero_fields(hero, 0)
    footer = say("lessons.footer", number=number + 1, total=len(LESSONS), **fields)
    lines = page("lessons.pages", number, NAME_ROW, **fields)
    return [*lines, Line(HINTS_ROW, footer), _shield_line(hero, 0)]


def room_lines(room: Room, is_demo: bool = False) -> list[Line]:
    game = room.game
    hints = say("room.demo", **_fields(game)) if is_demo else _hints(game)
    lower = [Line(REPORT_ROW, _report(room)), Line(HINTS_ROW, hints)]
    return [*_selected_card(room), *lower, _shield_line(game.hero, game.xp)]


def tutorial(guide: Tutorial) -> list[Line]:
    room, fields = guide.room, _last_pick_fields(guide.room)
    if guide.is_reading:
        lines = page("tutorial.steps", guide.step, NAME_ROW, **fields)
        lines.append(Line(HINTS_ROW, say("tutorial.go_on", **fields)))
    else:
        lines = _selected_card(room) + page("tutorial.steps", guide.step, REPORT_ROW, **fields)[:2]
        if guide.way_to_go:
            lines[1] = Line(PREVIEW_ROW, say(f"tutorial.go_{guide.way_to_go}", **fields))
    return [*lines, _shield_line(room.game.hero, room.game.xp)]


def unseen(game: Game) -> list[Line]:
    donsols = sum(card in game.deck for card in DONSOLS)
    totals = say("room.deck", deck=len(game.deck), donsols=donsols, **_fields(game))
    lines = [Line(SHIELD_ROW, totals)]
    for suit, sign in enumerate(SUITS):
        ranks = (r if 13 * suit + n in game.deck else "." for n, r in enumerate(RANK_SIGNS))
        lines.append(Line(NAME_ROW + 2 * suit, " ".join([sign, *ranks])))
    return lines


def _selected_card(room: Room) -> list[Line]:
    """Return the card's name, and what picking it would do."""
    game, card = room.game, room.game.room[room.cursor]
    name = preview = ""
    if card != EMPTY:
        effect, change, _ = forecast(game.hero, card)
        fields = _fields(game, card, change)
        name = say("room.cards", [*Kind].index(cards.kind(card)), **fields)
        if effect is Effect.EQUIPS and game.hero.shield:
            preview = say("room.replaces", **fields)
        else:
            preview = say("room.previews", _kind_of_pick(effect, change), **fields)
    if game.over:
        preview = say("room.won" if game.won else "room.died", **_fields(game))
    elif room.refusal:
        preview = say("room.refusals", REFUSALS.index(room.refusal), **_fields(game))
    return [Line(NAME_ROW, name), Line(PREVIEW_ROW, preview)]


def _kind_of_pick(effect: Effect, change: int) -> int:
    exact = effect, change > 0
    return PICKS.index(exact if exact in PICKS else (effect, not change))


def _report(room: Room) -> str:
    """Return what the last move did. News is told only if the move neither hurt nor was wasted."""
    fields = _last_pick_fields(room)
    if not room.last:
        return say("room.reports", 0, **fields)
    pick, _, news = room.last
    went_well = not pick or pick.sound in ("equip", "block", "heal")
    if went_well and news is News.DONSOL:
        return say("room.donsol", **fields)
    if went_well and news is News.DEEPER:
        depth = say("depths.names", mood.DEPTHS.index(mood.depth(room.game)))
        return say("room.deeper", depth=depth, **fields)
    line = 2 + _kind_of_pick(pick.effect, pick.hp_change) if pick else 1
    return say("room.reports", line, **fields)


def _shield_line(hero: Hero, xp: int) -> Line:
    key = "room.worn_shield" if hero.wear else "room.new_shield"
    return Line(SHIELD_ROW, say(key, **_hero_fields(hero, xp)) if hero.shield else "")


def _hints(game: Game) -> str:
    if game.over:
        return say("room.over", **_fields(game))
    run = say("running.states", 0 if game.refusal(RUN) else 2 if game.run_is_free else 1)
    return say("room.hints", run=run, **_fields(game))


def medal_won(progress: Progress) -> Medal | None:
    """Return the medal of the game that has just ended."""
    assert progress.saved
    game, number, _ = progress.saved
    return Dungeon(game.difficulty, number).medal(progress.saved.score) if number else None


def ending(progress: Progress, cursor: int) -> list[Line]:
    assert progress.saved
    (game, number, _), score, best = progress.saved, progress.saved.score, progress.score_to_beat
    fields = _fields(game, None if game.won else game.room[cursor]) | {"score": score}
    if game.lost:
        texts = [say("ending.died", **fields), say("ending.reached", **fields)]
    else:
        # Only an earlier win is a best score to beat.
        standing = "score" if best < CARD_COUNT else "new_best" if score > best else "below_best"
        texts = [
            say("ending.won", bonus=progress.saved.win_bonus, **fields),
            say(f"ending.{standing}", number=best, **fields),
        ]
    last = setup(game, number)
    if (medal := medal_won(progress)) is not None:
        goal = Dungeon(game.difficulty, number).goal(medal)
        last = say("ending.medals", medal, number=goal, **fields)
    return [Line(17 + 2 * n, text) for n, text in enumerate([*texts, last])]


def finale(medals: list[Medal | None]) -> list[Line]:
    tally = "".join(f"{medals.count(medal):<6}" for medal in reversed(Medal))
    verdict = "finale.all_gold" if {*medals} == {Medal.GOLD} else "finale.more_gold"
    rows = {17: say("finale.first"), 19: say("finale.second"), 22: f"{'':8}{tally:20}"}
    return [Line(*row) for row in (rows | {25: say(verdict), 27: say("finale.hint")}).items()]
