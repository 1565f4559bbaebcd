"""`bootcamp submit`, from the student's side."""

import hashlib
import json
import os
import re
from datetime import UTC, datetime

import pytest
from support.classroom import RIGHT, configured, found_in, git, notebook, of_cells, run_in
from support.fake_secrets import fake_secrets
from support.notebooks import COURSE

from bootcamp.errors import InputError
from bootcamp.redaction import find_secrets
from bootcamp.worlds.research.request_log import API_KEY, TOKEN
from graders.authoring.specimens import read_specimens
from graders.course.notebooks import parse_notebook, read_notebook
from graders.handins import submit
from graders.handins.credentials import exposed
from graders.rules import Answer, RuleBroken
from graders.rules.exercise import PUBLIC_SEED
from graders.rules.judge import judge
from graders.rules.local import LocalSource
from graders.scorecard.records import Scorecard

KEY = fake_secrets(1)[0].secret


def submitted(course, *options):
    return run_in(course.root, "submit", "71", "--github", "Ada", *options)


def test_unfinished_work_then_a_second_attempt(course):
    first = submitted(course)
    assert first.returncode == 0
    assert "ch71: 0/1" in first.stdout and "untouched starter" in first.stdout
    target = course.root / "submissions/Ada/ch71.ipynb"
    earlier = target.read_bytes()
    course.chapter("71").notebook.write_bytes(notebook(RIGHT))
    second = submitted(course)
    assert str(target) in second.stdout and "upload" in second.stdout
    assert "Warning" not in second.stdout
    assert (target.parent / ".backups/ch71-1.ipynb").read_bytes() == earlier
    assert course.chapter("71").notebook.read_bytes() == notebook(RIGHT)
    (handin,), _ = found_in(course, course.root / "submissions")
    assert (handin.receipt.student, handin.receipt.score) == ("Ada", 1)
    assert handin.receipt.submitted_at <= datetime.now(UTC)


def test_the_file_is_written_offline_and_pushed_once_the_remote_answers(course, tmp_path):
    configured(course, 'remote = "../{github}.git"')
    offline = submitted(course, "--into", tmp_path / "out")
    assert offline.returncode == 2 and "NOT handed in" in offline.stderr
    assert (tmp_path / "out/Ada/ch71.ipynb").is_file()
    git(tmp_path, "init", "--bare", "Ada.git")
    course.chapter("71").notebook.write_bytes(notebook(note=f"made_up = '{KEY}'"))
    assert "Handed in" in submitted(course, "--not-secret").stdout
    pushed = git(tmp_path / "Ada.git", "show", "HEAD:submissions/Ada/ch71.ipynb")
    assert pushed == (course.root / "submissions/Ada/ch71.ipynb").read_text(encoding="utf-8")


def test_a_credential_stops_it_without_being_printed(course):
    course.chapter("71").notebook.write_bytes(notebook(note=f"key = '{KEY}'"))
    done = submitted(course)
    assert done.returncode == 2 and "cell 2" in done.stderr and "--not-secret" in done.stderr
    assert KEY[8:16] not in done.stdout + done.stderr
    assert not (course.root / "submissions").exists()


def exposed_in(course, output):
    cell = {"cell_type": "code", "source": "print(settings)", "outputs": [output]}
    found = parse_notebook(json.dumps({"cells": [cell]}).encode(), course.settings.limits)
    return exposed(course.chapter("71"), found)


def test_every_credential_in_an_output_but_no_address(course):
    for fake in fake_secrets(2):
        places = exposed_in(course, {"text": f"it is {fake}\n".splitlines(keepends=True)})
        assert len(places) == (fake.kind != "email"), fake.kind
        assert all(place.startswith("the output of cell 1") for place in places)


def test_made_up_secrets_in_a_verdict_or_the_starter_pass(course):
    shown = {"text/plain": ["ch71-e1: 0 of 1 rules hold\n", f"  given {KEY}"], "text/html": KEY}
    assert not exposed_in(course, {"output_type": "display_data", "data": shown})
    assert exposed_in(course, {"output_type": "stream", "text": shown["text/plain"]})
    course.chapter("71").starter.write_bytes(of_cells(f"example = '{KEY}'"))
    assert not exposed_in(course, {"text": KEY})


def test_the_kits_own_request_log_passes(course):
    log = json.dumps({"key": API_KEY, "cut": API_KEY[:26], "Authorization": f"Bearer {TOKEN}"})
    assert len(find_secrets(log)) == 3
    assert not exposed_in(course, {"text": log})


@pytest.mark.parametrize("style", ["[secret:{}]", "<api_key={}>", "token:{}", "{}"])
def test_a_students_own_placeholders_pass(course, style):
    placeholder = style.format(hashlib.sha256(b"anything").hexdigest()[:24])
    after = json.dumps({"detail": f"key {placeholder}.", "Authorization": f"Bearer {placeholder}"})
    assert find_secrets(after)
    assert not exposed_in(course, {"text": f"Before: {TOKEN}\nAfter: {after}"})
    assert exposed_in(course, {"text": f"Before: {TOKEN}\nAfter: {after} [{KEY}]"})
    assert bool(exposed_in(course, {"text": after})) == (style[0] not in "[<")


def test_a_newer_copy_is_pointed_out(course):
    chapter = course.chapter("71")
    files = {"notebook (1).ipynb": notebook(note="# newer"), "other.ipynb": of_cells("1 + 1")}
    for moment, (name, content) in enumerate({"notebook.ipynb": notebook(), **files}.items()):
        (chapter.folder / name).write_bytes(content)
        os.utime(chapter.folder / name, (moment, moment))

    def doubts(path):
        return submit.doubts(course, chapter, read_notebook(path, course.settings.limits), path)

    (doubt,) = doubts(chapter.notebook)
    assert "newer" in doubt and "notebook (1).ipynb" in doubt
    assert not doubts(chapter.folder / "notebook (1).ipynb")


def test_another_chapters_notebook_is_refused(course):
    done = submitted(course, "--notebook", course.chapter("72").notebook)
    assert done.returncode == 2 and "of ch72, not of ch71" in done.stderr


def test_github_names():
    typed = ["@Ada-L_corp", " https://github.com/Ada-L_corp/ "]
    assert set(map(submit.github_name, typed)) == {"Ada-L_corp"}
    for name in ("", "../ada", "Ada Lovelace", "-ada", "a" * 40, "ada@example.org"):
        with pytest.raises(InputError, match="not a GitHub user name"):
            submit.github_name(name)


@pytest.mark.parametrize("name", ["YOUR_NAME", "YOUR-NAME", "your_name"])
def test_the_manuals_placeholder_is_refused(name):
    with pytest.raises(InputError, match="your own GitHub user name"):
        submit.github_name(name)


def test_a_notebook_with_no_file_gets_the_same_safeguards(course, tmp_path):
    def hand_in(content):
        card = Scorecard("ch71", ())
        options = {"into": tmp_path / "out", "say": said.append}
        return submit.hand_in(course, course.chapter("71"), content, "ada", lambda: card, **options)

    said = []
    with pytest.raises(InputError, match="not_secret=True"):
        hand_in(notebook(note=f"key = '{KEY}'"))
    (handin,), _ = found_in(course, hand_in(notebook()))
    assert handin.receipt.cells == handin.work and "upload" in said[-1]


def test_the_examples_that_check_shows_can_be_pasted_into_a_cell():
    chapter, shown = COURSE.chapter("ch09"), []
    exercise = chapter.exercise("ch09-e2")
    for specimen in read_specimens(chapter, exercise):
        result = judge(exercise, LocalSource(specimen.answer(exercise)), PUBLIC_SEED)
        shown += [value for verdict in result.broken for _, value in verdict.evidence]
        shown += [verdict.why for verdict in result.broken]
    assert sum(bool(find_secrets(text, emails=False)) for text in shown) > 5
    pasted = parse_notebook(of_cells(*shown, f"mine = '{KEY}'"), chapter.settings.limits)
    assert [place.partition(" (")[0] for place in exposed(chapter, pasted)] == [
        f"cell {len(shown) + 1}"
    ]


@pytest.mark.parametrize("hashed", ["sk-", ""])
def test_so_can_the_keys_that_a_short_hash_takes_for_one(hashed):
    """These are found among thousands that are drawn only for an answer with that hash."""

    def placeholder(found):
        is_short = found[0].startswith("sk-") == bool(hashed)
        return f"[{hashlib.sha256(found[0].encode()).hexdigest()[: 7 if is_short else 12]}]"

    def redact(event):
        secret = r"sk-\S+|(?<=Bearer )\S+|\S+@\S+"
        return {**event, "detail": re.sub(secret, placeholder, event["detail"])}

    chapter = COURSE.chapter("ch09")
    exercise = chapter.exercise("ch09-e2")
    (distinct,) = (rule for rule in exercise.rules if rule.name == "distinct")
    with pytest.raises(RuleBroken) as broken:
        distinct.test(Answer(exercise, LocalSource(redact)), exercise.draw("any"))
    shown = [broken.value.why, *(value for _, value in broken.value.evidence())]
    assert find_secrets(shown[1], emails=False)
    assert not exposed(chapter, parse_notebook(of_cells(*shown), chapter.settings.limits))
