"""Fetching, from a server on loopback."""

import hashlib
import subprocess
import sys

import pytest
from support.mirror import QuietHandler, fetched, serving
from support.notebooks import COURSE
from typer.testing import CliRunner

from bootcamp import datasets
from bootcamp.cli.app import app
from bootcamp.errors import InputError
from graders.authoring.class_folder import init_course

FILES = {"LICENSE": b"Free to use.", "deep/er/rows.csv": b"a,b\n1,2\n"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BOOTCAMP_DATA_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    return tmp_path / "cache"


@pytest.fixture
def published(tmp_path, cache, monkeypatch):
    """The served folder of a small set called `toy`."""
    pins = {path: hashlib.sha256(content).hexdigest() for path, content in FILES.items()}
    toy = datasets.Dataset("toy", "owner/toy", "c0ffee", "By the toy project.", pins)
    monkeypatch.setitem(datasets.DATASETS, "toy", toy)
    place = tmp_path / "served/owner/toy/c0ffee"
    (place / "deep/er").mkdir(parents=True)
    for path, content in FILES.items():
        (place / path).write_bytes(content)
    with serving(tmp_path / "served") as url:
        monkeypatch.setenv("BOOTCAMP_DATA_URL", url + "/")
        yield place


def test_the_command_fetches_and_gives_credit(published, cache):
    assert "uv run bootcamp data fetch toy" in repr(datasets.field_trip("toy", str))
    result = CliRunner().invoke(app, ["data", "fetch", "toy"])
    assert result.exit_code == 0
    assert "By the toy project. Source: https://github.com/owner/toy" in result.stdout
    assert {path: (cache / "toy" / path).read_bytes() for path in FILES} == FILES
    assert datasets.field_trip("toy", str) == str(cache / "toy")


def test_an_intact_set_is_not_downloaded_again(published):
    place = datasets.fetch("toy")
    (published / "LICENSE").unlink()
    assert datasets.fetch("toy") == place


@pytest.mark.parametrize(
    ("spoil", "why"),
    [(lambda f: f.write_bytes(b"<html>"), "SHA-256 differs"), (lambda f: f.unlink(), "HTTP 404")],
)
def test_a_bad_last_file_leaves_nothing(published, cache, spoil, why):
    spoil(published / "deep/er/rows.csv")
    with pytest.raises(InputError, match=rf"rows\.csv .*{why}"):
        datasets.fetch("toy")
    assert list(cache.iterdir()) == []


def test_a_cut_connection_leaves_nothing_and_prints_no_password(published, cache, monkeypatch):
    class Cut(QuietHandler):
        def copyfile(self, source, outputfile):
            outputfile.write(source.read(3))

    with serving(published.parents[2], Cut) as url:
        monkeypatch.setenv("BOOTCAMP_DATA_URL", url.replace("//", "//me:swordfish@"))
        with pytest.raises(InputError, match="did not arrive") as caught:
            datasets.fetch("toy")
    assert "swordfish" not in str(caught.value)
    assert list(cache.iterdir()) == []


def test_an_altered_cache_is_absent_until_repaired_and_other_files_survive(published):
    place = datasets.fetch("toy")
    (place / "deep/er/rows.csv").write_bytes(b"edited")
    (place / "notes.txt").write_bytes(b"mine")
    assert datasets.folder("toy") is None
    assert datasets.fetch("toy") == datasets.folder("toy") == place
    assert (place / "notes.txt").read_bytes() == b"mine"


def test_a_cache_that_is_no_folder_is_absent_and_cannot_be_written(published, cache):
    cache.write_bytes(b"")
    assert datasets.folder("toy") is None
    with pytest.raises(InputError, match="BOOTCAMP_DATA_DIR"):
        datasets.fetch("toy")


@pytest.mark.parametrize("base", ["127.0.0.1", "ftp://127.0.0.1", "http://", "http://127.0.0.1:x"])
def test_a_bad_base_is_named(cache, monkeypatch, base):
    monkeypatch.setenv("BOOTCAMP_DATA_URL", base)
    with pytest.raises(InputError, match="BOOTCAMP_DATA_URL must be"):
        datasets.fetch("llmbar")


def test_an_unknown_name_lists_the_sets_that_help_lists():
    with pytest.raises(InputError, match="tau-bench, llmbar, tempo-trace, oil-prices"):
        datasets.folder("../tau")
    helped = "".join(CliRunner().invoke(app, ["data", "fetch", "--help"]).stdout.split())
    assert all(name in helped for name in datasets.DATASETS)


def test_looking_imports_no_downloader_and_writes_nothing(cache):
    look = (
        "import sys, bootcamp.datasets as d; d.field_trip('llmbar', print);"
        "sys.exit(bool({'pooch', 'requests'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", look]).returncode == 0
    assert not cache.exists()


@pytest.mark.parametrize("name", list(datasets.DATASETS))
def test_the_pins_match_the_public_files(name, cache):
    assert fetched(name, cache) == datasets.folder(name)
    assert any((cache / name).glob("LICENSE*"))


def test_init_carries_what_its_chapters_use_and_students_find_it(cache, tmp_path, monkeypatch):
    for name in ("oil-prices", "tempo-trace"):
        fetched(name, cache)
    said = list(init_course(tmp_path / "class", ["ch15"], COURSE))
    assert said[-1].startswith("oil-prices: its data is in the folder")

    monkeypatch.setenv("BOOTCAMP_DATA_DIR", str(tmp_path / "a-students-empty-cache"))
    monkeypatch.chdir(next((tmp_path / "class/sessions").iterdir()))
    carried = tmp_path / "class/datasets"
    assert datasets.folder("oil-prices") == carried / "oil-prices"
    assert datasets.folder("tempo-trace") is None
    assert (carried / ".gitattributes").read_text() == "* -text\n"
    (carried / "oil-prices/LICENSE").write_text("Edited.")
    assert datasets.folder("oil-prices") is None
