"""The words on the table: what the last moves did, and what the selected one would do."""

from . import rivals
from .progress import Logged
from .rules import DEATH, Action, Game, Move, Refusal

WIDTH = 30
GOAL = "Have the most points when", "Death is drawn, and you win."
ACTIONS = "draw a card", "play a card", "ice 3 alike", "skip"
# These may name the selected card.
OUTCOMES = {
    Action.PLAY: "burns a pair of {}s",
    Action.ICE: "destroys every {}",
    Action.SKIP: "ends your turn with no move",
}
REFUSALS = {
    Refusal.FULL: "row is full: play, ice or skip",
    Refusal.NOT_HELD: "you hold no cards: draw one",
    Refusal.NO_COPY: "no other {} to burn",
    Refusal.TOO_FEW: "needs three alike in your row",
    Refusal.MUST_MOVE: "all skipped, so you must move",
}


def headline(game: Game, log: tuple[Logged, ...]) -> Logged | None:
    """Return the last move. A person among four gets the last that may have hurt, if one did."""
    if len(game.players) == 4 and not game.over and not game.players[game.seat]:
        for move in log:
            if move.action is Action.ICE or (move.action, move.detail) == (Action.PLAY, game.seat):
                return move
    return log[0] if log else None


def last_two(game: Game, log: tuple[Logged, ...]) -> tuple[str, str]:
    if not log:
        return GOAL
    return report(game, log[1]) if log[1:] else "", report(game, log[0])


def report(game: Game, move: Logged) -> str:
    who, card = rivals.table_name(game.players, move.seat), move.card
    match move.action:
        case Action.DRAW if card == DEATH:
            return f"{who} drew Death"
        case Action.DRAW:
            return f"{who} drew {'an' if card in (8, 11) else 'a'} {card}"
        case Action.PLAY:
            burnt = "a pair" if move.detail == move.seat else f"{_whose(game, move.detail)} {card}"
            return _with_unit(f"{who} burned {burnt} for {card}")
        case Action.ICE:
            return _with_unit(f"{who} iced every {card} for {move.detail}")
        case Action.SKIP:
            return f"{who} skipped"


def advice(game: Game, selected: Move) -> str:
    if game.over:
        return "that ends the game"
    if game.players[game.seat]:
        return f"{rivals.table_name(game.players, game.seat)} is thinking..."
    if refusal := game.refusal(selected):
        return REFUSALS[refusal].format(selected.card)
    if selected.action is Action.DRAW and game.death_is_near:
        return "the Death card ends the game"
    if selected.action is Action.DRAW:
        return f"{_whose(game, game.seat)} turn. < > picks a card"
    return OUTCOMES[selected.action].format(selected.card)


def line_for(action: Action, game: Game, selected: Move) -> tuple[str, bool]:
    """Return an action's text, and whether it is allowed: with the selected card, or with any."""
    move = Move(action, selected.card)
    if selected.action not in (Action.PLAY, Action.ICE):
        is_allowed = any(legal.action is action for legal in game.legal_moves())
    elif points := game.points(move):
        return f"{action.name} {move.card}: +{points} pts", True
    else:
        is_allowed = not game.refusal(move)
    if action is Action.DRAW and is_allowed and game.death_is_near:
        return "draw, risk Death", True
    return ACTIONS[action], is_allowed


def _with_unit(line: str) -> str:
    return whole if len(whole := f"{line} pts") <= WIDTH else line


def _whose(game: Game, seat: int) -> str:
    name = rivals.table_name(game.players, seat)
    return "your" if name == rivals.YOU else f"{name}'s"
