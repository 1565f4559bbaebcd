"""Two pages for each student: the one to send to them, and the instructor's own."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

from graders.gradebook import store
from graders.handins.names import folded
from graders.marks.pictures.mark import MarkPictures
from graders.marks.pictures.rendering import render
from graders.marks.records import Mark
from graders.reports.roll import Roll

TO_SEND, PRIVATE = "students", "instructor"

_PAGE_NAME = re.compile(r"[\w-]+-[0-9a-f]{16}(\.private)?\.html")


def write_student_pages(
    roll: Roll, folder: Path, *, to_send: bool = True, private: bool = True
) -> dict[tuple[str, str], list[str]]:
    """Write the pages. Returns the students with an unmarked answer, by chapter and question.

    A question that is worth no points is included only once someone's answer to it is marked.
    """
    for name in [TO_SEND] * to_send + [PRIVATE] * private:
        _clear(folder / name)
    titles = {chapter.id: chapter.title for chapter in roll.chapters}
    unmarked, begun = defaultdict(list), set()
    with store.reading(roll.gradebook) as book:
        pictures = MarkPictures(book, roll.course)
        for student, marks in roll.students.items():
            drawn = [(m, pictures.picture(m, with_private=private)) for m in marks.values()]
            page = partial(render, __package__, "student.html", student=student)
            if to_send:
                sections = [_section(mark, titles, one.public) for mark, one in drawn]
                _write(
                    folder / TO_SEND / page_name(student), page(sections=sections, private=False)
                )
            if private:
                sections = [_section(mark, titles, one.private) for mark, one in drawn]
                _write(folder / private_path(student), page(sections=sections, private=True))
            for mark, one in drawn:
                for question, versions in one.written.items():
                    key = mark.chapter or "", question
                    if any(version.is_expected for version in versions):
                        begun.add(key)
                    if any(not (version.is_marked or version.is_draft) for version in versions):
                        unmarked[key].append(student)
    return {key: students for key, students in sorted(unmarked.items()) if key in begun}


@cache
def page_name(student: str) -> str:
    """The file name of a student's page, which is the same in every report.

    Its digest separates names such as `Ada` and `ada`, which some disks treat as one.
    """
    readable = "-".join(re.findall(r"\w+", folded(student)))[:40] or "student"
    digest = hashlib.sha256(student.encode(errors="surrogatepass")).hexdigest()
    return f"{readable}-{digest[:16]}.html"


def private_path(student: str) -> str:
    """Where the instructor's page is. Its name differs too, so that it is not sent by mistake."""
    return f"{PRIVATE}/{page_name(student).removesuffix('.html')}.private.html"


def _section(mark: Mark, titles: Mapping[str, str], body: str) -> tuple[str, str, str, str]:
    """A mark's anchor, title, score and body, as text.

    The template is given no `Mark`, so that it cannot show a mark's private parts.
    """
    standing = {"open": "not marked yet", "not_handed_in": "not handed in"}.get(mark.status)
    title = titles.get(mark.chapter or "", "A file of no known chapter")
    return mark.chapter or "other", title, standing or f"{mark.score:g}/{mark.max_score:g}", body


def _clear(pages: Path) -> None:
    """Remove an earlier report's pages, so that nobody is sent an old mark."""
    pages.mkdir(0o700, parents=True, exist_ok=True)
    for old in pages.glob("*.html"):
        if _PAGE_NAME.fullmatch(old.name):
            old.unlink()


def _write(path: Path, page: str) -> None:
    """Write a page. Unlike `write_whole`, this skips `fsync`, since a page can be made again."""
    with open(path, "xb", opener=partial(os.open, mode=store.OWNER_ONLY)) as file:
        file.write(page.encode(errors="backslashreplace"))
