"""`submit()` against a stand-in for Colab's two modules. Real Colab has not been tried."""

import json
import sys
from types import SimpleNamespace

import pytest
from support.notebooks import code, lesson

from graders import submit


@pytest.fixture
def colab(tmp_path, monkeypatch):
    browser = SimpleNamespace(notebook=lesson(), downloads=[])
    message = SimpleNamespace(blocking_request=lambda *_, **__: {"ipynb": browser.notebook})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "google.colab._message", message)
    monkeypatch.setitem(
        sys.modules, "google.colab.files", SimpleNamespace(download=browser.downloads.append)
    )
    return browser


def test_the_notebook_in_the_browser_is_checked_and_downloaded(colab, tmp_path):
    colab.notebook["cells"].append(code('submit("ch09", github="ada")'))
    submit("ch09", github="ada")
    handin = tmp_path / "submissions/ada/ch09.ipynb"
    assert colab.downloads == [str(handin.resolve())]
    assert json.loads(handin.read_bytes())["metadata"]["bootcamp"]["receipt"]["score"] == 2


@pytest.mark.parametrize(
    ("name", "cell", "said"),
    [
        ("YOUR-NAME", "", "your own GitHub"),
        ("ada", f"key = 'ghp_{'aB3xQ9' * 6}'", "not_secret=True"),
    ],
    ids=["placeholder", "credential"],
)
def test_the_commands_safeguards_hold(colab, capsys, name, cell, said):
    colab.notebook["cells"].append(code(cell))
    submit("ch09", github=name)
    assert said in capsys.readouterr().out and not colab.downloads
