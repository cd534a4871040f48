"""Listens to the cartridge on Nestopia."""

import numpy as np
import pytest

from donsol_sim import Button
from donsol_sim.games.donsol.model.model import Donsol
from donsol_sim.movies.retiming import paced_movie
from donsol_tools.build.cartridge import STOCK
from donsol_tools.music.score import read_music
from support import at_title, nestopia_sound

MUSIC = read_music(STOCK / "donsol/music.toml")
RATE = 48000
FRAME_RATES = {"ntsc": 60.0988, "pal": 50.007}


def cents_off(sound, pitch):
    """Of the strongest frequency within two semitones of the pitch."""
    spectrum = abs(np.fft.rfft((sound - sound.mean()) * np.hanning(len(sound)), 1 << 18))
    cents = 1200 * np.log2(np.fft.rfftfreq(1 << 18, 1 / RATE)[1:] / 440) - 100 * (pitch - 69)
    near = abs(cents) < 200
    return cents[near][spectrum[1:][near].argmax()]


def onset_of(sound, pitch, around):
    """In seconds, when the pitch grows the most."""
    part = sound[int((around - 0.2) * RATE) : int((around + 0.2) * RATE)]
    turns = np.arange(len(part)) * 440 * 2 ** ((pitch - 69) / 12) / RATE
    sums, width = np.cumsum((part - part.mean()) * np.exp(2j * np.pi * turns)), RATE // 25
    strength = abs(sums[width:] - sums[:-width])
    return around - 0.2 + ((strength[width:] - strength[:-width]).argmax() + width) / RATE


@pytest.mark.slow
@pytest.mark.parametrize("system", FRAME_RATES)
def test_the_title_theme_is_in_tune_and_in_time(rom, system):
    sound, _ = nestopia_sound(rom, [0] * 1800, system)
    # The core rounds a frame to 800 or 960 samples, and a front end resamples that.
    assert len(sound) / 1800 * FRAME_RATES[system] / RATE == pytest.approx(1, abs=0.002)
    step = 60 / MUSIC.score.tunes["title"].tempo / 4
    time = 0.1 + np.argmax(abs(np.diff(sound[RATE // 10 :])) > 0.01) / RATE
    times, onsets = [], []
    for pitch, length, *_ in MUSIC.tunes["title"]["pulse1"].notes:
        if pitch and length >= 4:
            middle = sound[int((time + 0.1) * RATE) : int((time + length * step - 0.1) * RATE)]
            assert abs(cents_off(middle, pitch)) < 10, (time, pitch)
            if time > 1:
                times.append(time)
                onsets.append(onset_of(sound, pitch, time))
        time += length * step
    assert len(times) > 20
    assert np.polyfit(times, onsets, 1)[0] == pytest.approx(1, abs=0.004)


@pytest.mark.slow
@pytest.mark.parametrize("system", FRAME_RATES)
def test_a_whole_game_is_won_and_never_clips(rom, victory, system):
    pads = [row.pad1 for row in paced_movie("donsol", Donsol(), victory).rows]
    sound, ram = nestopia_sound(rom, pads, system)
    address = at_title(rom).nes.address
    assert (ram[address("screen")], ram[address("sound_region")]) == (3, system == "pal")
    assert 0.05 < abs(sound).max() < 0.9


def test_the_music_switches_off_and_each_effect_sounds_different(rom):
    pads = [0] * 40
    for name in "UP A DOWN DOWN A START".split():  # noqa: SIM905
        pads += [Button[name], 0]
    pads += [0] * 130
    request, code = map(at_title(rom).nes.address, ("sound_effect", "deal_code"))
    pokes = {len(pads) + 60 * (n + 1): {request: n + 1} for n in range(len(MUSIC.effects))}
    sound, _ = nestopia_sound(
        rom, pads + [0] * 60 * (len(pokes) + 1), pokes=pokes | {39: {code: 1}}
    )
    silence, *effects = np.array_split(sound[len(pads) * 800 :], len(pokes) + 1)
    assert silence.std() < 0.001
    assert all(effect.std() > 0.003 > effect[-4000:].std() for effect in effects)
    shapes = [abs(np.fft.rfft(np.diff(e[:47001]).reshape(-1, 1000))).ravel() for e in effects]
    assert (np.corrcoef(shapes) - np.eye(len(shapes))).max() < 0.8


def test_the_dungeon_theme_is_quieter_than_the_title_s(rom):
    no_donsol = {599: {at_title(rom).nes.address("deal_code"): 1}}  # It has its own theme.
    sound, _ = nestopia_sound(rom, [0] * 600 + [Button.START] + [0] * 700, pokes=no_donsol)
    title, dungeon = sound[RATE : 9 * RATE].std(), sound[12 * RATE :].std()
    assert 0.002 < dungeon < 0.7 * title
