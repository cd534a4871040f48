from pathlib import Path

import pytest

from donsol_sim import DonsolError
from donsol_tools.music.assembly import assembly_files
from donsol_tools.music.score import read_music

SCORE = """
[instruments]
lead = { volume = [9, 4] }
[tunes.march]
tempo = 120
bar = 4
pulse1 = "@lead A4:2 C#5 | Bb3:3 r:1 |"
triangle = "@lead A1:4 | r |"
[effects]
bang = { noise = "@lead n3:9" }
"""


def music(text, **options):
    Path("music.toml").write_text(text, **options)
    return read_music(Path("music.toml"))


def test_notes_keep_their_length_and_instrument():
    notes = music(SCORE).tunes["march"]["pulse1"].notes
    assert [note[:3] for note in notes] == [
        (69, 2, "lead"),
        (73, 2, "lead"),
        (58, 3, "lead"),
        (None, 1, "lead"),
    ]


def test_case_spacing_and_line_ends_change_nothing():
    typed = SCORE.replace("@lead A4:2 C#5 | Bb3", "@LEAD  a4:2 c#5|BB3")
    saved = music(typed, encoding="utf-8-sig", newline="\r\n")
    assert assembly_files(saved) == assembly_files(music(SCORE))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Bb3:3", "Bb3:2", "tunes.march.pulse1: bar 2 has 3 steps, and should have 4"),
        ("C#5", "H5", "bar 1: 'h5' is not a note"),
        ("C#5", "C1", "'c1' is not a note from A1 to C8"),
        ("@lead A4", "A4", "choose an instrument"),
        ("@lead A4", "@led A4", "there is no instrument 'led'"),
        ("A1:4 | r |", "A1:4 |", "drift apart"),
        ("n3:9", "n16", "effects.bang.noise: 'n16' is not a noise"),
        ("n3:9", "n3:300", "is not from 1 to 255"),
        ("[9, 4]", "[16]", "instruments.lead.volume.0"),
        ("bang", '"a;b"', "should be a letter"),
    ],
)
def test_a_mistake_is_named(old, new, words):
    with pytest.raises(DonsolError, match=words):
        music(SCORE.replace(old, new))


def test_repeats_and_patterns_are_the_notes_written_out_and_are_stored_once():
    def with_pulse(text):
        own = SCORE.replace("@lead A4:2 C#5 | Bb3:3 r:1 |", text).replace("A1:4 | r |", "")
        return music(own + '[patterns]\nup = "C4:1 D4 E4 F4 |"\n')

    short = with_pulse("@lead [ [*UP] x3 G4:4 | ]")
    long = with_pulse("@lead " + ("C4:1 D4 E4 F4 | " * 3 + "G4:4 | ") * 2)
    assert short.tunes["march"]["pulse1"].notes == long.tunes["march"]["pulse1"].notes
    assert assembly_files(short)["music.s"].count(b"27,1,0,29,1,0") == 1


@pytest.mark.parametrize(
    ("new", "words"),
    [
        ("[ A4", "needs a ] after it"),
        ("A4 ]", "has no \\[ before it"),
        ("[[[A4]x999]x999]x999", "over 50,000 words"),
        ("*self", "does one use itself"),
        ("*other", "there is no pattern 'other'"),
        ("v16", "not a volume"),
        ("A4>n3", "'n3' is not a note"),
        ("loop loop", "a second `loop`"),
    ],
)
def test_a_mistake_in_the_newer_words_is_named(new, words):
    with pytest.raises(DonsolError, match=words):
        music(SCORE.replace("C#5", new) + '[patterns]\nself = "*self"')
