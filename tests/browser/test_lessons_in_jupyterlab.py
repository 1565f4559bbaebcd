"""Run solved lessons in JupyterLab and move their widgets.

BOOTCAMP_BROWSER_CHAPTERS names the chapters (commas between, or `all`), and BOOTCAMP_SCREENSHOTS
a folder for pictures of the whole notebook in both themes.
"""

import os

import pytest
from support import lab
from support.notebooks import CHAPTER_IDS, COURSE, lesson, save

CHOSEN = os.environ.get("BOOTCAMP_BROWSER_CHAPTERS", "ch09")


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with lab.browser_page() as page, lab.jupyter_lab(folder) as url_of:
        yield page, folder, url_of


@pytest.mark.parametrize("chapter", CHAPTER_IDS if CHOSEN == "all" else CHOSEN.split(","))
def test_a_solved_lesson_runs_and_its_widgets_redraw(session, chapter):
    page, folder, url_of = session
    save(lesson(chapter), folder / f"{chapter}.ipynb")
    lab.open_and_run(page, url_of(f"{chapter}.ipynb"))

    errors = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
    assert errors.all_inner_texts() == []
    for exercise in COURSE.chapter(chapter).exercises():
        page.locator(".verdict", has_text=f"{exercise.id}: passed").first.wait_for()
    lab.move_every_widget(page)

    inks = set()
    for theme in ("Dark", "Light"):
        lab.set_theme(page, theme)
        inks.add(page.locator(".verdict").last.evaluate("e => getComputedStyle(e).color"))
        lab.photograph(page, f"{chapter}-{theme.lower()}")
    assert len(inks) == 2, "the scorecard's text should follow the theme"
