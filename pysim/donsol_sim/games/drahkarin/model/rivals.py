"""The players' names. A computer's name depends on its level and its seat."""

from collections.abc import Sequence

from .rules import Game, Player

NAMES = {
    Player.PERSON: ("P1", "P2", "P3", "P4"),
    Player.LEVEL_1: ("Nog", "Grub", "Snik", "Mud"),
    Player.LEVEL_2: ("Garm", "Brak", "Rex", "Ash"),
    Player.LEVEL_3: ("Orm", "Ysa", "Veil", "Rime"),
}
KINDS = "person", "goblin ★", "imp ★★", "frost mage ★★★"  # By Player.
YOU = "you"


def name(game: Game, seat: int) -> str:
    return NAMES[game.players[seat]][seat]


def table_name(players: Sequence[Player], seat: int) -> str:
    """Return the name on the cartridge, which speaks to a person who plays alone."""
    is_alone = not players[seat] and players.count(Player.PERSON) == 1
    return YOU if is_alone else NAMES[players[seat]][seat]
