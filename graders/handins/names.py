"""Who sent a hand-in, as its source names them, and how names are compared."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import lru_cache

CLASS_FOLDER = "submissions"
GITHUB_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,38}(?:_[A-Za-z0-9]{1,8})?")
CHAPTER_WORD = re.compile(r"(?<![^\W_])ch(?:apter)?[ _-]?\d{1,3}(?![^\W_])", re.IGNORECASE)

_ACCENTS = re.compile("[\u0300-\u036f]")
_LETTERS_WITH_STROKES = str.maketrans("øłđı", "oldi")


@dataclass(frozen=True, slots=True)
class Sender:
    """A name on a hand-in. Which student that is, is decided later, with the roster.

    `lms` names the system that gave it `lms_id`, and is empty for a folder's or a file's name.
    `section` tells apart folders of one name. `aliases` are other names and ids from the LMS.
    """

    name: str
    lms: str = ""
    lms_id: str = ""
    section: str = ""
    aliases: tuple[str, ...] = field(default=(), compare=False)

    @property
    def key(self) -> str:
        """The same for two spellings of one sender.

        It holds the name as well as the id, since a group may have the number of a student.
        """
        name = "" if self.lms in ("blackboard", "gradescope") else folded(self.name)
        return "\n".join([self.lms, folded(self.lms_id), name, folded(self.section)])


@lru_cache(maxsize=2**16)
def folded(name: str) -> str:
    """A name without the differences that letter case and macOS's file system make."""
    return unicodedata.normalize("NFKC", name).casefold()


def plain_github(typed: str) -> str:
    """The name, also when it is typed as `@name` or pasted as a profile's address."""
    return typed.strip().removeprefix("https://").removeprefix("github.com/").strip("@/")


@lru_cache(maxsize=2**14)
def words(name: str) -> tuple[str, ...]:
    """The parts of a name, without accents or punctuation. Other scripts keep their vowel signs."""
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", folded(name)))
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return tuple("".join(kept).translate(_LETTERS_WITH_STROKES).split())


@lru_cache(maxsize=2**14)
def spelling(name: str) -> str:
    """A name's letters and digits alone."""
    return "".join(words(name)) or folded(name)


def spellings(name: str) -> set[str]:
    """Each `spelling` of a name, with the family name first or last."""
    parts = words(name)
    return {"".join(parts[n:] + parts[:n]) for n in range(len(parts))} or {folded(name)}
