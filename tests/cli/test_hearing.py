"""`donsol music`: the driver is heard on its own, frame by frame."""

import math
import os
import subprocess
import wave
from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from donsol_sim import Button
from donsol_sim.cli.music import start_song
from donsol_tools.build.music import build_player, read_source
from donsol_tools.programs import find_program
from donsol_tools.regions import Region
from support import ROOT, at_title, donsol, donsol_json, need, press, replace_in, text_on_screen

SCORE = """
[instruments]
flat = { volume = [12], duty = [75, 25] }
shake = { volume = [12], vibrato = { depth = 40, period = 8, delay = 4 } }
chord = { volume = [12], bend = [12], arpeggio = [0, 4, 7] }
drum = { volume = [9, 5, 0], bend = [2, 0] }

[tunes.all]
tempo = 75
pulse1 = "@shake D4:2 @chord C4:1 @flat C4>G4:1"
noise = "@drum n3:1 loop v5 n9:4"

[effects]
move = { noise = "@drum n12:3" }
choose = {}
"""
EXPORT = (ROOT / "tests/tools/song.txt").read_text()


def heard(source, frames, region=Region.NTSC, song=0):
    own = read_source(source, None)
    Path("player").mkdir(exist_ok=True)
    nes = start_song(build_player(own.cartridge, own.music, Path("player")), song, region, "fast")
    return [nes.run(1) or nes.channels for _ in range(frames)]


def runs(frames, channel):
    sounds = ((f[channel].note, f[channel].volume) if f[channel].volume else None for f in frames)
    return [(sound, len([*same])) for sound, same in groupby(sounds)]


@pytest.fixture
def cart():
    donsol("new", "cart")
    Path("cart/music.toml").write_text(SCORE)
    return "cart"


def test_vibrato_arpeggio_slide_and_drums(cart):
    frames = heard(cart, 120)
    pitch = [69 + 12 * math.log2(frame["pulse1"].frequency / 440) for frame in frames]
    swing = [0] * 4 + [0.4 * math.sin(n * math.pi / 4) for n in range(20)]
    assert pitch[:24] == pytest.approx(np.add(swing, 62), abs=0.05)
    assert pitch[24:31] == pytest.approx([72, 60, 64, 67, 60, 64, 67], abs=0.05)
    assert pitch[36:45] == pytest.approx([60 + 7 * min(n / 6, 1) for n in range(9)], abs=0.1)
    assert pitch[48:96] == pitch[:48]
    drums = [(n, f["noise"].volume) for n, f in enumerate(frames) if f["noise"].volume]
    assert drums == [(0, 9), (1, 5), (12, 3), (13, 1), (60, 3), (61, 1), (108, 3), (109, 1)]
    assert frames[0]["noise"].frequency > frames[1]["noise"].frequency


def test_no_held_note_clicks(cart):
    """A4's period is three short of a multiple of 256."""
    replace_in(Path("cart/music.toml"), "D4:2", "A4:2")
    own = read_source(cart, None)
    nes = start_song(build_player(own.cartridge, own.music, Path()), 0, Region.NTSC, "fast")
    assert [write.address for write in nes.listen(23).writes].count(0x4003) == 1


@pytest.mark.parametrize("region", ["ntsc", "pal"])
def test_a_wav_is_the_tune_once_through(region):
    report = donsol_json("music", "donsol", "Victory", "--wav", "v.wav", "--region", region)
    assert report["tunes"][7] == {
        "name": "victory",
        "kind": "tune",
        "loops": False,
        "seconds": pytest.approx(7.27, abs=0.01),
    }
    with wave.open("v.wav") as file:
        rate, sound = file.getframerate(), np.frombuffer(file.readframes(10**7), np.int16)
    assert len(sound) / rate == pytest.approx(7.27 + 0.25, abs=0.03)
    last = sound[int(5.6 * rate) : int(6.6 * rate)]  # It ends on a D5.
    assert 450 + abs(np.fft.rfft(last))[450:700].argmax() == pytest.approx(587, abs=2)
    assert sound[: rate // 3].std() < 0.1 * last.std() > sound[-rate // 4 :].std()


def test_an_nsf_plays_in_fceux(cart):
    need("fceux")
    donsol("music", cart, "--nsf", "a.nsf")
    Path("hear.lua").write_text(
        'local out = io.open("heard.txt", "w") emu.speedmode("nothrottle")\n'
        "for _ = 1, 90 do emu.frameadvance() local pulse = sound.get().rp2a03.square1\n"
        'if pulse.volume > 0 then out:write(pulse.midikey, " ") end end out:close() emu.exit()'
    )
    Path(".fceux").mkdir()
    Path(".fceux/fceux.cfg").write_text("SDL.VideoDriver = 1\n")
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"), str(Path.cwd()))
    env = os.environ | folders | {"QT_QPA_PLATFORM": "offscreen", "SDL_AUDIODRIVER": "dummy"}
    command = [find_program("fceux"), "--loadlua", Path("hear.lua").absolute(), "a.nsf"]
    subprocess.run(command, env=env, capture_output=True, timeout=60)
    notes = [round(float(word)) for word in Path("heard.txt").read_text().split()]
    assert [note for note, _ in groupby(notes)][:6] == [62, 72, 60, 64, 67, 60]


@pytest.mark.parametrize(("game", "presses"), [("donsol", "UP A"), ("drahkarin", "DOWN A")])
def test_the_sound_test_plays_what_it_names(rom, dragons, game, presses):
    driver = at_title(rom if game == "donsol" else dragons)
    nes = driver.nes
    press(driver, f"{presses} SELECT LEFT LEFT")
    assert ("DEATH" if game == "donsol" else "RANKING") in text_on_screen(nes)
    nes.run(30)
    assert nes.listen(30).notes == []
    first = next(note for note in nes.listen(90, Button.A).notes if note.channel == "pulse1")
    assert first.note == ("A4" if game == "donsol" else "E4")
    press(driver, "RIGHT A DOWN RIGHT RIGHT")
    assert all(name in text_on_screen(nes) for name in ("SILENCE", "REFUSE"))
    assert nes.listen(5, Button.A).notes[-1].note == ("D#2" if game == "donsol" else "F2")
    press(driver, "B")
    assert (nes.peek("screen"), nes.hazards) == (0, [])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_text_export_plays_as_its_rows_say(line_end):
    Path("song.txt").write_text(EXPORT if line_end == "\n" else EXPORT.lower(), newline=line_end)
    frames = heard("song.txt", 50)
    chord = [
        ((note, volume), 1)
        for note, volume in zip(("E5", "G5", "B5", "E5", "G5"), (8, 5, 5, 5, 5), strict=True)
    ]
    again = [(("C5", 15), 1), (("C5", 10), 4), (None, 5)]
    assert runs(frames, "pulse1") == [
        (("A4", 15), 1),
        (("A4", 10), 9),
        (None, 5),
        *chord,
        *again * 3,
    ]
    assert [sound for sound, _ in runs(frames, "pulse2")[1:4]] == [
        ("C4", 15),
        ("C5", 10),
        ("C4", 10),
    ]
    assert runs(frames, "triangle")[0][0] == ("A3", 15)
    assert runs(frames, "noise")[:2] == [((None, 6), 1), ((None, 4), 9)]
    losses = {
        (loss["channel"], loss["what"]): loss["places"]
        for loss in donsol_json("music", "song.txt")["losses"]
    }
    assert losses == {
        ("pulse2", "instrument 01's pitch is left out"): [[0, 1], [1, 1]],
        ("pulse2", "the effect Axx is left out"): [[0, 2]],
        ("pulse2", "a note is cut where the loop begins"): [[1, 0]],
        ("dpcm", "its notes are left out"): [[0, 1], [1, 1]],
    }


@pytest.mark.slow
def test_an_import_joins_the_cartridge_and_loses_nothing(cart):
    Path("song.txt").write_text(EXPORT)
    notes = donsol("music", cart, "--import", "song.txt").stderr
    assert "my_song, pulse2: the effect Axx is left out, at frame:row 00:02" in notes
    assert Path("cart/music.toml.old-1").read_text() == SCORE
    assert all(line in Path("cart/music.toml").read_text() for line in SCORE.splitlines())
    assert "name it as TUNE" in donsol("music", cart, "--import", "song.txt", status=2).stderr
    donsol("music", cart, "all", "--import", "song.txt")
    assert runs(heard(cart, 50), "pulse1") == runs(heard("song.txt", 50), "pulse1")
    donsol("build", cart)
    assert "of your own" in donsol("music", "donsol", "--import", "song.txt", status=2).stderr
    Path("song.txt").write_text(EXPORT.replace("E-4", "H-4"))
    assert "song.txt:14: cannot read" in donsol("music", "song.txt", status=2).stderr
