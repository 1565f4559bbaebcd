"""Git, run in a scratch clone, so that nobody's own repository is touched."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

from bootcamp.errors import InputError
from bootcamp.text import printable

PATIENCE_SECONDS = 300

_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
# Set inside a git hook, and they would point every command at the user's own repository.
_REPOSITORY_VARIABLES = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_\w+)"
)


class GitError(InputError):
    """Git is missing, or said no."""


@dataclass(frozen=True, slots=True)
class Clone:
    """A bare copy of the tip of a remote's default branch."""

    folder: Path

    def run(self, *arguments: str, given: bytes = b"") -> bytes:
        return _git(f"--git-dir={self.folder}", *arguments, given=given)

    def line(self, *arguments: str, given: bytes = b"") -> str:
        return self.run(*arguments, given=given).decode().strip()

    @contextmanager
    def blobs(self) -> Iterator[Callable[[str], bytes]]:
        """A reader of files by their hash. One process serves a class's thousands."""
        command = [_program(), f"--git-dir={self.folder}", "cat-file", "--batch"]
        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=_environment()) as git:

            def read(name: str) -> bytes:
                assert git.stdin and git.stdout
                git.stdin.write(f"{name}\n".encode())
                git.stdin.flush()
                if len(header := git.stdout.readline().split()) != 3:
                    raise GitError("git could not read a file in its copy of the repository.")
                return git.stdout.read(int(header[2]) + 1)[:-1]

            yield read

    def tip(self) -> str:
        """The latest commit, or nothing in a new repository."""
        return self.line("rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")


@contextmanager
def cloned(url: str, *options: str) -> Iterator[Clone]:
    with tempfile.TemporaryDirectory(prefix="bootcamp-git-", ignore_cleanup_errors=True) as folder:
        shallow = ("--bare", "--quiet", "--no-local", "--depth=1", "--origin=origin", "--template=")
        _git("clone", *shallow, *options, "--", url, folder)
        yield Clone(Path(folder))


def without_login(text: str) -> str:
    """A URL may carry a token, which belongs in no message and no gradebook."""
    return _LOGIN.sub("", text)


def _program() -> str:
    if not (program := shutil.which("git")):
        raise GitError("git is not installed.")
    return program


def _environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not _REPOSITORY_VARIABLES.fullmatch(k)}


def _git(*arguments: str, given: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            [_program(), *arguments],
            input=given,
            capture_output=True,
            env=_environment(),
            timeout=PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GitError(f"git gave no answer in {PATIENCE_SECONDS} s.") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise GitError(f"git said: {printable(without_login(said)[:400])}")
    return done.stdout
