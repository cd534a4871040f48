"""Draws a game of Donsol as text, and has the help page and the words for each move's result.

It fits an 80×24 terminal, and grows if given card pictures. It can be read without colour.
"""

import math

from rich.text import Text

from donsol_sim.games.common.model.shuffle import format_code
from donsol_sim.games.common.terminal.view import Pictures, message_lines

from ..tools.protocol import EMPTY, MONSTER, POTION, SHIELD, DonsolGame, Hero, State

WIDTH, INSIDE, BAR_WIDTH = 78, 15, 21
SUIT_SIZE = 13
AROUND_PICTURES = 18, 19  # The columns and lines that the rest of the screen takes.
COLOURS = {POTION: "#ff8170", SHIELD: "#64b0ff", MONSTER: "#e4e4e4"}
DONSOL_COLOUR = "#f7c85a"
PLAIN_FRAME, CHOSEN_FRAME = tuple("┌─┐│└┘"), tuple("╔═╗║╚╝")
FIGURES = {
    POTION: ("[_]", "/   \\", "(~~~~~)"),
    SHIELD: (".-----.", "|  +  |", "\\___/"),
    MONSTER: ("(\\___/)", "( o o )", "\\VVV/"),
}
DONSOL_FIGURE = ("\\  |  /", "- (>.<) -", "/  |  \\")

RULES = """\
DONSOL, a game by John Eternal

Get through all {cards} cards alive. They come four at a time: a room. Pick its
cards in any order, and the next room is dealt. Each card is 1 XP.

♥ Potion    Heals its value, up to {max_hp} HP. J, Q, K and A are {J♥}. A potion
            straight after another is wasted, even in a new room.
♦ Shield    Replaces the one you hold. Its value is your DP. J to A are {J♦}.
♠ ♣ Monster Hits for its value: J {J♠}, Q {Q♠}, K {K♠}, A {A♠}, and a Donsol {Donsol}.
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


def rules(game: DonsolGame) -> str:
    """Return the help, with the numbers of the game's own rules."""
    values = {card.name: card.value for card in game.cards}
    return RULES.format(cards=len(game.cards), max_hp=game.max_hp, **values)


def picture(
    game: DonsolGame,
    state: State,
    selected: int,
    message: str,
    title: str = "",
    pictures: Pictures | None = None,
) -> Text:
    """Draw the whole screen. With `pictures`, the cards grow to the pictures' size."""
    parts = state.difficulty.name.title(), "free redeal" * state.free_redeal, title
    setup = " · ".join([*filter(None, parts), f"deal {format_code(state.code)}"])
    faces = [
        _card(game, card, slot, slot == selected, pictures) for slot, card in enumerate(state.room)
    ]
    room = [Text("  ").join(row) for row in zip(*faces, strict=True)]
    lines = [
        Text.assemble(("DONSOL", "bold"), (setup.rjust(WIDTH - 6), "dim")),
        Text(),
        *_gauges(game, state),
        *(_victory(len(room)) if state.won else (Text("  ") + row for row in room)),
        _run_button(game, state, selected == game.run),
        Text(),
        Text(_preview(game, state, selected), "bold"),
        *message_lines(message, WIDTH),
        *_unseen(game, state),
    ]
    return Text("\n", no_wrap=True).join(lines)


def describe_result(game: DonsolGame, state: State, move: int) -> str:
    """Say what the move did, given the state before it."""
    if move == game.run:
        return "The cards are dealt again." if state.run_is_free else "You ran to another room."
    card = state.room[move]
    return f"Picked {game.cards[card].name}: {_outcome(game, state.hero, card)}."


def _gauges(game: DonsolGame, state: State) -> list[Text]:
    hero = state.hero
    bar = ("█" * math.ceil(hero.hp * BAR_WIDTH / game.max_hp)).ljust(BAR_WIDTH, "·")
    health = Text.assemble((f"HP {hero.hp:2}/{game.max_hp} ", "bold"), (bar, COLOURS[POTION]))
    condition = f"stops up to {hero.wear - 1}" if hero.wear else "new" if hero.shield else "none"
    shield = Text.assemble((f"    DP {hero.shield:2} ", "bold"), f"({condition})".ljust(29))
    return [
        health + shield + Text(f"XP {state.xp:2}/{len(game.cards)}", "bold"),
        Text("         Sick: the next potion is wasted" * hero.potion_sick),
    ]


def _card(
    game: DonsolGame, number: int, slot: int, selected: bool, pictures: Pictures | None
) -> list[Text]:
    width = pictures.width if pictures else INSIDE
    if number == EMPTY:
        return [Text(" " * (width + 2))] * (4 + (pictures.height if pictures else 5))
    top_left, across, top_right, side, bottom_left, bottom_right = (
        CHOSEN_FRAME if selected else PLAIN_FRAME
    )
    card = game.cards[number]
    style = ("bold " if selected else "") + (
        DONSOL_COLOUR if card.is_donsol else COLOURS[card.kind]
    )
    name, figure = ("*", DONSOL_FIGURE) if card.is_donsol else (card.name, FIGURES[card.kind])
    face = [Text(line.center(width)) for line in (f" {name}".ljust(width), *figure, "")]
    caption = f"{name} {card.title}" if pictures else card.title  # A small picture blurs the rank.
    words = [Text(line.center(width)) for line in (caption, f"{card.kind} {card.value}")]
    inside = [*(pictures.rows(number) if pictures else face), *words]
    return [
        Text(top_left + across * width + top_right, style),
        *(Text.assemble(side, line, side, style=style) for line in inside),
        Text(bottom_left + f" {slot + 1} ".center(width, across) + bottom_right, style),
    ]


def _victory(height: int) -> list[Text]:
    banner = Text("*  *  *   The dungeon is yours   *  *  *".center(WIDTH), f"bold {DONSOL_COLOUR}")
    return [banner if line == height // 2 else Text() for line in range(height)]


def _run_button(game: DonsolGame, state: State, selected: bool) -> Text:
    if state.over:
        return Text()
    refusal = state.refusal(game.run)
    status = (
        f"no: {refusal.value}" if refusal else "free redeal" if state.run_is_free else "allowed"
    )
    button = ("> Run <", "bold reverse") if selected else ("[ Run ]", "")
    return Text.assemble("  ", button, f"  {status}")


def _preview(game: DonsolGame, state: State, selected: int) -> str:
    if state.over:
        ending = f"You won with {state.hero.hp} HP" if state.won else f"You died at {state.xp} XP"
        return f"{ending}. Press v for a review, or Enter for a new game."
    if selected == game.run:
        return "Run: shuffle this room back into the deck, and deal another."
    card = state.room[selected]
    return f"{game.cards[card].title}: {_outcome(game, state.hero, card)}."


def _outcome(game: DonsolGame, hero: Hero, card: int) -> str:
    effect, change, after = game.forecast(hero, card)
    return {
        "HEALS": f"heal {change}" if change else "wasted at full health",
        "WASTED": "wasted after another potion",
        "EQUIPS": f"DP {after.shield}" + f", in place of {hero.shield}" * (hero.shield > 0),
        "HITS": f"lose {change}",
        "BLOCKED": f"lose {change}; the shield then stops up to {after.wear - 1}",
        "BREAKS": f"the shield breaks; lose {change}",
        "FATAL": "fatal",
    }[effect.name]


def _unseen(game: DonsolGame, state: State) -> list[Text]:
    labels = ["Not yet seen", f"{len(state.deck)} cards", "", ""]
    donsols = sum(game.cards[card].is_donsol for card in state.deck)
    lines = []
    for suit, label in enumerate(labels):
        cards = game.cards[SUIT_SIZE * suit : SUIT_SIZE * (suit + 1)]
        ranks = (
            card.name[:-1] if number in state.deck else "·".rjust(len(card.name) - 1)
            for number, card in enumerate(cards, SUIT_SIZE * suit)
        )
        row = f"{cards[0].name[-1]}  {'  '.join(ranks)}", COLOURS[cards[0].kind]
        lines.append(Text.assemble((label.ljust(15), "dim"), row))
    lines[-1].append(f"    Donsols: {donsols}", DONSOL_COLOUR)
    return lines
