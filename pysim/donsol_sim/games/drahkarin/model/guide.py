"""The first game: its stacked deal, and the move that the guide asks for in each turn."""

from typing import NamedTuple

from .rules import DEATH, DRAW, Action, Game, Move, new_game

SLOTS = (3, 5, 9), (1, 2, 6)
DRAWS = 9, 5, 3, 4, 9, 9, 8, 10, 7, DEATH  # By both players, in turn.


class Lesson(NamedTuple):
    move: Move
    upper: str
    lower: str


TURNS = (
    Lesson(DRAW, "The top row is your cards. You", "score by matching them."),
    Lesson(Move(Action.PLAY, 5), "Grub drew a 5. Play your 5 to", "burn both and score 5 points."),
    Lesson(DRAW, "Keep your pair of nines. Three", "alike will score far more."),
    Lesson(DRAW, "Ouch! Grub played a 3. That", "burned yours and scored 3."),
    Lesson(Move(Action.ICE, 9), "Ice spends one of three alike.", "The 3 nines left pay 18 each."),
    Lesson(DRAW, "A row holds 15 cards. Those", "left at the end score nothing."),
    Lesson(DRAW, "A skull: Death may be next.", "It ends the game. You lead!"),
)


def first_game() -> Game:
    """Return the deal of code 0, with other slots, and a pile that ends at the first risky draw."""
    game = new_game(0)
    return game._replace(slots=SLOTS, pile=game.pile[: game.death_zone - 1] + DRAWS[::-1])


def instruction(turn: int, selected: Move) -> str:
    """Return which button the person should press next."""
    action, card = TURNS[turn].move
    has_cursor = selected.action in (Action.PLAY, Action.ICE)
    if card and not (has_cursor and selected.card == card):
        return f"press < or > to pick your {card}"
    if selected.action is not action:
        return f"press up or down to pick {action.name}"
    return f"press A to {action.name}{'' if turn else ', start to quit'}"
