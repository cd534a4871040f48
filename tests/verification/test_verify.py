import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from donsol_sim import Console
from donsol_sim.console.internals import start_from_save
from donsol_sim.console.rows import play_rows
from donsol_tools.formats.fm2 import read_movie
from planting import Patch, Prologue, TableByte, delay, first_failure, planted
from support import COMMAND, changed_cartridge, donsol, donsol_json

# Each fault, with a pattern for the message of the mismatch that it causes.
MISMATCHES = {
    "card value": (TableByte("card_values", 37, 14), "MONSTER 14|KING 14|COST"),
    "run rule": (
        Patch("rules_may_run", "beq ran_already", "beq allowed"),
        "^the status .*B:RUN",
    ),
    "shield rule": (Patch("hero_face", "sty shield_wear"), "^shield_wear "),
    "stale HUD": (Patch("hud_draw_numbers", "lda xp", "lda #0"), "^XP on screen is ' 0'"),
    "stale card": (Patch("cards_draw", "cpx #ROOM_SIZE", "cpx #3"), "^card 4 on screen"),
    "card palette": (Patch("window_show", "tya | tax", "ldx #0"), "^card . on"),
    "card tiles": (Patch("window_show", "sta windows,x", "sta windows"), "^card . on"),
    "black screen": (Patch("nmi", "lda display_mask", "lda #0"), "^the screen is blank"),
    "no sprites": (Prologue("sprites_add", "rts"), "flame"),
    "cursor elsewhere": (Patch("draw_cursor", "ldx cursor", "ldx #0"), "^the cursor at"),
    "HP gauge shows XP": (Patch("hud_draw_gauges", "lda hud_hp", "lda xp"), "HP gauge"),
    "no channel on": (Patch("sound_init", "lda #ALL_CHANNELS", "lda #0"), "^the sound .* silent"),
    "PAL out of tune": (TableByte("first_pitches", 1, 0), "^the sound"),
    "Dendy too slow": (TableByte("frames_a_minute_low", 2, 3060 % 256), "sound"),
    "wrong effect": (TableByte("effects", 3, "EFFECT_HIT"), "of the effect equip"),
    "tunes do not go on": (
        [Patch("count_time", f"stx links+{2 * voice}") for voice in range(4)],
        "sound",
    ),
    "pad 2 is dead": (Patch("pad_read", "lda $4017", "lda #0"), "."),
    "quit resumes": (Patch("quit", "jsr progress_set_aside", "jmp play_resume"), "^deal_code"),
    "late dungeons": (Patch("dungeon_choose_code", "inc codes+1"), "^deal_code"),
    "random deals repeat": (Patch("code_choose", "jsr random_byte", "lda #7"), "no new code"),
    "a lesson's cards": (TableByte("lessons", 3, 52), "^card 4"),
    "preview": (Patch("room_print_preview", "stx said_change"), "^the preview is"),
    "unseen cards": (Patch("unseen_open", "ldx deck-1,y", "ldx deck,y"), "of the room screen"),
    "cursor stays": (Patch("pick", "jsr step_cursor | jmp report", "jmp report"), "^cursor is"),
    "move not saved": (Patch("update", "jsr progress_note_move"), "the save has"),
    "rng not restored": (
        Prologue("play_continue", ".importzp random_state | inc random_state"),
        "^random_state ",
    ),
    "Reset continues": (Patch("game_init", "inc has_booted"), "^deal_code"),
    "best score": (Patch("records_add_game", "sta best_scores,x"), "for the best scores"),
    "streak outlasts a loss": (
        Patch("records_add_loss", "sta streaks - losses + wins,x"),
        "for the streaks",
    ),
    "worse result kept": (
        Patch("records_mark_map", "cmp map_results-1,x | bcc", "sec"),
        "the saved map of",
    ),
    "fallen door cleared": (Patch("draw_door", "adc #Door::FALLEN", "lda #2"), "^door "),
    "no retry": (Patch("ending_enter", "ldy dungeon", "ldy #0"), "death screen"),
    "silver too soon": (Patch("medal_award", "cmp silver_score", "cmp #0"), "medal|door's result"),
    "grades shifted": (TableByte("least_percents", 1, 60), "grade of door|DANGER"),
    "no finale": (Patch("journey_continue", "jmp finale_enter", "jmp show"), "^screen is 16"),
    "tutorial's other card": (TableByte("tutorial_steps", 2, 0), "^row 22 of the room"),
    "demo's other pick": (TableByte("picks", 6, 2), "^xp is"),
    "biased shuffle": (Patch("random_up_to", "bne draw", "lda highest"), "^room "),
}
# Each fault, with patterns for the kind of failure and for its message.
FAULTS = {name: (fault, "mismatch", words) for name, (fault, words) in MISMATCHES.items()} | {
    "slow NMI": (
        Prologue("vram_drain", delay(60, 1) + "| ldy #0"),
        *("overrun", r"^frame \d+ .* vblank budget.* vram_drain \("),
    ),
    "slow pad": (Prologue("pad_read", delay(250, 5)), "overrun", "core budget.* in pad_read"),
    "slow rules": (Prologue("rules_run", delay(250, 30)), "overrun", "frame budget.* in rules_run"),
    "Y not restored": (Patch("nmi", "tay"), "hazard|hang", "nmi-changes-register"),
    "hang": (
        Patch("rules_pick", "sta room,x | inc xp", "jmp *"),
        *("hang", r"rules_pick, donsol/rules.s:\d+"),
    ),
}


def failure_of(*arguments):
    return donsol_json("verify", *arguments, "--core", "fast", "--seed", 1, status=1)["failure"]


@pytest.mark.slow
def test_the_default_run_reaches_victories_deaths_and_refusals():
    report = donsol_json("verify", "--core", "fast")
    assert min(report["wins"], report["deaths"]) >= 8
    assert min(report["refused"], report["runs"]) > 10
    assert report["regions"].keys() == {"ntsc", "pal", "dendy"}
    assert (report["thorough_games"], report["unchecked"]) == (16, {})
    assert all(0 < use["worst"] <= use["budget"] for use in report["budgets"].values())


@pytest.mark.parametrize("name", FAULTS)
@pytest.mark.slow
def test_a_planted_fault_is_caught(rom, name):
    fault, kind, words = FAULTS[name]
    failure = first_failure(planted(rom, fault))
    assert re.fullmatch(kind, failure.kind), failure.message
    assert re.search(words, failure.message), failure.message


@pytest.mark.slow
def test_a_mismatch_is_named_and_its_movie_shows_it(rom):
    faulty = planted(rom, FAULTS["shield rule"][0])
    failure = failure_of("--rom", faulty)
    assert re.match(r"code=[0-9A-F]{8} ", failure["setup"])
    assert re.match(r"move \d+, pick \w+♦", failure["move"])
    movie = read_movie(Path(failure["movie"]))
    assert (movie.region, movie.power_on) == (failure["region"], failure["power_on"])
    nes = Console(faulty, "fast", region=movie.region, power_on=movie.power_on)
    start_from_save(nes, movie.save)
    list(play_rows(nes, movie.rows))
    assert nes.peek(failure["field"]) == int(failure["rom"]) != int(failure["engine"])


def test_the_budgets_come_from_the_manifest(tmp_path):
    failure = failure_of(
        changed_cartridge(tmp_path, ("cart.toml", "vblank = 2200", "vblank = 900"))
    )
    assert "which is 900" in failure["message"]


@pytest.mark.slow
def test_results_depend_on_neither_jobs_nor_the_split_of_seeds(rom):
    def counts(seed, games, jobs):
        options = ["--seed", seed, "--games", games, "--jobs", jobs]
        report = donsol_json("verify", "--rom", rom, "--core", "fast", *options)
        return [report[name] for name in ("games", "moves", "wins", "deaths", "frames")]

    halves = zip(counts(0, 3, 1), counts(3, 2, 1), strict=True)
    assert counts(0, 5, 3) == [one + other for one, other in halves]


@pytest.mark.slow
def test_ctrl_c_stops_with_a_summary(rom):
    announcing = """from donsol_sim.cli import main, output
output.LOG_SECONDS = 0
main()"""
    options = ["verify", "--rom", rom, "--core", "fast", "--games", "1000000", "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [COMMAND[0], "-c", announcing, *options]
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            assert any("of 1,000,000 games" in line for line in process.stderr)
            os.killpg(process.pid, signal.SIGINT)
            output, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert re.search(r"interrupted.*: [1-9]\d* game", output)
    assert "Traceback" not in errors


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda nes, dbg: (nes[:20000], dbg), "truncated"),
        (lambda nes, dbg: (b"\x89PNG" + nes, dbg), "not an NES ROM"),
        (lambda nes, dbg: (nes, None), "game.dbg is missing"),
        (lambda nes, dbg: (nes, dbg[:5000]), "not a whole ld65 debug file"),
        (lambda nes, dbg: (nes[:16] + b"\xea" * (len(nes) - 16), dbg), "belongs to another ROM"),
        (lambda nes, dbg: (nes, dbg.replace(b'"hp"', b'"life"')), "not a donsol cartridge"),
    ],
)
def test_bad_input_gets_one_message(rom, spoil, words):
    nes, dbg = spoil(rom.read_bytes(), rom.with_suffix(".dbg").read_bytes())
    Path("game.nes").write_bytes(nes)
    if dbg:
        Path("game.dbg").write_bytes(dbg)
    errors = donsol("verify", "--rom", "game.nes", status=2).stderr
    assert words in errors
    assert sum(not line.startswith("note: ") for line in errors.splitlines()) == 1
