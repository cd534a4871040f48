"""What the cartridge has to say, by the row of its screen. It comes from the engine alone."""

from typing import NamedTuple

from ..common.menus import Line
from . import cards
from .cards import CARD_COUNT, DONSOLS, EMPTY
from .names import NAMES
from .progress import Progress
from .room_wording import setup
from .rules import Hero

CREDITS = [
    Line(5, "★ Donsol ★"),
    *(Line(8, "a card game by"), Line(10, "John Eternal")),
    *(Line(13, "earlier video games by"), Line(15, "Hundred Rabbits")),
    *(Line(19, "this independent version"), Line(21, "has its own code, art and")),
    *(Line(23, "music, under the MIT"), Line(25, "licence")),
]
# Here a slash ends a line.
RULES = (
    "Live through 54 cards./♥ potions heal you./♦ shields soften hits./"
    "♠♣ monsters hurt: J 11,/Q 13, K 15, A 17, and/a Donsol 21.",
    "♥ heals up to 21 HP./J to A are worth 11./A potion makes you sick:/"
    "the next is wasted, unless/you first pick a shield/or a monster.",
    "♦ takes its value off a/hit. J to A are worth 11./Once used, it stops only/"
    "monsters weaker than the/last. Any other breaks it/and hits in full.",
    "B runs to another room./Normal: not twice in a row/Easy: again if no monster/"
    "Hard: only if no monster/Expert: never/Redeal: free until a pick",
    "Your score is your XP./A win adds 3 for each HP/that you have left, and a/"
    "bonus of 120, less all the/HP that you lost on the/way, healed or not.",
)


class Lesson(NamedTuple):
    names: str  # Of its cards.
    hero: Hero
    text: str

    @property
    def room(self) -> tuple[int, ...]:
        ids = {cards.name(card): card for card in (*range(CARD_COUNT), EMPTY)}
        ids |= {"first": DONSOLS[0], "second": DONSOLS[1]}
        return tuple(ids[name] for name in self.names.split())


# fmt: off
LESSONS = (
    Lesson("7♥ Q♦ K♠ 4♣", Hero(21),
           "Four cards make a room./Pick them with A. Live/through all 54 to win."),
    Lesson("J♣ Q♠ K♣ A♠", Hero(12),
           "♠ ♣ monsters take your HP./A number hits for itself,/J 11, Q 13, K 15, A 17."),
    Lesson("3♥ 10♥ J♥ A♥", Hero(15, potion_sick=True),
           "♥ potions heal, up to 21./One makes you sick: another/straight after is wasted."),
    Lesson("5♦ J♦ K♦ A♦", Hero(21, 5),
           "♦ a shield takes its value/off each hit. A new one/replaces the one you hold."),
    Lesson("5♦ 9♠ 8♣ 9♣", Hero(17, 5, 9),
           "SP 9 5: this 5 stopped a 9./Now it holds against an 8,/but a 9 or more breaks it."),
    Lesson("first A♣ Q♣ second", Hero(21),
           "A Donsol hits for 21. Run/with B: the room goes back/and the deck is shuffled."),
    Lesson("2♥ J♠ Q♥ 8♦", Hero(21),
           "Normal: clear a room before/you run again. Easy: or/just its monsters."),
    Lesson("K♥ 3♦ empty 6♥", Hero(21),
           "Hard: run only from a room/with no monster left./Expert: never."),
    Lesson("10♠ 10♣ 7♠ 6♣", Hero(21),
           "Not every deal can be won,/but each numbered dungeon/on the title screen can."),
)
# fmt: on


def ending(progress: Progress, cursor: int) -> list[Line]:
    assert progress.saved
    (game, dungeon, _), score, best = progress.saved, progress.saved.score, progress.score_to_beat
    killer = game.room[cursor]
    fate = f"out alive with {game.hero.hp} HP" if game.won else f"slain by {NAMES[killer]}"
    standing = "★ new best" if score > best else f"- best {best}"
    lines = {17: fate, 19: f"{game.xp} XP, {setup(game, dungeon)}", 21: f"score {score} {standing}"}
    return [Line(*line) for line in lines.items()]


def rules(page: int) -> list[Line]:
    lines = [Line(7 + 2 * number, text) for number, text in enumerate(RULES[page].split("/"))]
    return [Line(4, "- paused -"), *lines]


def lesson(number: int) -> list[Line]:
    texts = [*LESSONS[number].text.split("/"), f"< {number + 1}/{len(LESSONS)} >   B:back"]
    return [Line(20 + 2 * line, text) for line, text in enumerate(texts)]
