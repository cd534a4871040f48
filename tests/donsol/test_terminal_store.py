"""What the terminal game keeps between runs. FFFFFFFF kills whoever picks 1, 2 and 3."""

import shutil
from pathlib import Path

import pytest

from donsol_sim.games.common.terminal_store import Store
from donsol_sim.games.donsol.terminal import make_app
from support import donsol, screens_after

FILE = Path("kept/donsol.json")
DEADLY = 0xFFFFFFFF


def opened(code=DEADLY, resume=True, **options):
    (app := make_app(code, **options)).use("donsol", Store.of("donsol"), resume)
    return app


def records():
    return " ".join(donsol("play", "--records").stdout.split())


def test_a_game_goes_on_with_its_undo_and_its_title():
    screens_after(first := opened(None, dungeon=3), "1 r")
    screens_after(opened(9, resume=False), "h")  # Only a move replaces it.
    second = opened(9)
    assert second.history == first.history
    resumed, undone = screens_after(second, "", "u")
    assert ("dungeon 3" in resumed, "Your game goes on" in resumed) == (True, True)
    assert ("Move taken back" in undone, len(opened(9).moves)) == (True, 1)


def test_a_game_counts_once_and_only_without_help():
    screens_after(opened(), "1 2 3 u 3")
    assert "Normal 1 0 2" in records()
    screens_after(opened(), "h 1 2")
    screens_after(opened(), "3")
    assert "Normal 1 0 2" in records()
    assert opened(9).game.code == 9


def test_two_windows_keep_each_others_records():
    first, second = opened(), opened()
    screens_after(first, "1 2 3")
    screens_after(second, "1 2 3")
    assert "Normal 2 0 2" in records()


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"[]",
        b"\xff\xfe{",
        b'{"version": 1, "records": {"Easy": {"won": -1}}}',
        b'{"version": 1, "game": {"setup": "code=1", "moves": []}}',
        b'{"version":1,"game":{"setup":"code=1 difficulty=expert redeal=off","moves":["run"]}}',
    ],
)
def test_a_damaged_file_is_set_aside_every_time(data):
    FILE.parent.mkdir()
    for number in (1, 2):
        FILE.write_bytes(data)
        assert "was damaged" in screens_after(opened(), "", "1")[0]
        assert FILE.with_suffix(f".damaged-{number}").read_bytes() == data
    assert opened().moves == [0]


def test_a_newer_file_is_left_alone():
    FILE.parent.mkdir()
    FILE.write_text('{"version": 2}')
    assert "Nothing is being saved" in screens_after(opened(), "", "1 2 3")[0]
    assert "newer donsol" in donsol("play", "--records", status=2).stderr
    assert (FILE.read_text(), [*FILE.parent.iterdir()]) == ('{"version": 2}', [FILE])


def test_a_folder_that_cannot_be_written_does_not_stop_the_game():
    FILE.parent.write_text("in the way")
    assert "The game was not saved" in screens_after(app := opened(), "1")[0]
    assert app.moves == [0]


def test_a_file_of_version_1_opens_whole():
    FILE.parent.mkdir()
    shutil.copy(Path(__file__).parent / "fixtures/terminal-version1.json", FILE)
    assert "Hard 1 1 54 Cleared: dungeon 7" in records()
    app = opened()
    assert (app.game_title, app.moves, app.counts) == ("dungeon 8", [1, 4], True)
