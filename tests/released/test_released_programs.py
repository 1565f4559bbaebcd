"""The first release's solved notebooks and documented examples run unchanged on today's kit."""

import json
import re

import pytest
from support import released
from support.notebooks import bootcamp, save
from support.shell import fresh_shell, run_cell

PAGES = "adversarial agents backtester court datasets desk display evals exams grounding judges "
PAGES += "optimisers stats tables trajectories ../traces"


@pytest.mark.parametrize("name", released.CHAPTER_IDS)
def test_a_solved_notebook_earns_full_marks(name, tmp_path):
    path = save(released.lesson(name), tmp_path / "notebook.ipynb")
    scorecard = json.loads(bootcamp("check", name, "--notebook", path, "--json").stdout)
    then = set(re.findall(rf"{name}-e\d", released.chapter(name).lesson.read_text("utf-8")))
    assert {e["id"] for e in scorecard["exercises"] if e["status"] == "passed"} >= then
    assert (scorecard["score"], scorecard["problems"]) == (scorecard["max_score"], [])


@pytest.mark.parametrize("name", released.CHAPTER_IDS)
def test_every_cell_of_a_solved_notebook_runs_and_draws(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with fresh_shell() as shell:
        for cell in released.lesson(name)["cells"]:
            run_cell(shell, cell)


@pytest.mark.parametrize("page", PAGES.split())
def test_a_library_pages_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BOOTCAMP_DATA_DIR", str(tmp_path))
    text = (released.tree() / "docs/library" / f"{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert blocks
    variables = {"__name__": "__main__"}
    for block in blocks:
        exec(block, variables)
