"""The core's text routines, in the cases that no screen of Donsol has."""

import pytest

from support import at_title, text_on_screen


@pytest.mark.parametrize(
    ("number", "width", "line"),
    [(7, 4, "7   X"), (1000, 4, "1000X"), (9999, 2, "9999X"), (10, 20, "10            ")],
)
def test_a_line_is_padded_and_cut_to_the_text_area(rom, number, width, line):
    nes = at_title(rom).nes
    nes.poke("text_length", 0)
    nes.poke("text_word", number.to_bytes(2, "little"))
    nes.call("text_add_word")
    nes.call("text_pad", a=width)
    nes.call("text_add_character", a=ord("X"))
    nes.call("text_draw", a=19)
    nes.run(2)
    assert text_on_screen(nes).splitlines()[19][9:23] == (
        " " * ((14 - len(line)) // 2) + line
    ).ljust(14)


@pytest.mark.parametrize(
    ("text", "number", "line"), [(b"a~b", 10000, "A B10000"), (b"z\x1f", 65535, "Z 65535")]
)
def test_what_the_font_lacks_is_replaced_and_a_number_may_have_five_digits(rom, text, number, line):
    nes = at_title(rom).nes
    nes.poke("text_length", 0)
    nes.poke(0x7F0, text + b"\0")
    nes.call("text_add", a=0xF0, x=0x07)
    nes.poke("text_word", number.to_bytes(2, "little"))
    nes.call("text_add_word")
    nes.call("text_draw", a=19)
    nes.run(2)
    assert (text_on_screen(nes).splitlines()[19][9:23].strip(), nes.hazards) == (line, [])
