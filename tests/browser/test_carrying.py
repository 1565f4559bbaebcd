"""In real JupyterLab, chapter 18's cell writes the runs into itself, and the saved file passes."""

from support import lab
from support.notebooks import COURSE, lesson, position, save

from graders.runner.single import check_notebook


def test_running_the_cell_twice_and_saving_hands_the_runs_in(tmp_path):
    document = lesson("ch18")
    place = position(document, "ch18-e1")
    document["cells"][place] = lesson("ch18", solved=False)["cells"][place]
    path = save(document, tmp_path / "work.ipynb")
    with lab.browser_page() as page, lab.jupyter_lab(tmp_path) as url_of:
        lab.open_and_run(page, url_of(path.name))
        page.locator(".verdict", has_text="ch18-e1: not attempted").first.wait_for()
        cell = page.locator(".jp-Cell").nth(place)
        assert "ONCE MORE" in cell.inner_text()
        lab.photograph(page, "ch18-packed")
        cell.locator(".cm-content").click()
        lab.command(page, "notebook:run-cell")
        cell.get_by_text("This cell carries").wait_for()
        lab.command(page, "docmanager:save")
    assert check_notebook(COURSE.chapter("ch18"), path).passed
