"""Drahkarin's ladder and first game. `verify` compares both with the model, step by step."""

from itertools import groupby

import pytest

from donsol_sim import Button
from donsol_sim.games.common.model.saves import make_copy
from donsol_sim.games.drahkarin.model import claims, guide
from donsol_sim.games.drahkarin.model.computers import choose
from donsol_sim.games.drahkarin.model.rules import DRAW, Action, Move
from donsol_sim.progress import no_progress
from donsol_sim.proofs.claims import check_claim
from planting import Patch, planted
from support import (
    at_title,
    batteries_after_each_instruction,
    donsol,
    donsol_json,
    press,
    switched_on,
    text_on_screen,
)

TITLE, PLAYING, UNREADABLE, LADDER, CROWN = 0, 1, 14, 15, 16
TO_THE_LADDER, TO_THE_FIRST_GAME = "DOWN DOWN A", "UP UP UP A A"
FIRST_GAME = "A B", "RIGHT LEFT A B", "A B", "A B", "RIGHT A B", "A B", "A"


def about_to_end(driver, score):
    """The person's next draw is Death, and each rival has 10 points."""
    driver.nes.poke(f"pile+{driver.nes.peek('pile_count') - 1}", 12)
    driver.nes.poke("scores_low", bytes([score, 10, 10, 10]))
    return driver


def test_each_win_opens_one_rung_and_the_last_is_crowned(dragons):
    driver = at_title(dragons)
    nes, met = driver.nes, []
    press(driver, TO_THE_LADDER)
    for rung in range(1, 9):
        press(driver, "UP A DOWN" if rung < 8 else "")
        assert (nes.peek("screen"), f"RUNG {rung} OF 8" in text_on_screen(nes)) == (LADDER, True)
        press(driver, "A")
        met.append([*nes.read("seat_kinds", nes.peek("seats"))[1:]])
        press(about_to_end(driver, 9), "A B B A")  # A loss, and another try.
        assert nes.peek("rungs_won") == rung - 1
        press(about_to_end(switched_on(nes, nes.save_bytes()), 10 + rung % 2), "A B B A")
    assert (met[0], met[-1], nes.peek("screen")) == ([1], [3, 3, 3], CROWN)
    assert "LADDER 8/8" in text_on_screen(switched_on(nes, nes.save_bytes()).nes)
    press(driver, "START")
    assert (nes.read("seat_kinds", nes.peek("seats")), nes.hazards) == (bytes([0, 1]), [])


def test_a_rungs_deal_does_not_climb_when_it_is_typed(dragons):
    driver = at_title(dragons)
    press(driver, f"{TO_THE_LADDER} A")
    code = driver.nes.read("deal_code")
    press(about_to_end(driver, 0), "A B B UP A")
    driver.nes.poke("deal_code", code)
    press(driver, "START")
    press(about_to_end(switched_on(driver.nes, driver.nes.save_bytes()), 99), "A")
    assert (driver.nes.read("deal_code"), driver.nes.peek("rungs_won")) == (code, 0)


def states_after_each_cut(nes):
    def state(battery):
        switched_on(nes, battery)
        return (*map(nes.peek, ("screen", "rung", "rungs_won")),)

    return [key for key, _ in groupby(map(state, batteries_after_each_instruction(nes, Button.A)))]


@pytest.mark.slow
def test_a_power_cut_never_loses_a_rung_that_was_won(dragons):
    driver = at_title(dragons)
    press(driver, TO_THE_LADDER)
    assert states_after_each_cut(driver.nes) == [(TITLE, 0, 0), (PLAYING, 1, 0)]
    ending = states_after_each_cut(about_to_end(driver, 99).nes)
    assert ending == [(PLAYING, 1, 0), (PLAYING, 1, 1), (TITLE, 0, 1)]


@pytest.mark.parametrize("ladder", [bytes([9, 0, 0, 0, 0, 0]), bytes([0, 9, 0, 0, 0, 0]), bytes(7)])
def test_a_ladder_that_cannot_be_read_costs_nothing_else(dragons, ladder):
    driver = at_title(dragons)
    press(driver, "START")
    nes, code = driver.nes, driver.nes.read("deal_code")
    switched_on(nes, nes.save_bytes()[:512] + make_copy(ladder, 0, 1))
    assert nes.peek("screen") == UNREADABLE
    press(driver, "DOWN A")
    switched_on(nes, nes.save_bytes())
    assert (nes.peek("screen"), nes.read("deal_code"), nes.peek("rungs_won")) == (PLAYING, code, 0)


@pytest.mark.parametrize(
    "fault",
    [Patch("ladder_climb", "sbc scores_high-1,x"), Patch("ladder_climb", "cmp rungs_won", "sec")],
)
def test_the_proof_finds_a_wrong_climb(dragons, fault):
    nes = at_title(planted(dragons, fault)).nes
    assert not check_claim(nes, claims.ladder_claim(), no_progress).ok


@pytest.mark.slow
def test_the_ladder_rises():
    options = "--ladder", "--games", 120, "--player", "level3"
    rates = [row["win_rate"] for row in donsol_json("stats", "drahkarin", *options)["rows"]]
    assert rates[0] > 0.9 > 0.4 > rates[-1] > 0.15
    assert all(lower > upper for lower, upper in zip(rates, rates[2:], strict=False))


def test_the_ladder_takes_no_seats():
    assert "own seats" in donsol("stats", "drahkarin", "--ladder", "--seats", 3, status=2).stderr


def test_the_guide_tells_the_truth():
    game, scored, replies = guide.first_game(), [], []
    for lesson in guide.TURNS:
        assert not game.refusal(lesson.move)
        assert game.death_is_near == ("skull" in lesson.upper)
        scored.append(game.points(lesson.move))
        if not (game := game.play(lesson.move)).over:
            replies.append(choose(game))
            game = game.play(replies[-1])
    assert (scored, game.scores, game.over) == ([0, 5, 0, 0, 54, 0, 0], (59, 3), True)
    assert replies == [DRAW, DRAW, Move(Action.PLAY, 3), DRAW, DRAW, DRAW]


def test_the_first_game_is_offered_allows_only_its_moves_and_saves_nothing(dragons):
    driver = at_title(dragons)
    nes = driver.nes
    assert "FIRST GAME" in text_on_screen(nes)
    press(driver, "START")
    nes.reset()
    driver.boot()
    assert "FIRST GAME" not in text_on_screen(nes)
    battery = nes.save_bytes()

    press(
        driver, f"{TO_THE_FIRST_GAME} A B START UP A {TO_THE_FIRST_GAME}"
    )  # Left, and begun anew.
    for turn in FIRST_GAME:
        before = nes.peek("pile_count"), nes.peek("turn")
        press(driver, "UP A DOWN")  # Skip is legal, but the guide never asks for it.
        assert (nes.peek("pile_count"), nes.peek("turn")) == before
        press(driver, turn)
    press(driver, "B B")
    assert ("YOU WIN!" in text_on_screen(nes), nes.save_bytes()) == (True, battery)
