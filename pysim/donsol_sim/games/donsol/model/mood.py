"""Chooses the walls' colour and the music, from the cards left, any Donsol in the room, and HP."""

from typing import NamedTuple

from .cards import CARD_COUNT, DONSOLS
from .rules import Game, Hero

LOW_HP = 5  # At or below this, the hero is in danger.


class Depth(NamedTuple):
    least_deck_size: int
    theme: str
    tint: int


DEPTHS = (
    Depth(38, "dungeon", 0),
    Depth(26, "caves", 1),
    Depth(14, "crypt", 2),
    Depth(0, "abyss", 3),
)


def depth(game: Game) -> Depth:
    return next(depth for depth in DEPTHS if len(game.deck) >= depth.least_deck_size)


def has_donsol(game: Game) -> bool:
    return any(card in DONSOLS for card in game.room)


def is_in_danger(hero: Hero, xp: int) -> bool:
    return 0 < hero.hp <= LOW_HP and xp < CARD_COUNT


def tint(game: Game) -> int:
    """Return the depth's tint, or the abyss's while a Donsol is in the room."""
    return (DEPTHS[-1] if has_donsol(game) else depth(game)).tint


def theme(game: Game) -> str:
    if has_donsol(game):
        return "donsol"
    return "heartbeat" if is_in_danger(game.hero, game.xp) else depth(game).theme
