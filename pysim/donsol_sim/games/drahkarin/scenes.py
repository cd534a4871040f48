"""Composes each of Drahkarin's screens from its art."""

from donsol_sim import Screen

from ..common.drawing import draw_digit_pointers, draw_lines, draw_pointers
from . import table_scene
from .rules import DEATH
from .ui import Ui, View

LESSON_PORTRAITS = 9, DEATH, 7, 6, 2, 11


def draw(screen: Screen, ui: Ui) -> None:
    page = ui.page()
    screen.background(page.picture)
    draw_lines(screen, page)
    if ui.view in (View.TABLE, View.OVER):
        table_scene.draw(screen, ui)
    if ui.view is View.HOW_TO:
        for card in range(1, DEATH + 1):
            screen.tiles("cards", 16 + 16 * card, 24, card)
        screen.tiles("portraits", 104, 160, LESSON_PORTRAITS[ui.lesson])
    if ui.view is View.RANKING:
        table_scene.draw_face(screen, ui.game, ui.game.ranking[0], 16, 98)
    if ui.view is View.CODE_ENTRY:
        draw_digit_pointers(screen, page, ui)
    draw_pointers(screen, page, ui)
