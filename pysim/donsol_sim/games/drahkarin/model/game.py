"""`GAME`: the adapter through which `donsol play`, `stats` and `preview` use this model.

The rules themselves, and the class `Game` that holds a game's state, are in rules.py. The commands
reach the model only through `GAME`, so if you rename something that is used here, change it here
too. docs/simulator.md describes the `Game` protocol that it meets.
"""

from collections.abc import Sequence

from donsol_sim import Model

from . import computers, rivals, rules, script
from .model import Drahkarin
from .rules import Action, Game, Move, Player


class DrahkarinAdapter:
    name = "drahkarin"
    cards, card_names = rules.CARDS, rules.NAMES
    slot_size, ice_needs = rules.SLOT_SIZE, rules.ICE_NEEDS

    start = staticmethod(script.game_for)
    word_for = staticmethod(script.word_for)
    parse_seats = staticmethod(script.parse_seats)
    seat_name = staticmethod(rivals.name)

    def new_model(self) -> Model:
        return Drahkarin()

    def new_game(self, code: int, players: Sequence[int], decks: int) -> Game:
        return rules.new_game(code, tuple(map(Player, players)), decks)

    def setup_of(self, start: Game) -> str:
        return script.script_for(start, ()).setup

    def move_for(self, state: Game, word: str) -> Move:
        by_computer = state.players[state.seat] and not state.over
        for move in [computers.choose(state)] if by_computer else state.legal_moves():
            if script.word_for(state, move) == word:
                return move
        raise ValueError(f"{word!r} is not a legal move")

    def move(self, action: str, card: int) -> Move:
        return Move(Action[action], card if action in ("PLAY", "ICE") else 0)

    def choose(self, state: Game, level: int) -> Move:
        return computers.choose(state, Player(level))

    def player_label(self, player: int) -> str:
        return Player(player).label

    def describe_last_move(self, state: Game) -> str:
        return rules.describe(state.last, rivals.name(state, state.last.seat)) if state.last else ""


GAME = DrahkarinAdapter()
