"""Run the `bootcamp` commands that the manual shows, page by page, in a class's folder."""

import re
import shlex
import subprocess
import sys
import zipfile

import pytest
from support import lab
from support.notebooks import COURSE, as_bytes, bootcamp, lesson, save

from bootcamp import kit
from bootcamp.adversarial import RunStore
from graders.authoring.class_folder import init_course
from graders.course.chapters import find_course

PAGES = [
    kit.ROOT / "README.md",
    *sorted(kit.ROOT.glob("docs/*.md")),
    COURSE.chapter("ch09").folder / "README.md",
]
COMMAND = re.compile(r"^(?:\$ )?(?:uv run (?:--extra \w+ )?)?bootcamp (.*)", re.MULTILINE)
ROSTER = """Student,ID,SIS Login ID,Section,ch09 (1)
    Points Possible,,,,10
"Abara, Ada",1,aabara,A,
"Berg, Bo",2,bberg,A,
"""


def blocks(page, *languages):
    found = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    return [text for language, text in found if language in languages]


def commands(page):
    lines = COMMAND.findall("".join(blocks(page, "sh", "console")))
    # The tests of clusters start one, and the tests of field trips serve the data.
    lines = [line for line in lines if "--scheduler" not in line and "data fetch" not in line]
    return [shlex.split(line.replace("YOUR-NAME", "student-1"), comments=True) for line in lines]


@pytest.fixture
def folder(tmp_path):
    """A course in mid-term, holding each file that the manual names."""
    folder = tmp_path / "course"
    list(init_course(folder, ["ch08", "ch09", "ch10"], COURSE))
    save(lesson(), find_course(folder).chapter("ch09").notebook)
    with zipfile.ZipFile(folder / "submissions.zip", "w") as archive:
        for name in ("abaraada_1_11_ch09.ipynb", "bergbo_2_12_ch09.ipynb"):
            archive.writestr(name, as_bytes(lesson()))
    own_agent = kit.ROOT / "docs/your-own-agent.md"
    for name, text in {
        "canvas.csv": ROSTER,
        "my_agent.py": blocks(own_agent, "python")[0],
        "cases.csv": blocks(own_agent, "csv")[0],
        "traces.jsonl": blocks(kit.ROOT / "docs/traces.md", "json")[0],
    }.items():
        (folder / name).write_text(text, encoding="utf-8")
    RunStore(folder / "runs.sqlite").close()
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="collect needs Linux")
@pytest.mark.parametrize("page", [p for p in PAGES if commands(p)], ids=lambda page: page.stem)
def test_a_pages_commands_work(page, folder):
    with (folder / "pyproject.toml").open("a", encoding="utf-8") as settings:
        settings.writelines(blocks(page, "toml")[:1])
    if commands(page)[0][0] == "report":
        bootcamp("collect", "submissions.zip", cwd=folder)
    for arguments in commands(page):
        if arguments[0] == "start":
            with lab.started(folder, *arguments[1:]) as link:
                assert re.search(r"/lab/tree/sessions/ch0.*/notebook.ipynb", link)
            continue
        if arguments[0] == "demo":  # it needs the specimens
            done = bootcamp(*arguments, "--students", 1, "--into", folder / "demo")
        else:
            done = bootcamp(*arguments, cwd=folder, stdin=subprocess.DEVNULL)
        assert done.returncode == 0, (arguments, done.stdout, done.stderr)


def test_the_readme_shows_what_a_fresh_notebook_prints():
    shown = blocks(kit.ROOT / "README.md", "console")[0].split("$ ")[1].partition("\n")[2]
    assert bootcamp("check", "ch09", "--notebook", COURSE.chapter("ch09").starter).stdout == shown


def test_every_link_between_pages_leads_somewhere():
    for page in [*PAGES, *kit.ROOT.glob("docs/library/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
