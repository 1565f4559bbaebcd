"""Environments for the tools that the benchmarks compare against, and a way to time commands."""

import compileall
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from graders.course.chapters import Chapter, find_course
from graders.rules import missing_data

CHECKOUT = Path(__file__).resolve().parents[1]
OURS = Path(sys.executable).parent
_NOT_FOR_NOTEBOOKS = {"jupyterlab", "jupytext"}  # theirs would slow a peer's own imports


def chapters_named(names: Sequence[str] | None) -> list[Chapter]:
    """The checkout's chapters with these names, or all of them, but for any that lacks its data."""
    course = find_course(CHECKOUT)
    ready = []
    for chapter in [course.chapter(name) for name in names] if names else course.chapters():
        if why := missing_data(chapter.exercises()):
            print(f"Skipping {chapter.id}: {why}", file=sys.stderr)
        else:
            ready.append(chapter)
    return ready


def notebook_needs() -> list[str]:
    """What the lessons import, at the versions that our own environment has."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    names = {re.split(r"[^\w.-]", line)[0] for line in project["dependencies"]} | {"ipykernel"}
    installed = {found.name.lower().replace("_", "-"): found.version for found in distributions()}
    return [f"{n}=={installed[n]}" for n in sorted(names & installed.keys() - _NOT_FOR_NOTEBOOKS)]


@cache
def environment(name: str, *requirements: str, kit: bool = False) -> Path:
    """The `bin` folder of a peer's own environment. With `kit`, it can run the notebooks."""
    folder = CHECKOUT / "benchmarks" / ".peers" / name
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder]
    if not folder.exists():
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([*install, *requirements, *(notebook_needs() if kit else [])], check=True)
    if kit:
        subprocess.run([*install, "--no-deps", "--reinstall", CHECKOUT], check=True)
    return folder / "bin"


def compile_ours() -> None:
    """The checkout is an editable install, which uv does not compile."""
    for package in ("bootcamp", "graders"):
        compileall.compile_dir(CHECKOUT / package, quiet=1)


@dataclass(frozen=True)
class Command:
    """A program from one environment, with its arguments and the folder to run in."""

    programs: Path
    arguments: Sequence[object]
    folder: Path

    def start(self) -> subprocess.Popen[str]:
        path = f"{self.programs}{os.pathsep}{os.defpath}"
        program, *rest = map(str, self.arguments)
        return subprocess.Popen(
            [shutil.which(program, path=path) or program, *rest],
            cwd=self.folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, exits: Sequence[int] = (0,)) -> str:
        output = (process := self.start()).communicate()[0]
        if process.returncode not in exits:
            sys.exit(f"{self.arguments} exited with {process.returncode}:\n{output}")
        return output

    def seconds(self, exits: Sequence[int] = (0,)) -> float:
        start = time.perf_counter()
        self.run(exits)
        return time.perf_counter() - start


def medians(commands: Mapping[str, Command], rounds: int) -> dict[str, float]:
    """Taking turns, so that a slow spell hits every command alike. The first round is dropped."""
    times = [{name: c.seconds() for name, c in commands.items()} for _ in range(rounds + 1)]
    return {name: statistics.median(turn[name] for turn in times[1:]) for name in commands}
