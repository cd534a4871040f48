"""Tells `verify` where the cartridge keeps its state, and what its screen has to show."""

from collections.abc import Callable, Iterator

from donsol_sim.conformance.adapter import (
    Expectation,
    Script,
    Step,
    in_palette,
    palettes_probe,
    ram_probe,
    tiles_probe,
)
from donsol_sim.console.console import Console
from donsol_sim.games.donsol import cards, planner, script
from donsol_sim.games.donsol.cards import CARD_COUNT, EMPTY
from donsol_sim.games.donsol.rules import ROOM_SIZE, Game, Hero
from donsol_sim.games.donsol.script import Seat

TITLE, PLAYING, LOST, WON = range(4)
OPTIONS = ("screen", "difficulty", "free_redeal")
PROGRESS = ("hp", "shield", "shield_wear", "potion_sick", "ran_last", "xp", "cursor", "deck_count")
FONT = "".join(map(chr, range(32, 96)))
EMPTY_CELL = CARD_COUNT + 1  # In the picture "cards", after the back.
WEAR_MARKS = {0: "", 11: "J", 13: "Q", 15: "K", 17: "A", 21: "*"}


class Adapter:
    def plan(self, seed: int) -> Script:
        return planner.plan(seed)

    def steps(self, words: Script, /) -> Iterator[Step]:
        return script.steps(words)

    def checker(self, nes: Console) -> Callable[[Seat], list[Expectation]]:
        return _Checker(nes).expectations


class _Checker:
    """Takes tile numbers from the asset compiler's tables, and nothing from the ROM's code."""

    def __init__(self, nes: Console) -> None:
        self.options = [ram_probe(nes, label, 1, _number) for label in OPTIONS]
        self.progress = [ram_probe(nes, label, 1, _number) for label in PROGRESS]
        self.code = ram_probe(nes, "deal_code", 4, lambda data: data[::-1].hex().upper())
        self.room = ram_probe(nes, "room", ROOM_SIZE, _card_names)
        self.deck = ram_probe(nes, "deck", CARD_COUNT, _card_names)
        self.dice = ram_probe(nes, "random_state", 5, bytes.hex)

        self.font = nes.read("art_font", len(FONT))
        self.to_tiles = bytes.maketrans(FONT.encode(), self.font)
        self.hud = [
            tiles_probe(f"{name} on screen", nes.address(f"HUD_{name}_AT"), width, 1, self._text)
            for name, width in (("HP", 2), ("SP", 5), ("XP", 2))
        ]

        columns, rows = nes.address("ART_CARDS_COLUMNS"), nes.address("ART_CARDS_ROWS")
        cells = {card: card for card in range(CARD_COUNT)} | {EMPTY: EMPTY_CELL}
        self.faces = {
            card: nes.read(f"art_cards+{cell * columns * rows}", columns * rows)
            for card, cell in cells.items()
        }
        self.slots = []
        for slot in range(ROOM_SIZE):
            at = nes.address("CARDS_AT") + slot * nes.address("CARD_PITCH")
            tiles = tiles_probe(f"card {slot + 1} on screen", at, columns, rows, self._face)
            colours = palettes_probe(f"the palette of card {slot + 1}", tiles)
            self.slots.append(
                {
                    card: [
                        (tiles, self.faces[card]),
                        in_palette(colours, nes.peek(f"art_cards_palettes+{cell}")),
                    ]
                    for card, cell in cells.items()
                }
            )

    def expectations(self, seat: Seat) -> list[Expectation]:
        game = seat.game
        screen = TITLE if seat.on_title else LOST if game.lost else WON if game.won else PLAYING
        options = (screen, game.difficulty, game.free_redeal)
        if seat.on_title:
            return [(probe, bytes([n])) for probe, n in zip(self.options, options, strict=True)]
        # HP and the like come before `screen`, which only follows from them.
        numbers = (*game.hero, game.ran_last, game.xp, seat.cursor, len(game.deck), *options)
        found = [
            (self.code, game.code.to_bytes(4, "little")),
            *zip(self.progress + self.options, map(_BYTES.__getitem__, numbers), strict=True),
            (self.room, bytes(game.room)),
            (self.deck, bytes(game.deck)),
            (self.dice, bytes(game.dice)),
        ]
        for probe, text in zip(self.hud, _hud_texts(game), strict=True):
            found.append((probe, text.encode().translate(self.to_tiles)))
        for slot, card in zip(self.slots, game.room, strict=True):
            found += slot[card]
        return found

    def _text(self, tiles: bytes) -> str:
        return repr("".join(FONT[self.font.index(t)] if t in self.font else "?" for t in tiles))

    def _face(self, tiles: bytes) -> str:
        matches = (cards.name(card) for card, face in self.faces.items() if face == tiles)
        return next(matches, "no card's picture")


_BYTES = [bytes([number]) for number in range(256)]


def _hud_texts(game: Game) -> tuple[str, str, str]:
    return f"{game.hero.hp:2}", _shield_text(game.hero), f"{game.xp:2}"


def _shield_text(hero: Hero) -> str:
    return f"{WEAR_MARKS.get(hero.wear, hero.wear):>2} {hero.shield:2}"


def _number(data: bytes) -> str:
    return str(data[0])


def _card_names(data: bytes) -> str:
    names = (cards.name(c) if c < CARD_COUNT or c == EMPTY else f"${c:02X}" for c in data)
    return f"[{' '.join(names)}]"
