"""Git: the course's remote, pushing one file to it, and reading every version of its files.

All of it runs in a scratch clone, so that nobody's own repository is touched.
"""

import io
import os
import random
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from subprocess import PIPE

from bootcamp.errors import InputError
from bootcamp.text import printable
from graders.course.chapters import Course
from graders.handins.entries import LINK, Commit, Entry, Parts, is_clutter
from graders.handins.names import GITHUB_NAME

PATIENCE_SECONDS = 300
PUSH_TRIES = 12

_PLACEHOLDER = "{github}"
_URL = re.compile(r"[a-z][a-z+]+://|[\w.-]+@[\w.-]+:")
_REFUSED_MODES = {"120000": LINK, "160000": "It is a submodule, and those are not fetched."}
_YEAR_9000 = 221_845_000_000
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
# Set inside a git hook, and they would point every command at the user's own repository.
_REPOSITORY_VARIABLES = re.compile(
    r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_\w+)"
)


class GitError(InputError):
    """Git is missing, or said no."""


@dataclass(frozen=True, slots=True)
class Clone:
    """A bare copy of a repository."""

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

    def branch(self) -> tuple[str, str]:
        """The branch to push to, and its latest commit, which a new repository lacks.

        An old protocol does not tell an empty remote's default branch. An earlier push may
        therefore have made another, and then that one is continued.
        """
        default = self.line("symbolic-ref", "HEAD")
        listing = self.line("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads")
        tips = dict(line.split(" ") for line in listing.splitlines())
        name = default if default in tips else min(tips, default=default)
        return name, tips.get(name, "")


@contextmanager
def cloned(url: str, *options: str) -> Iterator[Clone]:
    with tempfile.TemporaryDirectory(prefix="bootcamp-git-", ignore_cleanup_errors=True) as folder:
        bare = ("--bare", "--quiet", "--no-local", "--origin=origin", "--template=")
        _git("clone", *bare, *options, "--", url, folder)
        yield Clone(Path(folder))


@dataclass(frozen=True, slots=True)
class Remote:
    """Where the class hands in. `template` holds `{github}` if each student has a repository."""

    template: str

    def url(self, student: str) -> str:
        return self.template.replace(_PLACEHOLDER, student)

    def owner(self, url: str) -> str:
        """The student whose repository this is, or nothing."""
        before, *after = map(re.escape, _bare(self.template).split(_PLACEHOLDER))
        pattern = f"({GITHUB_NAME.pattern})".join([before, *after])
        match = re.fullmatch(pattern, _bare(url), re.IGNORECASE)
        return match[1] if match and after else ""


def course_remote(course: Course) -> Remote | None:
    """The remote that the settings name. A path counts from the course folder."""
    template = course.settings.table.get("remote")
    if template is None:
        return None
    if not isinstance(template, str) or not template.strip():
        raise InputError("[tool.bootcamp] remote must be a git URL, in quotes.")
    if _PLACEHOLDER not in template and course.settings.table.get("shared_remote") is not True:
        raise InputError(
            "[tool.bootcamp] remote has no {github} in it, so students would see each other's "
            "work. Give each a repository of their own, or set shared_remote = true."
        )
    return Remote(template if is_url(template) else (course.root / template).resolve().as_posix())


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


def push_file(url: str, path: str, content: bytes, student: str) -> None:
    """Add one commit, which changes this file alone, to the remote's default branch."""
    refusal, refused_at = GitError("Others kept pushing first. Try again in a minute."), None
    for tried in range(PUSH_TRIES):
        with cloned(url, "--depth=1", "--no-single-branch", "--filter=blob:none") as clone:
            branch, tip = clone.branch()
            if tip == refused_at:  # nobody got in first, so trying again would change nothing
                break
            commit = _commit(clone, tip, path, content, student)
            try:
                clone.run("push", "--quiet", "--no-verify", "origin", f"{commit}:{branch}")
                return
            except GitError as error:
                refusal, refused_at = error, tip
        time.sleep(random.uniform(0.1, 0.2 * (tried + 1)))
    raise refusal


def history_entries(
    clone: Clone, read: Callable[[str], bytes], prefix: Parts = ()
) -> Iterator[Entry]:
    """Each version of each notebook or zip on any branch, and the latest of every other file."""
    options = ("--branches", "--reverse", "--topo-order", "--raw", "-z", "--no-abbrev", "--root")
    plain = ("--no-renames", "--no-show-signature", "-m", "--format=%ct")
    fields = iter(clone.run("log", *options, *plain).decode(errors="backslashreplace").split("\0"))
    versions: dict[tuple[str, str, str], int] = {}
    latest, seconds = {}, 0
    for field in map(str.strip, fields):
        if not field.startswith(":"):
            seconds = min(int(field), _YEAR_9000) if field.isdecimal() else _YEAR_9000
            continue
        (_, mode, _, blob, change), path = field.split(), next(fields)
        latest[path] = blob
        if change != "D" and not is_clutter(path.split("/")):
            versions[path, mode, blob] = min(seconds, versions.get((path, mode, blob), seconds))
    asked = "".join(f"{blob}\n" for _, _, blob in versions).encode()
    sizes = clone.line("cat-file", "--batch-check=%(objectsize)", given=asked).splitlines()
    for ((path, mode, blob), seconds), size in zip(versions.items(), sizes, strict=True):
        commit = Commit(datetime.fromtimestamp(seconds, UTC), latest[path] != blob, len(prefix))
        parts = (*prefix, *path.split("/"))
        if commit.replaced and not path.lower().endswith((".ipynb", ".zip")):
            continue
        if mode in _REFUSED_MODES:
            yield Entry(parts, refusal=_REFUSED_MODES[mode], commit=commit)
        else:
            yield Entry(parts, int(size), partial(_opened, read, blob), commit=commit)


def without_login(text: str) -> str:
    """A text without the logins in its URLs: a token belongs in no message or gradebook."""
    return _LOGIN.sub("", text)


def _opened(read: Callable[[str], bytes], blob: str) -> io.BytesIO:
    return io.BytesIO(read(blob))


def _commit(clone: Clone, tip: str, path: str, content: bytes, student: str) -> str:
    clone.run("read-tree", tip or "--empty")
    blob = clone.line("hash-object", "-w", "--stdin", given=content)
    clone.run("update-index", "--add", "--cacheinfo", "100644", blob, path)
    tree = clone.line("write-tree", "--missing-ok")
    # Many students have never told git who they are, and need not publish an address to hand in.
    author = ("-c", f"user.name={student}", "-c", f"user.email={student}@users.noreply.github.com")
    parent = ("-p", tip) if tip else ()
    return clone.line(*author, "commit-tree", *parent, "-m", f"Hand in {path}", tree)


def _bare(url: str) -> str:
    """A repository's address, the same whether it is reached by HTTPS or by SSH."""
    address = re.sub(r"^([a-z+]+://)?([^/@]*@)?", "", url).replace(":", "/")
    return address.rstrip("/").removesuffix(".git")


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
