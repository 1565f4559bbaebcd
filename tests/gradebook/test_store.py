"""The gradebook's file: private, versioned, and with one writer."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.classroom import found_in, notebook, run_in, write_files

from bootcamp.errors import InputError
from graders.gradebook import store
from graders.gradebook.intake import record
from graders.gradebook.queries import file_content, read_attempts, read_edits, read_scorecard
from graders.marks.final import read_marks


@pytest.fixture
def path(tmp_path):
    return tmp_path / "marks" / "gradebook.sqlite"


def execute(path, script):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_only_the_owner_can_read_it_or_its_side_files(path):
    with store.writing(path, create=True) as book, book.transaction():
        book.db.execute("INSERT INTO files VALUES ('a', 'b')")
        modes = {file.name: file.stat().st_mode & 0o777 for file in path.parent.iterdir()}
    assert modes == {f"{path.name}{side}": 0o600 for side in ("", "-journal", ".lock")}


def test_the_seed_is_kept_and_is_each_gradebooks_own(path):
    seeds = []
    for file in (path, path, path.with_name("other")):
        with store.writing(file, create=True) as book:
            seeds.append(book.secret_seed)
    assert seeds[0] == seeds[1] != seeds[2]


def test_a_second_writer_is_turned_away_but_a_reader_is_not(course, path):
    source = write_files(course.root / "in", {"ada/ch71.ipynb": notebook()})
    with store.writing(path, create=True) as book:
        second = run_in(course.root, "collect", source, "--gradebook", path)
        reader = run_in(course.root, "export", "--format=json", "--gradebook", path)
        assert not read_attempts(book, {})
    assert second.returncode == 2 and "Another command is writing" in second.stderr
    assert (reader.returncode, reader.stdout.split()) == (0, ["[", "]"])


@pytest.mark.parametrize("opened", [store.reading, store.writing])
def test_other_files_are_refused_and_left_alone(path, opened):
    with pytest.raises(InputError, match="no gradebook"), opened(path):
        pass
    execute(path, "CREATE TABLE somebody_elses (data)")
    for content in (path.read_bytes(), b"student,mark\n" * 100):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a gradebook"), opened(path):
            pass
        assert path.read_bytes() == content


def test_a_newer_format_is_refused_and_an_older_one_is_upgraded(path, monkeypatch):
    with store.writing(path, create=True) as book:
        seed = book.secret_seed
    with monkeypatch.context() as later_release:
        later_release.setattr(store, "STEPS", (*store.STEPS, "CREATE TABLE more (data);"))
        with store.reading(path) as book:
            assert (book.secret_seed, book.db.execute("SELECT * FROM more").fetchall()) == (
                seed,
                [],
            )
    with pytest.raises(InputError, match="newer bootcamp"), store.reading(path):
        pass


def test_a_gradebook_of_the_first_format_opens(path, course):
    execute(path, Path(__file__).with_name("format-1.sql").read_text(encoding="utf-8"))
    with store.reading(path) as book:
        ada, bo, cy = read_marks(book, course)
        assert [(s.student, s.score) for s in (ada, bo, cy)] == [("ada", 1), ("bo", 0), ("cy", 0)]
        assert read_scorecard(book, bo.counted, {}).results[0].broken[0].rule == "twice"
        assert b"2 * number" in file_content(book, ada.counted.file)
        assert "2 * number" in read_edits(book, ada.counted)[-1].source
        assert bo.counted.late and ada.counted.receipt.submitted_at.year == 2027


def test_only_the_cells_that_are_not_the_starters_are_kept_apart(path, course, tmp_path):
    document = json.loads(course.chapter("71").starter.read_bytes())
    code = {"cell_type": "code", "source": ["größe = 1\r\n", "x"], "outputs": [{"text": "out"}]}
    text = {"cell_type": "markdown", "source": "Mine", "metadata": {"bootcamp": {"written": "why"}}}
    document["cells"] += [code, text]
    files = {"ada/ch71.ipynb": json.dumps(document).encode(), "bo/ch71.ipynb": b"{"}
    handins, _ = found_in(course, write_files(tmp_path / "in", files))
    with store.writing(path, create=True) as book:
        record(book, "in", handins * 2)
        ada, bo = (read_edits(book, attempt) for attempt in read_attempts(book, {}))
    kept = [(cell.kind, cell.source, cell.role) for cell in ada]
    assert (kept, bo) == ([("code", "größe = 1\nx", ""), ("markdown", "Mine", "why")], [])
