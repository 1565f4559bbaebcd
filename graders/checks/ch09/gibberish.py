"""Telling a sentence from keys pressed at random, with no list of words in any language.

It cannot tell whether a sentence is true or to the point. The instructor reads it for that.
"""

import re
import string
import unicodedata

FEWEST_TRIPLES = 8
"""Twenty characters of any language hold more different runs of three letters than this."""

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", "azertyuiop", "qsdfghjklm", string.ascii_lowercase)
_IN_A_ROW = [
    row[n : n + 4] for line in _ROWS for row in (line, line[::-1]) for n in range(len(row) - 3)
]
_CONSONANT = "[bcdfghjklmnpqrstvwxz]"
_UNSAYABLE = [f"{_CONSONANT}{{5}}", f"[qx]{_CONSONANT}{{3}}", f"{_CONSONANT}[qx]{_CONSONANT}"]
_MASHED = re.compile("|".join([*_IN_A_ROW, *_UNSAYABLE, r"([a-z])\1{3}"]))


def is_gibberish(text: str) -> bool:
    """Whether a text has few letters, repeats them, or is mostly words that nobody can say."""
    # Marks count as letters, since Hindi and Thai write their vowels with them.
    spaced = "".join(c if unicodedata.category(c)[0] in "LM" else " " for c in text.casefold())
    words = spaced.split()
    letters = "".join(words)
    triples = {letters[n : n + 3] for n in range(len(letters) - 2)}
    repeats_itself = len(words) >= 3 * len(set(words)) and len(set(words)) < 5
    mashed = sum(len(word) for word in words if _MASHED.search(word))
    return len(triples) < FEWEST_TRIPLES or repeats_itself or mashed > 0.6 * len(letters)
