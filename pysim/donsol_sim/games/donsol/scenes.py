"""Composes each of Donsol's screens from its art."""

from donsol_sim import Screen

from ..common.drawing import draw_digit_pointers, draw_lines, draw_pointers
from ..common.menus import Page
from . import dungeon_map, room_scene, wording
from .ui import Ui, View

BRAZIER = 1  # Its cell of the picture "flames".


def draw(screen: Screen, ui: Ui) -> None:
    page = ui.page()
    if ui.view is View.HOW_TO:
        lesson = wording.LESSONS[ui.lesson]
        room_scene.draw_lesson(screen, page, lesson.room, lesson.hero, ui.lesson)
    elif ui.view is View.MAP:
        dungeon_map.draw(screen, ui.difficulty, ui.records, ui.selected_dungeon)
    elif page.picture == "room":
        room_scene.draw_game(screen, page, ui.room, ui.view is not View.UNSEEN)
    else:
        _draw_page(screen, page, ui)


def _draw_page(screen: Screen, page: Page, ui: Ui) -> None:
    screen.background(page.picture, 0)
    draw_lines(screen, page)
    if ui.view is View.CODE_ENTRY:
        draw_digit_pointers(screen, page, ui)
    else:
        draw_pointers(screen, page, ui)
    for x in (216, 24) if page.picture == "title" else ():
        screen.sprite("flames", x, 128, BRAZIER, "the brazier's flame")
