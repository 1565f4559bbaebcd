"""The library's pages: their examples run as printed, and the map names every package and page."""

import re

import pytest

from bootcamp import kit

DOCS = kit.ROOT / "docs"
MAP = DOCS / "library" / "README.md"
PAGES = [*sorted(set(MAP.parent.glob("*.md")) - {MAP}), DOCS / "traces.md"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BOOTCAMP_DATA_DIR", str(tmp_path))
    text, variables = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    blocks = list(re.finditer(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE))
    assert blocks, "Each page has an example."
    for block in blocks:
        lines_above = "\n" * text.count("\n", 0, block.start(1))  # for the traceback
        exec(compile(lines_above + block[1], str(page), "exec"), variables)


def test_the_map_links_every_page_and_names_every_package():
    text = MAP.read_text(encoding="utf-8")
    linked = {(MAP.parent / link).resolve() for link in re.findall(r"\]\(([^)#]+)", text)}
    assert set(PAGES) <= linked and all(path.is_file() for path in linked)
    packages = {path.parent.name for path in (kit.ROOT / "bootcamp").glob("*/__init__.py")}
    assert packages - {"cli"} <= set(re.findall(r"`(\w+)[`.]", text))
