"""In real JupyterLab: labelling runs, and finding the labels again on another day and machine."""

import json
import shutil
from pathlib import Path

from support import lab
from support.notebooks import notebook, save

from bootcamp.reviewer import Labels
from bootcamp.reviewer.labels import copies_in
from bootcamp.views.widgets import RUN_AGAIN

NOTE = "It said <b>$5</b> for $6."
KERNEL = {"name": "python3", "display_name": "Python 3"}
CELL = """from bootcamp.reviewer import open_reviewer, read_runs
open_reviewer(read_runs("runs.json") * 2, "labels.jsonl")"""


def test_labels_are_saved_at_once_and_come_back_with_the_notebook(tmp_path):
    samples = Path(__file__).parents[1] / "traces/samples"
    shutil.copy(samples / "pydantic_ai.messages.json", tmp_path / "runs.json")
    path = save(notebook(CELL) | {"metadata": {"kernelspec": KERNEL}}, tmp_path / "mine.ipynb")
    with lab.browser_page() as page, lab.jupyter_lab(tmp_path) as url_of:
        lab.open_and_run(page, url_of(path.name))
        page.get_by_role("button", name="2", exact=True).click()
        page.get_by_placeholder("Note:").press_sequentially(NOTE)
        page.get_by_role("button", name="Next unread run").click()
        page.locator(".bootcamp-wrong").wait_for(state="detached")
        page.get_by_label("Nothing went wrong").check()
        page.get_by_text("2 of 2 read").wait_for()
        page.get_by_text("2. Group").click()
        page.locator("input[placeholder^=Failure]:visible").press_sequentially("wrong price")
        page.locator("td", has_text="wrong price").wait_for(state="attached")
        page.get_by_text("3. Count").click()
        page.get_by_text("Failure modes in 1 failed run").wait_for()

        expected = [(False, 2, NOTE, "wrong price"), (True, None, "", "")]
        assert fields(Labels(tmp_path / "labels.jsonl")) == expected
        lab.command(page, "docmanager:save")
        assert fields(copies_in(json.loads(path.read_bytes()), "labels.jsonl")) == expected

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        (tmp_path / "labels.jsonl").unlink()
        lab.open_notebook(page, url_of(path.name))
        page.get_by_text(RUN_AGAIN).locator("visible=true").wait_for()
        lab.command(page, "notebook:run-all-cells")
        page.get_by_text("2 of 2 read").wait_for()
        assert page.get_by_placeholder("Note:").input_value() == NOTE
        assert fields(Labels(tmp_path / "labels.jsonl")) == expected

        inks = set()
        for theme in ("Dark", "Light"):
            lab.set_theme(page, theme)
            text = page.locator(".bootcamp-wrong [dir=auto]").first
            inks.add(text.evaluate("e => getComputedStyle(e).color"))
            lab.photograph(page, f"reviewer-{theme.lower()}")
        assert len(inks) == 2


def fields(labels):
    return [(label.passed, label.step, label.note, label.mode) for label in labels]
