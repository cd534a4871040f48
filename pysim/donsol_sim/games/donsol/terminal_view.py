"""Draws a game in 78 columns and 23 lines. Colour only repeats what the characters say."""

import math

from rich.text import Text

from ..common.shuffle import format_code
from ..common.terminal_pictures import Pictures
from ..common.terminal_text import message_lines
from . import cards
from .cards import CARD_COUNT, DONSOLS, EMPTY, RANKS, SUITS, Kind
from .forecast import Effect, forecast
from .names import NAMES
from .rules import MAX_HP, RUN, Game, Hero

WIDTH, INSIDE, BAR_WIDTH = 78, 15, 21
AROUND_PICTURES = 18, 19  # The columns beside four of them, and the lines above and below.
COLOURS = {Kind.POTION: "#ff8170", Kind.SHIELD: "#64b0ff", Kind.MONSTER: "#e4e4e4"}
DONSOL_COLOUR = "#f7c85a"
PLAIN_FRAME, CHOSEN_FRAME = tuple("┌─┐│└┘"), tuple("╔═╗║╚╝")
FIGURES = {
    Kind.POTION: ("[_]", "/   \\", "(~~~~~)"),
    Kind.SHIELD: (".-----.", "|  +  |", "\\___/"),
    Kind.MONSTER: ("(\\___/)", "( o o )", "\\VVV/"),
}
DONSOL_FIGURE = ("\\  |  /", "- (>.<) -", "/  |  \\")

RULES = """\
DONSOL, a game by John Eternal

Get through all 54 cards alive. They come four at a time: a room. Pick its
cards in any order, and the next room is dealt. Each card is 1 XP.

♥ Potion    Heals its value, up to 21 HP. J, Q, K and A are 11. A potion
            straight after another is wasted, even in a new room.
♦ Shield    Replaces the one you hold. Its value is your DP. J to A are 11.
♠ ♣ Monster Hits for its value: J 11, Q 13, K 15, A 17, and a Donsol 21.
            A shield takes its DP off the hit. After that it stops only weaker
            monsters: one as strong as the last breaks it, and hits in full.

Running shuffles the room back into the deck and deals another. You may run:
  Easy      unless you ran from the last room and this one has a monster
  Normal    unless you ran from the last room
  Hard      only from a room with no monster left in it
  Expert    never
With free redeal you may also run as often as you like before you first pick.

Keys: 1 to 4 pick and r runs; or select with the arrows, and press Enter.
A hint knows which cards remain, as you do, but not their order."""


def picture(
    game: Game, selected: int, message: str, title: str = "", pictures: Pictures | None = None
) -> Text:
    """With pictures, it is as large as they make it."""
    parts = game.difficulty.name.title(), "free redeal" * game.free_redeal, title
    setup = " · ".join([*filter(None, parts), f"deal {format_code(game.code)}"])
    faces = [_card(card, slot, slot == selected, pictures) for slot, card in enumerate(game.room)]
    room = [Text("  ").join(row) for row in zip(*faces, strict=True)]
    lines = [
        Text.assemble(("DONSOL", "bold"), (setup.rjust(WIDTH - 6), "dim")),
        Text(),
        *_gauges(game),
        *(_victory(len(room)) if game.won else (Text("  ") + row for row in room)),
        _run_button(game, selected == RUN),
        Text(),
        Text(_preview(game, selected), "bold"),
        *message_lines(message, WIDTH),
        *_unseen(game),
    ]
    return Text("\n", no_wrap=True).join(lines)


def account(game: Game, move: int) -> str:
    """What the move, made from that state, did."""
    if move == RUN:
        return "The cards are dealt again." if game.run_is_free else "You ran to another room."
    return f"Picked {cards.name(game.room[move])}: {_outcome(game.hero, game.room[move])}."


def _gauges(game: Game) -> list[Text]:
    hero = game.hero
    bar = ("█" * math.ceil(hero.hp * BAR_WIDTH / MAX_HP)).ljust(BAR_WIDTH, "·")
    health = Text.assemble((f"HP {hero.hp:2}/{MAX_HP} ", "bold"), (bar, COLOURS[Kind.POTION]))
    condition = f"stops up to {hero.wear - 1}" if hero.wear else "new" if hero.shield else "none"
    shield = Text.assemble((f"    DP {hero.shield:2} ", "bold"), f"({condition})".ljust(29))
    return [
        health + shield + Text(f"XP {game.xp:2}/{CARD_COUNT}", "bold"),
        Text("         Sick: the next potion is wasted" * hero.potion_sick),
    ]


def _card(card: int, slot: int, selected: bool, pictures: Pictures | None) -> list[Text]:
    width = pictures.width if pictures else INSIDE
    if card == EMPTY:
        return [Text(" " * (width + 2))] * (4 + (pictures.height if pictures else 5))
    top_left, across, top_right, side, bottom_left, bottom_right = (
        CHOSEN_FRAME if selected else PLAIN_FRAME
    )
    kind, donsol = cards.kind(card), card in DONSOLS
    style = ("bold " if selected else "") + (DONSOL_COLOUR if donsol else COLOURS[kind])
    name, figure = ("*", DONSOL_FIGURE) if donsol else (cards.name(card), FIGURES[kind])
    face = [Text(line.center(width)) for line in (f" {name}".ljust(width), *figure, "")]
    caption = f"{name} {NAMES[card]}" if pictures else NAMES[card]  # Half a size blurs the rank.
    words = [Text(line.center(width)) for line in (caption, f"{kind.value} {cards.value(card)}")]
    inside = [*(pictures.rows(card) if pictures else face), *words]
    return [
        Text(top_left + across * width + top_right, style),
        *(Text.assemble(side, line, side, style=style) for line in inside),
        Text(bottom_left + f" {slot + 1} ".center(width, across) + bottom_right, style),
    ]


def _victory(height: int) -> list[Text]:
    banner = Text("*  *  *   The dungeon is yours   *  *  *".center(WIDTH), f"bold {DONSOL_COLOUR}")
    return [banner if line == height // 2 else Text() for line in range(height)]


def _run_button(game: Game, selected: bool) -> Text:
    if game.over:
        return Text()
    refusal = game.refusal(RUN)
    status = f"no: {refusal.value}" if refusal else "free redeal" if game.run_is_free else "allowed"
    button = ("> Run <", "bold reverse") if selected else ("[ Run ]", "")
    return Text.assemble("  ", button, f"  {status}")


def _preview(game: Game, selected: int) -> str:
    if game.over:
        ending = f"You won with {game.hero.hp} HP" if game.won else f"You died at {game.xp} XP"
        return f"{ending}. Press v for a review, or Enter for a new game."
    if selected == RUN:
        return "Run: shuffle this room back into the deck, and deal another."
    card = game.room[selected]
    return f"{NAMES[card]}: {_outcome(game.hero, card)}."


def _outcome(hero: Hero, card: int) -> str:
    effect, change, after = forecast(hero, card)
    return {
        Effect.HEALS: f"heal {change}" if change else "wasted at full health",
        Effect.WASTED: "wasted after another potion",
        Effect.EQUIPS: f"DP {after.shield}" + f", in place of {hero.shield}" * (hero.shield > 0),
        Effect.HITS: f"lose {change}",
        Effect.BLOCKED: f"lose {change}; the shield then stops up to {after.wear - 1}",
        Effect.BREAKS: f"the shield breaks; lose {change}",
        Effect.FATAL: "fatal",
    }[effect]


def _unseen(game: Game) -> list[Text]:
    labels = ["Not yet seen", f"{len(game.deck)} cards", "", ""]
    donsols = sum(card in game.deck for card in DONSOLS)
    lines = []
    for suit, label in enumerate(labels):
        ranks = (
            rank if 13 * suit + number in game.deck else "·".rjust(len(rank))
            for number, rank in enumerate(RANKS)
        )
        row = f"{SUITS[suit]}  {'  '.join(ranks)}", COLOURS[cards.kind(13 * suit)]
        lines.append(Text.assemble((label.ljust(15), "dim"), row))
    lines[-1].append(f"    Donsols: {donsols}", DONSOL_COLOUR)
    return lines
