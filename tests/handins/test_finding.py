"""Whose file is it, and for which chapter?"""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.classroom import found_in, notebook, of_cells, write_files, zipped

from graders.handins.finding import NO_SENDER
from graders.handins.folders import Clues
from graders.handins.layouts import Layout
from graders.handins.names import Sender
from graders.handins.receipt import Receipt, receipt_of

# Each path has its receipt's name, and then the student whom it belongs to.
LAYOUTS = {
    "folders": {"ada/ch71.ipynb": ("", "ada"), "bo/ch72/tries/x.ipynb": ("", "bo")},
    "folder outranks receipt": {"submissions/ada/ch71.ipynb": ("bo", "ada")},
    "one student, two files": {
        "submissions/ada/first.ipynb": ("", "ada"),
        "submissions/ada/second.ipynb": ("", "ada"),
    },
    "a classmate's folder inside one's own": {
        "ada/submissions/bo/ch71.ipynb": ("bo", "ada"),
        "bo/ch71.ipynb": ("bo", "bo"),
    },
    "a wrapper": {"spring/ada/ch71.ipynb": ("", "ada"), "spring/bo/ch71.ipynb": ("", "bo")},
    "a flat wrapper": {"spring/ada.ipynb": ("", "ada"), "spring/bo_ch71.ipynb": ("", "bo")},
    "chapters first": {
        "ch71-double/ada/notebook.ipynb": ("", "ada"),
        "Week 2/Section B/bo/notebook.ipynb": ("", "bo"),
    },
    "two groups": {
        "morning/ada/ch71.ipynb": ("ada", "ada"),
        "morning/bo/ch71.ipynb": ("bo", "bo"),
        "evening/cy/ch71.ipynb": ("cy", "cy"),
        "evening/di/ch71.ipynb": ("di", "di"),
    },
    "downloads": {"ch71.ipynb": ("ada", "ada"), "ch71 (1).ipynb": ("bo", "bo")},
    "file names": {"ada-l_ch71_final.ipynb": ("", "ada-l"), "ch71-double-bo.ipynb": ("", "bo")},
    "dates are no ids": {"ada/notes_2027_10_12_x.ipynb": ("", "ada")},
    "wrong extension": {"ada/ch71.ipynb.txt": ("", "ada"), "bo/answer": ("", "bo")},
    "a name that is also a word": {"submissions/new/ch71.ipynb": ("new", "new")},
    "a name that is also a version": {
        "submissions/v3/ch71.ipynb": ("", "v3"),
        "submissions/ada/v3/ch71.ipynb": ("", "ada"),
    },
    "a week's or a chapter's folder in the class's": {
        "submissions/week 3/ada/ch71.ipynb": ("", "ada"),
        "submissions/week 3/bo.ipynb": ("", "bo"),
        "submissions/ch71/cy.ipynb": ("", "cy"),
    },
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_sender(course, tmp_path, layout, packed):
    files = {path: notebook(student=claim) for path, (claim, _) in LAYOUTS[layout].items()}
    source = write_files(tmp_path / "in", {"everything.zip": zipped(files)} if packed else files)
    handins, unplaced = found_in(course, source / "everything.zip" if packed else source)
    senders = {h.origin: h.sender.name for h in handins}
    assert senders == {path: student for path, (_, student) in LAYOUTS[layout].items()}
    assert not unplaced


@pytest.mark.parametrize("pattern", ["submissions/bo", "submissions/bo/*", "all/*", "all/*/*"])
def test_a_source_that_is_one_students_outranks_the_receipt(course, tmp_path, pattern):
    paths = ["submissions/bo/ch71.ipynb", "all/ada/ch71.ipynb", "all/bo/ch71.ipynb"]
    write_files(tmp_path, dict.fromkeys(paths, notebook(student="ada")))
    handins, _ = found_in(course, *sorted(tmp_path.glob(pattern)))
    assert handins[-1].sender == Sender("bo")


@pytest.mark.parametrize(
    ("name", "sender", "late"),
    [
        ("lovelaceada_12_345_ch71-1.ipynb", Sender("lovelaceada", "canvas", "12"), False),
        ("lovelaceada_LATE_12_345_x_1_2_.ipynb", Sender("lovelaceada", "canvas", "12"), True),
        ("LATE_anon_aB3x9_345_ch71.ipynb", Sender("anon_aB3x9", "canvas-anonymous", "aB3x9"), True),
        ("Zoë O'Neil_77_assignsubmission_file", Sender("Zoë O'Neil", "moodle", "77"), False),
        ("Bo Li_8_assignsubmission_file_ch71.ipynb", Sender("Bo Li", "moodle", "8"), False),
    ],
)
def test_lms_names(name, sender, late):
    place = Layout([(name,)], Clues("download")).place((name,))
    assert (place.senders, place.late) == ((sender,), late)


def test_a_canvas_zip_with_a_students_own_zip_in_it(course, tmp_path):
    own = {
        "kit/submissions/bo/ch71.ipynb": notebook(student="bo"),
        "kit/submissions/bo/.backups/ch71-1.ipynb": notebook(),
        "kit/.ipynb_checkpoints/ch71-checkpoint.ipynb": notebook(),
        "__MACOSX/kit/ch71.ipynb": b"\0",
        "kit/sessions/ch72-twofold/notebook.ipynb": course.chapter("72").starter.read_bytes(),
        "kit/README.md": b"Read me",
    }
    download = {
        "ada_LATE_1_10_kit.zip": zipped(own),
        "bo_2_20_a.pdf": b"%PDF",
        "cy_3_text.html": b"",
    }
    write_files(tmp_path, {"submissions.zip": zipped(download)})
    handins, unplaced = found_in(course, tmp_path / "submissions.zip")
    assert [(h.sender.name, h.chapter, h.late, h.cause) for h in handins] == [
        ("ada", "ch71", True, ""),
        ("bo", None, False, "It is not a Jupyter notebook."),
    ]
    listed = sorted(item.origin.rpartition("/")[2] for item in unplaced)
    assert listed == ["README.md", "cy_3_text.html", "notebook.ipynb"]
    assert not any(item.matters for item in unplaced)


def test_the_chapter_comes_from_the_content(course, tmp_path):
    prose = "".join(json.loads(course.chapter("72").starter.read_bytes())["cells"][0]["source"])
    label = {"bootcamp": {"chapter": "ch71"}}
    files = {
        "calls/ch71.ipynb": of_cells("check('ch72-e1', f)", metadata=label),
        "prose/ch71.ipynb": of_cells(prose),
        "function/ch71.ipynb": of_cells("def twofold(n):\n    return n"),
        "damaged/ch71.ipynb": notebook(chapter="ch72")[:-20],
        "empty/ch72.ipynb": b"",
    }
    handins, _ = found_in(course, write_files(tmp_path / "in", files))
    assert {h.origin: h.chapter for h in handins} == dict.fromkeys(files, "ch72")


def test_nothing_goes_unmentioned(course, tmp_path):
    files = {"notebook (1).ipynb": notebook(), "ada/x.ipynb": b"{", "bo/x.ipynb": of_cells("1")}
    handins, unplaced = found_in(course, write_files(tmp_path / "in", files | {"notes.txt": b""}))
    assert [(h.sender.name, h.chapter, bool(h.cause)) for h in handins] == [
        ("ada", None, True),
        ("bo", None, True),
    ]
    assert [(item.origin, item.matters) for item in unplaced] == [
        ("notebook (1).ipynb", True),
        ("notes.txt", False),
    ]
    assert unplaced[0].reason == NO_SENDER


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and pipes")
def test_links_and_pipes_are_refused(course, tmp_path):
    write_files(tmp_path, {"outside/ch71.ipynb": notebook(note="# private")})
    source = write_files(tmp_path / "in", {f"{n}/ch72.ipynb": notebook() for n in ("ada", "bo")})
    (source / "ada/ch71.ipynb").symlink_to(tmp_path / "outside/ch71.ipynb")
    (source / "cy").symlink_to(tmp_path / "outside")
    os.mkfifo(source / "bo/ch71.ipynb")
    handins, unplaced = found_in(course, source)
    causes = {h.origin: h.cause for h in handins} | {u.origin: u.reason for u in unplaced}
    assert "symbolic link" in causes["ada/ch71.ipynb"] and "symbolic link" in causes["cy"]
    assert [item.origin for item in unplaced if item.matters] == ["cy"]
    assert "pipe" in causes["bo/ch71.ipynb"]
    assert [h.content for h in handins if h.content] == [notebook(), notebook()]


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text() | st.datetimes().map(str),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(), inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.dictionaries(st.sampled_from(list(Receipt().to_json())), JSON) | JSON)
def test_any_receipt_reads_as_one_that_can_be_stored(claimed):
    receipt = receipt_of({"metadata": {"bootcamp": {"receipt": claimed}}})
    assert Receipt.from_json(json.loads(json.dumps(receipt.to_json(), allow_nan=False))) == receipt
