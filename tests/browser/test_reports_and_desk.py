"""A class of 300, as its instructor sees it. Set BOOTCAMP_SCREENSHOTS to keep the pictures."""

import os
import re
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from support.classroom import BOOTCAMP, course_template, notebook, run_in, write_files
from support.lab import browser_page, command, jupyter_lab, open_and_run, set_theme
from support.reported import HOSTILE, NAMES, asking, class_of_300, roll_of, work

from graders.course.chapters import find_course
from graders.gradebook.records import Decision
from graders.marks.widget.sitting import SECONDS_TO_READ
from graders.reports.class_page import write_reports
from graders.reports.roll import read_roll
from graders.reports.student_pages import page_name, private_path

__all__ = ["course_template"]

REPORT = f"""# Does a second look help?
**Claim:** a second look lifts the pass rate from 61% to 74% on `refunds`, at $0.02 more for a case.

## Evidence
| Agent | Passed | Interval |
|-------|--------|----------|
| one   | 61%    | 52 to 69 |
| two   | 74%    | 66 to 81 |

{"The cases were drawn before either agent was run, and none was dropped afterwards. " * 5}

## Limits
- One model, on one day.
- {HOSTILE}"""
# Each text that is cut off, runs a few letters to a line, or is faint against what lies behind it.
UNREADABLE = """root => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const light = colours => {
    for (canvas.fillStyle of ["white", ...colours]) canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(v => (v / 255) ** 2.2);
    return 0.05 + 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const faults = [], texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node; node = texts.nextNode();) {
    const text = node.data.trim(), range = new Range(), behind = [];
    if (!text || !node.parentElement.checkVisibility()) continue;
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    for (let e = node.parentElement; e; e = e.parentElement)
      behind.unshift(getComputedStyle(e).backgroundColor);
    const ratio = light([...behind, getComputedStyle(node.parentElement).color]) / light(behind);
    if (Math.max(ratio, 1 / ratio) < (text.length > 1 ? 4.5 : 3)) faults.push("faint: " + text);
    if (box.right > innerWidth) faults.push("cut: " + text);
    if (text.length > 20 && box.width < 70) faults.push("narrow: " + text);
  }
  return [...new Set(faults)].slice(0, 9);
}"""


@pytest.fixture(scope="module")
def page():
    with browser_page(1200, 900) as page:
        yield page


def course_with(template, folder, works):
    """These hand-ins, and a student who has rewritten an answer that was marked."""
    course = asking(find_course(shutil.copytree(template, folder / "course")))
    old, card = work("Zoe Young", "ch71", "twice", body="pass", text="It works.", days_late=0)
    said = [("points", 0.5), ("comment", "Say how you know.")]
    given = [Decision(old.sender, "ch71", *one, "ch71-ticket", work=old.work) for one in said]
    roll_of(course, [*works, (old, card), work("Zoe Young", text=REPORT, days_late=1)], given)
    return course


@pytest.fixture(scope="module")
def report(course_template, tmp_path_factory):
    course = course_with(course_template, tmp_path_factory.mktemp("reports"), class_of_300())
    return write_reports(read_roll(course.root / "gradebook.sqlite", course), course.root)


def photograph(view, name, **options):
    if folder := os.environ.get("BOOTCAMP_SCREENSHOTS"):
        view.screenshot(path=Path(folder, f"{name}.png"), **options)


def test_one_click_leads_from_a_name_to_the_code_and_its_broken_rule(page, report):
    for place in (".map", ".rule .names"):
        page.goto(report.as_uri())
        assert page.locator("h2").first.inner_text() == "What waits for you"
        page.locator("summary", has_text="ch71 Double").click()
        name = page.locator(f"{place} a", has_text=NAMES[297])
        name.scroll_into_view_if_needed()
        name.click()
        expect(page.locator("h1")).to_have_text(NAMES[297])
        expect(page.locator("pre", has_text="return number + 297")).to_be_in_viewport()
        expect(page.locator(".verdict b", has_text="twice")).to_be_in_viewport()
    photograph(page, "one-click")


def test_every_student_is_in_the_printed_report(page, report):
    page.goto(report.as_uri())
    printed = page.pdf(format="A4")
    # Each name that is printed keeps its link, and only the map links to ch72.
    linked = set(re.findall(rb"/URI \([^)]*/instructor/([^)#]*)#ch72\)", printed))
    assert len(linked) == len(NAMES)
    if folder := os.environ.get("BOOTCAMP_SCREENSHOTS"):
        Path(folder, "class.pdf").write_bytes(printed)


@pytest.mark.parametrize(("width", "scheme"), [(390, "light"), (390, "dark"), (1200, "dark")])
def test_everything_can_be_read(page, report, width, scheme):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    names = ["class.html", private_path("Zoe Young"), f"students/{page_name(NAMES[39])}"]
    for kind, name in zip(["class", "private", "student"], names, strict=True):
        page.goto((report.parent / name).as_uri())
        photograph(page, f"{kind}-{width}-{scheme}")
        page.evaluate("for (const one of document.querySelectorAll('details')) one.open = true")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("body").evaluate(UNREADABLE) == []
    page.set_viewport_size({"width": 1200, "height": 900})
    page.emulate_media(color_scheme="light")


def test_the_desk_in_jupyterlab(page, course_template, tmp_path):
    works = [one for one in class_of_300() if one[0].chapter == "ch71"]
    course = course_with(course_template, tmp_path, works)
    root, path = course.root, course.root / "gradebook.sqlite"
    cell = 'from graders.marks.widget import mark_written\n\nmark_written("ch71")'
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    document = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell)], metadata=kernel)
    nbformat.write(document, root / "desk.ipynb")
    expect.set_options(timeout=30_000)
    desk = page.locator(".desk")
    line, status = desk.locator(".desk-line input"), desk.get_by_role("status")
    heading, count = desk.locator("h4").first, desk.locator(".count")

    def stored(student):
        (answer,) = read_roll(path, course).students[student]["ch71"].best.written
        return answer.points, answer.comment

    def enter(typed, then):
        """With the keyboard alone, wherever its focus is."""
        time.sleep(SECONDS_TO_READ)
        page.keyboard.type(f"{typed}\n")
        expect(desk).to_contain_text(then)

    with jupyter_lab(root) as address:
        open_and_run(page, address("desk.ipynb"))
        expect(count).to_contain_text("301 of 302 to mark")
        expect(heading).to_contain_text("30 blank answers")
        line.click()
        enter("0 Nothing was written.", "✓ Saved 0 points and “Nothing was written.” for Ada Abara")
        enter("1.5 Ask a sharper question.", "for Ada Berg")
        enter("#3", "for Ada Chen")
        enter("#3", "for Ada Diallo")
        photograph(page, "desk")
        assert [stored(NAMES[n])[0] for n in (0, 290, 1, 2, 3, 4)] == [0, 0, 1.5, 1.5, 1.5, None]
        enter("3", "Not saved: “3”. '3' is not a number from -3 to 2.")
        assert "Saved" not in status.inner_text()
        page.keyboard.press("Backspace")

        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            enter("1", "Not saved: 1 point for Ada Eriksen")
            assert "Saved" not in status.inner_text()
            photograph(desk, "desk-busy")
        assert stored("Ada Eriksen") == (None, "")
        enter("", "✓ Saved 1 point for Ada Eriksen")
        desk.get_by_role("button", name="Next").click()
        expect(heading).to_contain_text("Ada Fox")
        expect(line).to_be_focused()

        running, go_on = (tmp_path / "running", tmp_path / "go-on")
        wait = f"import os, time\nos.makedirs({str(running)!r}, exist_ok=True)\n"
        wait += f"while not os.path.exists({str(go_on)!r}): time.sleep(0.1)\ntwo = 2"
        write_files(root, {"in/new/ch72.ipynb": notebook("return two * number", "ch72", wait)})
        collecting = [*BOOTCAMP, "collect", "in", "--no-sandbox"]
        with subprocess.Popen(collecting, cwd=root, stdout=subprocess.PIPE) as collect:
            try:
                while not running.exists() and collect.poll() is None:
                    time.sleep(0.1)
                enter("2", "✓ Saved 2 points for Ada Fox")
                assert collect.poll() is None
            finally:
                go_on.touch()
            assert collect.stdout.read().count(b"points") == 1  # and not a line for each student
        assert (collect.returncode, stored("Ada Fox")) == (0, (2, ""))

        enter("/zoe", "Rewritten: the newest version")
        expect(desk.locator(".paper.other")).to_contain_text("Say how you know.")
        expect(desk.locator(".paper").first).to_contain_text(HOSTILE)
        assert desk.locator("img, script").count() == 0
        photograph(page, "desk-rewritten")
        desk.locator("textarea").fill("Clear.\nNow vary the model.")
        page.keyboard.press("Shift+Tab")
        expect(status).to_contain_text("Now vary the model.” for Zoe Young")
        assert stored("Zoe Young") == (None, "Clear.\nNow vary the model.")

        assert '"ch71-ticket: Clear.\nNow vary the model."' in run_in(root, "export").stdout

        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(page.get_by_text("The desk is closed")).to_be_visible()
        expect(desk).to_be_hidden()
        command(page, "notebook:run-all-cells")
        expect(count).to_contain_text("266 of 302 to mark")
        expect(heading).to_contain_text("Ada García")
        line.click()
        enter("#3", "✓ Saved 1.5 points and “Ask a sharper question.” for Ada García")

        set_theme(page, "Dark")
        page.set_viewport_size({"width": 390, "height": 900})
        for _ in range(100):  # JupyterLab lays itself out again some frames after a resize
            page.wait_for_timeout(100)
            if not (unreadable := desk.evaluate(UNREADABLE)):
                break
        photograph(page, "desk-390-dark")
        assert unreadable == []
        page.set_viewport_size({"width": 1200, "height": 900})
        desk.get_by_role("button", name="Held marks · 4").click()
        expect(desk).to_contain_text("It has no receipt")
        photograph(page, "desk-held-dark")
        desk.get_by_role("button", name="Choose all").click()
        desk.get_by_role("button", name="On time").click()
        expect(status).to_contain_text("✓ Saved “On time” for Ada Haddad and 2 more")
        expect(desk).to_contain_text("It calls the kit's own.")
        expect(desk.get_by_role("button", name="Held marks · 1")).to_be_visible()
