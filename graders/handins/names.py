"""What one file or folder name says about who sent it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

CLASS_FOLDER = "submissions"
GITHUB_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}(?:_[A-Za-z0-9]{1,8})?")
CHAPTER_WORD = re.compile(r"(?<![^\W_])ch(?:apter)?[ _-]?\d{1,3}(?![^\W_])", re.IGNORECASE)

_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[A-Za-z0-9]+)_")
_CANVAS = re.compile(
    r"(?P<name>(?:[^\W_]|-|_(?!\d))*?)_(?P<late>LATE_)?"
    r"(?!20\d\d_1[0-2]_)"  # notes_2027_10_03.ipynb holds a date, not two ids
    r"(?P<id>[1-9]\d*)_(?:[1-9]\d*_|(?:text|link)\.html$)"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
_TYPED_IN = re.compile(r"_\d+_(?:(?:text|link)\.html$|assignsubmission_onlinetext)")
_COPY = re.compile(r" ?\(\d+\)|-Copy\d+", re.IGNORECASE)
_EXTENSIONS = re.compile(r"(\.(?:ipynb|zip|git|json|txt|py|pdf|html))+$", re.IGNORECASE)
_FILLER = re.compile(
    r"(?<![^\W_])(?:(?:section|group|cohort|class)[ _-]?[a-z]|"
    r"(?:submissions?|hand-?ins?|sessions?|notebooks?|untitled|bootcamp|course|class|cohort|section"
    r"|group|week|lab|assignments?|homework|hw|work|my|answers?|solutions?|solved|final|drafts?|old"
    r"|new|late|copy(?: of)?|backups?|archive|downloads?|desktop|documents|inbox|tmp)[ _-]?\d*"
    r"|v\d+)(?![^\W_])",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Sender:
    """`lms` is "canvas", "canvas-anonymous" or "moodle", or empty when there is only a name."""

    name: str
    lms: str = ""
    lms_id: str = ""

    @property
    def key(self) -> str:
        """Equal for the same student."""
        return f"{self.lms}:{self.lms_id or folded(self.name)}"


def folded(name: str) -> str:
    """A name without the differences that letter case and macOS's file system make."""
    return unicodedata.normalize("NFKC", name).casefold()


def plain_github(typed: str) -> str:
    """The name, also when it is typed as `@name` or pasted as a profile's address."""
    return typed.strip().removeprefix("https://").removeprefix("github.com/").strip("@/")


def words(name: str) -> list[str]:
    """The parts of a name, without accents or punctuation."""
    plain = unicodedata.normalize("NFKD", folded(name))
    return re.findall(r"[^\W_]+", "".join(c for c in plain if not unicodedata.combining(c)))


def lms_sender(part: str) -> tuple[Sender, bool] | None:
    """The sender in a name that Canvas or Moodle made, and whether it is marked late."""
    if match := _MOODLE.match(part):
        return Sender(match["name"], "moodle", match["id"]), False
    if match := _CANVAS_ANONYMOUS.match(part):
        return Sender(f"anon_{match['id']}", "canvas-anonymous", match["id"]), bool(match["late"])
    if (match := _CANVAS.match(part)) and not _is_filler(match["name"] or "nameless"):
        return Sender(match["name"] or match["id"], "canvas", match["id"]), bool(match["late"])
    return None


def is_typed_in(parts: Iterable[str]) -> bool:
    """Whether this is an LMS's record of a text box or a link, rather than a file handed in."""
    return any(map(_TYPED_IN.search, parts))


def is_numbered_copy(part: str) -> bool:
    return bool(_COPY.search(part))


def folder_name(part: str, titles: Iterable[str], parent: str = "") -> str:
    """The student that a folder or zip could be named after: none for `week 3` or `ch09`.

    Directly in the class's folder, where `submit` writes, a name such as `v3` is a student's too.
    """
    name = _without_chapter(part, titles)
    if parent == CLASS_FOLDER and name != CLASS_FOLDER:
        return name
    return "" if _is_filler(name) else name


def file_name(part: str, titles: Iterable[str]) -> str:
    """The student that a file could be named after: `ada` for `ada_ch09_final.ipynb`."""
    return _trimmed(_FILLER.sub("", _without_chapter(part, titles)))


def _without_chapter(part: str, titles: Iterable[str]) -> str:
    name = _COPY.sub("", _EXTENSIONS.sub("", part))
    for title in titles:
        name = name.replace(title, "")
    return _trimmed(CHAPTER_WORD.sub("", name))


def _is_filler(name: str) -> bool:
    return not _trimmed(_FILLER.sub("", CHAPTER_WORD.sub("", name)))


def _trimmed(name: str) -> str:
    return name.strip(" _-.")
