"""In real JupyterLab: a restarted kernel, a reopened notebook, and a correction in between."""

import json

import pytest
from support import lab
from support.notebooks import COURSE, code, lesson, position, save

from bootcamp.views.widgets import RUN_AGAIN
from graders.authoring.class_folder import init_course
from graders.course.chapters import find_course


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    list(init_course(folder, ["ch15"], COURSE))
    with lab.browser_page() as page, lab.jupyter_lab(folder) as url_of:
        yield page, folder, url_of


def test_a_lesson_keeps_its_pictures_through_a_restart_a_night_and_a_correction(
    session, monkeypatch
):
    page, folder, url_of = session
    chapter = find_course(folder).chapter("ch15")
    for document, path in (
        (lesson("ch15", False), chapter.starter),
        (lesson("ch15"), chapter.notebook),
    ):
        document["cells"][0] |= {"id": "ch15-old", "source": "A tpyo."}
        save(document, path)
    url = url_of(chapter.notebook.relative_to(folder).as_posix())
    advice = page.get_by_text(RUN_AGAIN).locator("visible=true")
    controls = page.locator(".widget-hbox:visible")
    charts = page.locator(".jp-OutputArea-output [role=img] > svg:visible")

    lab.open_and_run(page, url)
    page.locator(".verdict", has_text="ch15-e1: passed").first.wait_for()
    widgets = page.locator(".bootcamp-still").count()
    controls.nth(widgets - 1).wait_for()
    drawn = charts.count()
    assert widgets and drawn and advice.count() == 0
    assert hatched_bars_are_drawn(page)
    lab.command(page, "docmanager:save")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    advice.nth(widgets - 1).wait_for()
    assert (controls.count(), charts.count()) == (0, drawn)

    for corrected in (False, True):
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        if corrected:
            monkeypatch.setenv("JUPYTER_DATA_DIR", str(folder / ".jupyter"))
            assert "updated" in next(init_course(folder, ["ch15"], COURSE))
        lab.open_notebook(page, url)
        advice.nth(widgets - 1).wait_for()
        errors = page.get_by_text("model not found")
        errors.first.wait_for(state="attached")
        assert (errors.locator("visible=true").count(), charts.count()) == (0, drawn)
        assert page.get_by_text("A tpyo.").locator("visible=true").count() == (not corrected)
        assert hatched_bars_are_drawn(page)
    lab.photograph(page, "reopened")


def hatched_bars_are_drawn(page):
    """Whether there are bars for failed rounds, and each finds its pattern in its own chart."""
    found = page.evaluate(
        """() => [...document.querySelectorAll('.jp-OutputArea svg path[style*="fill: url"]')]
            .filter(bar => bar.checkVisibility())
            .map(bar => document.querySelector(bar.style.fill.match(/#\\w+/)[0])
                .closest('svg') === bar.closest('svg'))"""
    )
    return found and all(found)


def test_start_puts_the_chapter_on_its_tab(session):
    page, folder, _ = session
    with lab.started(folder, "ch15") as link:
        page.goto(link)
        label = page.locator("#jp-main-dock-panel .lm-TabBar-tabLabel", has_text="notebook.ipynb")
        # The style goes by the tab's tooltip, which comes only once the file has loaded.
        page.locator('.lm-TabBar-tab[title*="sessions/ch15"]').first.wait_for(state="attached")
        assert label.evaluate("e => getComputedStyle(e, '::before').content") == '"ch15 "'


def test_a_student_hands_in_from_the_notebook_but_only_what_is_saved(session):
    page, folder, url_of = session
    list(init_course(folder, ["ch09"], COURSE))
    chapter = find_course(folder).chapter("ch09")
    document = lesson()
    answers = [document["cells"][position(document, name)] for name in ("ch09-e1", "ch09-e2")]
    document["cells"] = [document["cells"][1], *answers, code("# to be typed")]
    save(document, chapter.notebook)
    lab.open_notebook(page, url_of(chapter.notebook.relative_to(folder).as_posix()))
    page.locator(".jp-CodeCell .cm-content").last.fill('submit("ch09", github="ada")')
    handin = folder / "submissions/ada/ch09.ipynb"

    lab.command(page, "notebook:run-all-cells")
    page.get_by_text("Save it (Ctrl+S)").wait_for()
    assert not handin.exists()

    lab.command(page, "docmanager:save")
    lab.command(page, "notebook:run-all-cells")
    page.get_by_text("One step is left").wait_for()
    assert json.loads(handin.read_bytes())["metadata"]["bootcamp"]["receipt"]["score"] == 2
    lab.photograph(page, "handed-in")
