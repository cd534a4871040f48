from donsol_sim import Button


def test_a_steps_the_colour_once(nes):
    nes.run(5)
    nes.run(10, Button.A)
    assert nes.peek("colour") == 0x22


def test_next_colour_wraps_in_20_cycles(nes):
    result = nes.call("next_colour", a=0x2C)
    assert result.a == 0x21
    assert result.cycles <= 20


def test_going_back(nes):
    nes.run(5)
    before = nes.save_state()
    nes.run(1, Button.A)
    nes.load_state(before)
    assert nes.peek("colour") == 0x21


def test_the_nmi_is_short(nes):
    nes.run(5)
    nes.run(1, Button.A)
    nes.assert_budget(core=100)


def test_the_picture(nes, assert_screenshot):
    nes.run(5)
    nes.poke("colour", 0x2A)
    nes.run(1)
    assert_screenshot(nes, "green.png")
