"""Environments for the tools that the benchmarks compare against, and a way to time commands."""

import compileall
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
OURS = Path(sys.executable).parent
NOTEBOOK_NEEDS = [f"{n}=={version(n)}" for n in ("ipykernel", "ipywidgets", "markupsafe", "pandas")]


def environment(name: str, *requirements: str, kit: bool = False) -> Path:
    """The `bin` folder of a peer's own environment. With `kit`, it can run the notebooks."""
    folder = CHECKOUT / "benchmarks" / ".peers" / name
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder]
    if not folder.exists():
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run([*install, *requirements, *(NOTEBOOK_NEEDS if kit else [])], check=True)
    if kit:
        # Without its dependencies: JupyterLab's would slow the peer's own imports.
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
