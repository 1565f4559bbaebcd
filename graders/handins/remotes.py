"""The course's git remote: its setting, pushing one file to it, and reading its files."""

from __future__ import annotations

import io
import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from bootcamp.errors import InputError
from graders.course.chapters import Course
from graders.handins.entries import LINK, Entry, is_clutter
from graders.handins.git import Clone, GitError, cloned
from graders.handins.names import GITHUB_NAME

PUSH_TRIES = 12

_PLACEHOLDER = "{github}"
_URL = re.compile(r"[a-z][a-z+]+://|[\w.-]+@[\w.-]+:")
_REFUSED_MODES = {"120000": LINK, "160000": "It is a submodule, and those are not fetched."}


@dataclass(frozen=True, slots=True)
class Remote:
    """`template` holds `{github}` when each student has a repository of their own."""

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
        with cloned(url, "--filter=blob:none") as clone:
            tip = clone.tip()
            if tip == refused_at:  # nobody got in first, so trying again would change nothing
                break
            commit = _commit(clone, tip, path, content, student)
            branch = clone.line("symbolic-ref", "HEAD")
            try:
                clone.run("push", "--quiet", "--no-verify", "origin", f"{commit}:{branch}")
                return
            except GitError as error:
                refusal, refused_at = error, tip
        time.sleep(random.uniform(0.1, 0.2 * (tried + 1)))
    raise refusal


def tree_entries(clone: Clone, read: Callable[[str], bytes]) -> Iterator[Entry]:
    listing = clone.run("ls-tree", "-r", "-l", "-z", "HEAD") if clone.tip() else b""
    for line in listing.decode(errors="backslashreplace").split("\0")[:-1]:
        details, _, path = line.partition("\t")
        mode, _, blob, size = details.split()
        if is_clutter(parts := tuple(path.split("/"))):
            continue
        if mode in _REFUSED_MODES:
            yield Entry(parts, refusal=_REFUSED_MODES[mode])
        else:
            yield Entry(parts, int(size), partial(_opened, read, blob))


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
