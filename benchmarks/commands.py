"""Each command on a usual input, and on one ten times the size. Run: uv run benchmarks/commands.py

`check --watch`, and the commands that read a large gradebook, are timed by the other benchmarks.
"""

import json
import os
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from peer_courses import save
from peers import CHECKOUT, OURS, Command, compile_ours

from graders.authoring.lesson import lesson_notebook
from graders.course.chapters import find_course
from graders.gradebook.demo import write_class
from graders.runner.usage import kill_family

KIT = find_course(CHECKOUT)


def write_notebooks(course: Path, scale: int) -> None:
    """Every chapter solved, its cells repeated, and each with 5 kB of saved output."""
    for chapter in find_course(course).chapters():
        notebook = lesson_notebook(KIT.chapter(chapter.id), solved=True)
        for cell in notebook["cells"]:
            if "outputs" in cell:
                text = "A line that the cell printed, forty long\n" * 125
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
        notebook["cells"] = notebook["cells"] * scale
        save(notebook, chapter.notebook)


def write_agent_files(course: Path, scale: int) -> None:
    draw = random.Random(scale)
    words = ["order", "refund", "late", "ann@example.org", "ticket", "48213", "please", "the"]
    lines = []
    for run in range(200 * scale):
        lines.append({"bootcamp_trace": 1, "id": f"run-{run}", "meta": {}})
        for step in range(20):
            kind, detail = ["llm_call", "tool_call"][step % 2], " ".join(draw.choices(words, k=25))
            lines.append({"id": str(step), "kind": kind, "detail": detail, "input_tokens": 90})
    cases = ["question,expected", *(f"Say {n},{n}" for n in range(100 * scale))]
    for name, text in {
        "trace.jsonl": "\n".join(map(json.dumps, lines)),
        "cases.csv": "\n".join(cases),
        "agent.py": "def answer(question):\n    return question",
    }.items():
        (course / name).write_text(text + "\n", encoding="utf-8")


def until_it_says(command: Command, words: str) -> float:
    start = time.perf_counter()
    with command.start() as process:
        next(line for line in process.stdout if words in line)
        seconds = time.perf_counter() - start
        kill_family(process.pid)
    return seconds


def timings(course: Path, scale: int) -> Iterator[tuple[str, str, float]]:
    """Each command, its usual input, and its seconds. No input means that it has no size."""

    def timed(line: str, usual: str = "", folder: Path = course) -> tuple[str, str, float]:
        command = Command(OURS, ["bootcamp", *line.split()], folder)
        name = " ".join(line.split()[: 2 if line.startswith(("trace", "package")) else 1])
        return name, usual, command.seconds()

    course.mkdir()
    yield timed("--help")
    yield timed("init .")
    write_notebooks(course, scale)
    yield timed("check ch09", "solved ch09, with outputs")
    yield timed("submit ch09 --github name", "the same")
    for line in ("progress", "doctor"):
        yield timed(line, "twelve such notebooks")
    for chapter in find_course(course).chapters():
        chapter.starter.write_bytes(chapter.starter.read_bytes().replace(b" the ", b" teh "))
    yield timed("init .", "the same, each merged with a corrected lesson")
    lab = Command(OURS, ["bootcamp", "start", "--no-browser"], course)
    yield "start", "the same, until it prints its link", until_it_says(lab, "token=")
    yield timed("reset ch09", "solved ch09")
    write_class(course / "class", KIT.chapter("ch09"), 30 * scale, seed=scale)
    yield timed("collect class", "30 hand-ins")
    with (course / "pyproject.toml").open("a", encoding="utf-8") as settings:
        settings.write("limits = {cell_seconds = 11}\n")
    yield timed("regrade", "30 hand-ins")
    yield timed(f"demo --students {12 * scale} --into {course}/demo", "12 students", CHECKOUT)
    for line in ("package gradescope ch09", "package classroom50 ch09", "package actions grading"):
        yield timed(line)
    yield timed("new ch20")
    yield timed("build --check", folder=CHECKOUT)
    yield timed(f"audit ch09 --mutants 0 --seeds {10 * scale}", "ch09, 10 seeds", CHECKOUT)
    write_agent_files(course, scale)
    yield timed("eval")
    yield timed("eval --agent agent:answer --cases cases.csv", "your own agent, 100 cases")
    for action in ("summary", "show", "convert", "redact"):
        yield timed(f"trace {action} trace.jsonl", "1 MB, 4,000 events")
    yield timed("mcp trace.jsonl", "the same, to start and stop")
    if "BOOTCAMP_DATA_URL" in os.environ:
        os.environ["BOOTCAMP_DATA_DIR"] = str(course / "data")
        yield "data fetch", *timed("data fetch tau-bench")[1:]


if __name__ == "__main__":
    compile_ours()
    print("| Command | Usual input | Seconds | Ten times the input |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = (timings(Path(scratch, str(scale)), scale) for scale in (1, 10))
        for (name, size, small), (_, _, big) in zip(usual, large, strict=True):
            print(
                f"| `{name}` | {size} | {small:.2f} | {f'{big:.2f}' if size else ''} |", flush=True
            )
