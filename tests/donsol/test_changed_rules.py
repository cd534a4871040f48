"""The solver and the numbered dungeons, in copies whose rules have been changed."""

import re
from functools import partial
from pathlib import Path
from random import Random

import pytest
from test_solver import can_win

from donsol_sim import Console, DonsolError
from donsol_sim.console.target import Target
from donsol_sim.games.donsol.model import search
from donsol_sim.games.donsol.model.dungeon_map import DUNGEONS
from donsol_sim.games.donsol.model.game import GAME
from donsol_sim.games.donsol.model.rules import Difficulty, new_game
from donsol_sim.games.donsol.model.search import search_moves
from donsol_sim.games.donsol.terminal import view
from donsol_sim.games.donsol.tools import dungeons, grades, review, stats
from donsol_sim.games.finding import game_findings, load_game, model_files, model_upgrade
from donsol_sim.model.loading import load_module
from donsol_sim.nes.cpu.cores import CoreName
from donsol_sim.progress import no_progress
from donsol_sim.verification.rom_under_test import RomUnderTest
from donsol_tools.build.builder import build
from donsol_tools.build.cartridge import STOCK, copy_cartridge, find_cartridge
from donsol_tools.errors import CheckFailed
from donsol_tools.files import write_all
from stored import unpack
from support import donsol, donsol_json, replace_in

CART = Path("cart")
ASSEMBLY, LIST = CART / "dungeons.s", CART / "model/donsol/dungeons.toml"
copied_game = partial(load_game, str(CART))

VARIANTS = {
    "the last card stays": [
        ("room.count(EMPTY) < ROOM_SIZE:", "room.count(EMPTY) < ROOM_SIZE - bool(self.deck):"),
        ("deal(self.deck)", "deal(self.deck + tuple(c for c in room if c != EMPTY))"),
    ],
    "rooms of three": [("ROOM_SIZE = 4", "ROOM_SIZE = 3")],
    "rooms of five": [("ROOM_SIZE = 4", "ROOM_SIZE = 5")],
    "a run with one card left": [("self.run_is_free else", "self.room.count(EMPTY) == 3 else")],
    "no run after a pick": [("if self.over:", "if self.over or (move == RUN and self.xp % 4):")],
    "the deck turns over": [("deal(self.deck)", "deal(self.deck[::-1])")],
    "a win at 52 XP": [("self.xp == CARD_COUNT", "self.xp >= 52")],
    "XP heals": [("face(self.hero,", "face(self.hero._replace(hp=self.hero.hp + self.xp % 2),")],
    "the weak dodge": [
        ("    if shield and", "    if hp < 4:\n        return hero\n    if shield and")
    ],
}
WEAKER = [("MAX_HP = 21", "MAX_HP = 20")]


def copied_rules():
    return load_module(CART / "model").donsol.rules


def unpack_old_copy():
    """Unpack a copy by ba43fe2. It has no GAME, and its solver knows only the stock rules."""
    (unpack("ba43fe2") / "donsol-copy").rename(CART)


def copy_with(changes, old=False):
    if old:
        unpack_old_copy()
        write_all(CART, model_upgrade(CART, "donsol"))
    else:
        stock = find_cartridge("donsol")
        copy_cartridge(stock, CART, False, model_files(stock))
    for change in changes:
        replace_in(CART / "model/donsol/rules.py", *change)


def endgame(rules, seed):
    rng = Random(seed)
    deck, room = rules.deal(tuple(rng.sample(range(54), 7)))
    start = rules.new_game(seed, rules.Difficulty.EXPERT)
    return start._replace(deck=deck, room=room, hero=rules.Hero(rng.randint(3, 21)), xp=47)


def test_the_stock_rules_are_those_that_the_quick_search_is_tested_against():
    assert search.rules_digest() == search.STOCK_DIGEST, "update it once test_solver.py passes"


@pytest.mark.parametrize("old", [False, True])
def test_a_copy_has_the_stock_rules_until_its_code_changes(old):
    copy_with([("class Hero(NamedTuple):", 'class Hero(NamedTuple):  # Mine.\n    """Me."""')], old)
    assert copied_game().rules_are_stock()
    replace_in(CART / "model/donsol/cards.py", "return 21", "return 20")
    assert not copied_game().rules_are_stock()


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b""])
def test_an_upgrade_adds_two_modules_and_one_line(ending):
    unpack_old_copy()
    package = CART / "model/__init__.py"
    package.write_bytes(before := package.read_bytes().rstrip() + b"  # No GAME = yet." + ending)
    with pytest.raises(DonsolError, match=r"has no `GAME`.*`donsol upgrade .*cart`"):
        copied_game()
    files = model_upgrade(CART, "donsol")
    assert [*files] == ["model/__init__.py", "model/donsol/game.py", "model/donsol/search.py"]
    write_all(CART, files)
    assert package.read_bytes().startswith(before) and copied_game().max_hp == 21
    assert model_upgrade(CART, "donsol") == {}


def test_an_upgrade_does_not_overwrite_a_file_of_the_users():
    unpack_old_copy()
    (CART / "model/donsol/search.py").write_text("mine = 1\n")
    with pytest.raises(DonsolError, match=r"search\.py is in the way"):
        model_upgrade(CART, "donsol")


def test_an_upgrade_keeps_a_solver_that_the_copy_has_already():
    copy_with([])
    (CART / "model/donsol/game.py").unlink()
    (CART / "model/__init__.py").write_text("from .donsol.model import Donsol\n")
    replace_in(CART / "model/donsol/search.py", "\n", "\n\n")
    assert [*model_upgrade(CART, "donsol")] == ["model/__init__.py", "model/donsol/game.py"]


@pytest.mark.parametrize(
    ("file", "name", "words"),
    [
        ("donsol/game.py", "may_run", "GAME has no `may_run`"),
        ("donsol/game.py", "setup_of", "GAME has no `setup_of`"),
        ("donsol/rules.py", "run_is_free", "a game's state has no `run_is_free`"),
        ("__init__.py", "as GAME", "add the line `from .donsol.game import GAME as GAME`"),
    ],
)
def test_a_copy_that_lacks_a_part_is_told_which(file, name, words):
    copy_with([])
    path = CART / "model" / file
    path.write_text(path.read_text().replace(name, f"{name}_renamed"))
    with pytest.raises(DonsolError, match=words):
        copied_game()


def test_a_copy_of_drahkarin_plays_by_its_own_rules():
    stock = find_cartridge("drahkarin")
    copy_cartridge(stock, CART, False, model_files(stock))
    replace_in(CART / "model/drahkarin/rules.py", "(0,) * seats", "(900,) * seats")
    rows = donsol_json("stats", CART, "--games", 1)["rows"]
    assert min(row["mean_score"] for row in rows) >= 900
    assert "only for donsol" in donsol("solve", "1", "--cart", CART, status=2).stderr


def test_both_searches_agree_on_the_stock_rules():
    games = [new_game(code, level) for code in range(8) for level in list(Difficulty)[2:]]
    answers = [search.solve(game).winnable for game in games]
    assert answers == [search_moves(game, search.ROOM_LIMIT).winnable for game in games]
    assert {*answers} == {True, False}
    assert search_moves(new_game(0), 3).winnable is None


# With runs there is no end to the states, so those are left out.
@pytest.mark.parametrize("variant", [name for name in VARIANTS if "one card" not in name])
def test_the_solver_agrees_with_trying_everything(variant):
    copy_with(VARIANTS[variant])
    rules = copied_rules()
    games = [endgame(rules, seed) for seed in range(25)]
    found = [*map(copied_game().solve, games)]
    assert [each.winnable for each in found] == [*map(can_win, games)]
    wins = [search.play_out(game, each.moves).won for game, each in zip(games, found, strict=True)]
    assert wins == [each.winnable for each in found] and {*wins} == {True, False}


@pytest.mark.parametrize(
    ("variant", "level", "code"),
    [
        ("the last card stays", "EXPERT", 0),
        ("a run with one card left", "EXPERT", 0),
        ("rooms of three", "NORMAL", 1),
        ("rooms of five", "NORMAL", 1),
    ],
)
def test_every_tool_finds_the_win_in_a_copy_with_the_first_solver(variant, level, code):
    copy_with(VARIANTS[variant], old=True)
    rules = copied_rules()
    game = start = rules.new_game(code, rules.Difficulty[level])
    report = donsol_json("solve", f"{code:X}", "--cart", CART, "--difficulty", level)
    for word in report["moves"]:
        game = game.play(rules.RUN if word == "run" else int(word) - 1)
    assert game.won
    assert stats.solved(copied_game(), start, None).won
    found = review.review(copied_game(), start, [0])
    assert found.winnable and found.moves[0].chance is None


def test_a_player_whose_move_is_refused_plays_on():
    copy_with(VARIANTS["no run after a pick"])
    rules = copied_rules()
    asked = iter(range(60))

    def runner(observation, rng):
        next(asked)
        return [rules.RUN]

    assert stats.played_by(runner, copied_game(), rules.new_game(1), None).score > 1


def test_solve_takes_the_copy_that_it_stands_in():
    copy_with([("MAX_HP = 21", "MAX_HP = 1")])
    assert donsol_json("solve", "1", cwd=CART)["winnable"] is False


def keep_five_dungeons():
    """So that a test is quick. The files are also as another editor might save them."""
    lists = {level.name.lower(): [f"{n:08X}" for n in DUNGEONS[level][:5]] for level in Difficulty}
    top = ASSEMBLY.read_text().partition("\neasy:")[0].replace("COUNT = 100", "COUNT = 5")
    tables = [f"{name}: .dword ${', $'.join(codes)} ; é $1" for name, codes in lists.items()]
    ASSEMBLY.write_bytes("\r\n".join([top, *tables, ""]).encode("latin-1"))
    LIST.write_text("".join(f'{name} = "{" ".join(c)}"  # a face\n' for name, c in lists.items()))


@pytest.mark.slow_after(1)
@pytest.mark.parametrize("old", [False, True])
def test_dungeons_replaces_only_what_cannot_be_won(old):
    copy_with(WEAKER, old)
    keep_five_dungeons()
    rules, expected = copied_rules(), {path: path.read_bytes() for path in (ASSEMBLY, LIST)}
    lost = [
        code for code in DUNGEONS[3][:5] if not can_win(rules.new_game(code, Difficulty.EXPERT))
    ]
    replaced = donsol_json("dungeons", cwd=CART)["replaced"]
    assert lost and [int(row["old"], 16) for row in replaced] == lost
    for row in replaced:
        assert can_win(rules.new_game(int(row["new"], 16), Difficulty.EXPERT))
        for path, text in expected.items():
            expected[path] = text.replace(row["old"].encode(), row["new"].encode())
    assert "nothing was changed" in donsol("dungeons", CART).stdout
    assert {path: path.read_bytes() for path in expected} == expected
    assert (CART / "grades.s").exists() != old


@pytest.mark.slow
def test_dungeons_grades_anew_when_a_rule_changes_the_scores(monkeypatch):
    copy_with([("min(MAX_HP, hp + value)", "min(MAX_HP, hp + value + 1)")])
    keep_five_dungeons()
    monkeypatch.setattr(grades, "TRIES", 20)
    monkeypatch.setattr(grades, "EXACT_TRIES", 60)
    before, assembly = grades.read_grades(copied_game()), (CART / "grades.s").read_text()
    assert donsol_json("dungeons", CART)["regraded"]
    after = grades.read_grades(copied_game())
    for name, floor in after.journey.items():
        percents = [after.dungeons[name][number - 1].percent_won for number in floor]
        assert (sorted(floor), sorted(percents, reverse=True)) == ([1, 2, 3, 4, 5], percents)
    tops = [sum(row.top_score for row in each.dungeons["expert"][:5]) for each in (before, after)]
    assert tops[0] < tops[1] and (CART / "grades.s").read_text() != assembly
    assert not donsol_json("dungeons", CART)["regraded"]


@pytest.mark.slow
def test_the_check_fails_until_the_dungeons_are_mended_and_built():
    def checked(rom):
        replace_in(CART / "model/__init__.py", "\n", "\n\n")  # So that it is loaded anew.
        return dungeons.check_dungeons(copied_game(), Console(rom, "fast"), "my cart", no_progress)

    copy_with(WEAKER)
    keep_five_dungeons()
    replace_in(CART / "records.s", "= DUNGEON_COUNT", ">= DUNGEON_COUNT")
    rom = build(find_cartridge(str(CART)), Path("before")).rom
    found = checked(rom)
    assert not found.ok
    assert re.search(r"on Expert cannot be won.*`donsol dungeons 'my cart'`", found.message)
    dungeons.replace_unwinnable(copied_game(), CART, no_progress)
    assert not (found := checked(rom)).ok and "in the ROM" in found.message
    found = checked(build(find_cartridge(str(CART)), Path("after")).rom)
    assert found.ok and found.figures == {"cases": 20}


@pytest.mark.slow
def test_prove_fails_a_copy_with_a_dungeon_that_cannot_be_won():
    copy_with(WEAKER)
    replace_in(CART / "hero.inc", *WEAKER[0])
    checks = donsol_json("prove", CART, status=1)["checks"]
    assert [name for name, check in checks.items() if not check["ok"]] == [
        dungeons.CHECK_NAME,
        grades.CHECK_NAME,
    ]
    assert "`donsol dungeons cart`" in checks[dungeons.CHECK_NAME]["message"]


@pytest.mark.slow
def test_prove_checks_the_dungeons_of_an_older_copy_too(rom):
    copy_with(WEAKER, old=True)
    under_test = RomUnderTest.of_rom(Target(rom, CoreName.FAST), CART / "model")
    assert [found.ok for found in game_findings(under_test, "cart", no_progress)] == [False]


def test_prove_does_not_pass_the_dungeons_of_a_copy_that_needs_an_upgrade(rom):
    unpack_old_copy()
    under_test = RomUnderTest.of_rom(Target(rom, CoreName.FAST), CART / "model")
    (found,) = game_findings(under_test, "cart", no_progress)
    assert not found.ok and re.search("`donsol upgrade .*cart`", found.message)


def test_a_dungeon_that_the_solver_gave_up_on_does_not_pass(rom, monkeypatch):
    monkeypatch.setattr(GAME, "solve", partial(search.solve, room_limit=1))
    found = dungeons.check_dungeons(GAME, Console(rom, "fast"), "donsol", no_progress)
    assert not found.ok and "limit" in found.message


@pytest.mark.slow
def test_the_stock_dungeons_can_all_be_won_and_stay(monkeypatch):
    written = {}
    monkeypatch.setattr(dungeons, "write_all", lambda folder, files: written.update(files))
    assert dungeons.replace_unwinnable(GAME, STOCK / "donsol", no_progress) == [] and not written


def refusal_of_dungeons(kind):
    before = ASSEMBLY.read_bytes(), LIST.read_bytes()
    with pytest.raises(kind) as refusal:
        dungeons.replace_unwinnable(copied_game(), CART, no_progress)
    assert (ASSEMBLY.read_bytes(), LIST.read_bytes()) == before
    return str(refusal.value)


def test_rules_that_leave_too_few_wins_change_nothing(monkeypatch):
    copy_with([("MAX_HP = 21", "MAX_HP = 3")])
    monkeypatch.setattr(dungeons, "GIVE_UP_ROOMS", 200)
    assert "too few deals that can be won on Expert" in refusal_of_dungeons(CheckFailed)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (f"{DUNGEONS[3][0]:08X}", f"{DUNGEONS[3][1]:08X}", "both can be won"),
        (f"${DUNGEONS[3][0]:08X}", "1234", "has 99 codes for expert"),
        ("hard:", "tough:", "no list of deal codes in hex that is named hard"),
    ],
)
def test_an_edit_by_hand_is_not_overwritten(old, new, words):
    copy_with([])
    replace_in(ASSEMBLY, old, new)
    assert words in refusal_of_dungeons(DonsolError)


def test_a_copy_with_no_model_never_changes_the_stock_list(monkeypatch):
    copy_cartridge(find_cartridge("donsol"), CART, art_only=False)
    replace_in(ASSEMBLY, f"{DUNGEONS[3][0]:08X}", "00000000")
    won = search.Solution(True, [], 1, 54)
    lost = won._replace(winnable=False)
    monkeypatch.setattr(GAME, "solve", lambda game: lost if game.code == DUNGEONS[3][0] else won)
    monkeypatch.setattr(dungeons, "write_all", None)
    with pytest.raises(DonsolError, match="no model of its own"):
        dungeons.replace_unwinnable(copied_game(), CART, no_progress)


def test_the_order_of_the_journey_s_lines_changes_nothing():
    copy_with([])
    path, before = CART / "model/donsol/grades.toml", (CART / "grades.s").read_bytes()
    easy = re.search(r"easy = \[.+\n", path.read_text())[0]
    replace_in(path, easy, "")
    replace_in(path, "\n\n# For each", f"\n{easy}\n# For each")
    assert grades.regrade(copied_game(), DUNGEONS, CART, no_progress) == []
    replace_in(path, "[57, 20,", "[20, 57,")
    assert grades.regrade(copied_game(), DUNGEONS, CART, no_progress) == ["grades.s"]
    assert (CART / "grades.s").read_bytes() == before.replace(b".byte 57, 20,", b".byte 20, 57,")
    for wrong in "[57, 57,", "[101, 57,":
        path.write_text(re.sub(r"\[\d+, 57,", wrong, path.read_text(), count=1))
        with pytest.raises(DonsolError, match="5 different numbers from 1 to 100"):
            grades.read_grades(copied_game())


def test_the_terminal_s_help_follows_the_rules():
    copy_with(WEAKER)
    replace_in(CART / "model/donsol/cards.py", '"A": 17', '"A": 19')
    assert "up to 20 HP" in (words := view.rules(copied_game())) and "A 19," in words
