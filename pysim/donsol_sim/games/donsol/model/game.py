"""`GAME`: the adapter through which `donsol play`, `solve`, `stats` and the like use this model.

The rules themselves, and the class `Game` that holds a game's state, are in rules.py. The commands
reach the model only through `GAME`, so if you rename something that is used here, change it here
too. docs/simulator.md describes the `Game` protocol that it meets.
"""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from donsol_sim import Model

from . import cards, dungeon_map, room, rules, script, search, wording
from .model import Donsol
from .progress import SavedGame
from .rules import Difficulty, Game


class Card(NamedTuple):
    name: str
    title: str
    kind: str
    value: int
    is_donsol: bool


class DonsolAdapter:
    name = "donsol"
    max_hp, room_size, run = rules.MAX_HP, rules.ROOM_SIZE, rules.RUN
    difficulties = tuple(Difficulty)
    move_words = script.MOVE_WORDS
    dungeons = dungeon_map.DUNGEONS
    dungeons_file = Path(__file__).with_name("dungeons.toml")

    start = staticmethod(script.game_for)
    face = staticmethod(rules.face)
    forecast = staticmethod(room.forecast)
    describe = staticmethod(rules.describe)
    solve = staticmethod(search.solve)
    guess = staticmethod(search.search_rooms)
    rules_are_stock = staticmethod(search.rules_are_stock)

    @cached_property
    def cards(self) -> list[Card]:
        return [*map(_card, range(cards.CARD_COUNT))]

    def new_model(self) -> Model:
        return Donsol()

    def new_game(self, code: int, difficulty: int, free_redeal: bool = False) -> Game:
        return rules.new_game(code, Difficulty(difficulty), free_redeal)

    def new_hero(self) -> rules.Hero:
        return rules.Hero()

    def may_run(self, difficulty: int, ran_last: bool, has_monster: bool) -> bool:
        return not rules.run_refusal(Difficulty(difficulty), ran_last, has_monster)

    def score(self, state: Game, hp_lost: int) -> int:
        return SavedGame(state, 0, hp_lost).score

    def setup_of(self, start: Game) -> str:
        return script.script_for(start, ()).setup

    def word_for(self, state: Game, move: int) -> str:
        return self.move_words[move]

    def move_for(self, state: Game, word: str) -> int:
        move = self.move_words.index(word)
        if refusal := state.refusal(move):
            raise ValueError(refusal.value)
        return move

    def on_screen(self, model: Model) -> tuple[Game, int] | None:
        assert isinstance(model, Donsol)
        return None if model.ui.code_is_unknown else (model.ui.game, model.ui.cursor)


def _card(card: int) -> Card:
    kind, value = cards.kind(card).value, cards.value(card)
    return Card(cards.name(card), wording.NAMES[card], kind, value, card in cards.DONSOLS)


GAME = DonsolAdapter()
