"""Each chapter's run, and `check()` for each exercise. Run: uv run benchmarks/exercises.py"""

import json
import tempfile
from pathlib import Path

from peer_courses import save
from peers import OURS, Command, chapters_named, compile_ours, medians

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import Chapter

# In a new process, as a student meets them: every cell, drawing what it shows, and then each
# exercise again on ten times the inputs.
_LIVE = """\
import contextlib, io, json, sys, time
from IPython.core.interactiveshell import InteractiveShell
from graders.course.chapters import find_chapter
from graders.rules.judge import judge
from graders.rules.local import LocalSource

shell, cells, checks = InteractiveShell.instance(), [], {}
shell.display_formatter.active_types = shell.display_formatter.format_types
for cell in json.load(open(sys.argv[1]))["cells"]:
    if cell["cell_type"] == "code":
        source, start = "".join(cell["source"]), time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            shell.run_cell(source).raise_error()
        cells.append(time.perf_counter() - start)
        if source.startswith("check("):
            checks[source.split('"')[1]] = [cells[-1]]
for exercise in find_chapter(sys.argv[2]).exercises():
    start = time.perf_counter()
    for seed in range(1000, 1010):
        result = judge(exercise, LocalSource(shell.user_ns[exercise.variable]), seed)
        assert result.status == "passed"
    checks[exercise.id].append(time.perf_counter() - start)
print(json.dumps([max(cells), checks]))
"""


def row(chapter: Chapter, folder: Path) -> str:
    path = save(lesson_notebook(chapter, solved=True), folder / f"{chapter.id}.ipynb")
    check = Command(OURS, ["bootcamp", "check", chapter.id, "--notebook", path], folder)
    live = Command(OURS, ["python", "-c", _LIVE, path, chapter.id], folder).run()
    slowest, checks = json.loads(live.splitlines()[-1])
    times = (f"{name[5:]} {a * 1000:.0f} / {b * 1000:.0f}" for name, (a, b) in checks.items())
    headless = medians({"check": check}, rounds=2)["check"]
    return f"| {chapter.id} | {headless:.1f} | {slowest:.1f} | {', '.join(times)} |"


if __name__ == "__main__":
    compile_ours()
    print("| Chapter | `bootcamp check`, s | Slowest cell, s | `check()`, ms: usual / ten times |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for each in chapters_named(None):
            print(row(each, Path(scratch)), flush=True)
