"""Telling a reason for a diagnosis from random keys, and from a sentence about something else.

It cannot tell whether a reason is true. The instructor reads it for that.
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

# None of these is a common word of another language.
_ENGLISH = set(
    "the this that these and it is are my you your with for of to but not because have had from "
    "just why what they we".split()
)
_OF_THE_SUBJECT = re.compile(
    r"\b(?:model|llm|ai\b|agent|assistant|bot\b|fake|passage|paragraph|doc|source|text|context|"
    r"chunk|info|fact|evidence|material|content|data|prompt|instruct|told|rule|system|retriev|search|"
    r"found|find|fetch|score|result|refus|declin|reject|ignor|answer|repl|respon|apolog|cannot|"
    r"question|format|json|pars|tool|ground|unsupported|claim|cit|follow|obey|compl[iy]|use[d ]|"
    r"using|given|shown|saw|receiv|provid|suppl|needed|relevant|right|correct|anyway|fail|fault|"
    r"trace|step|call|handbook|read|gave|asked|decid|decision)"
)


def is_off_the_subject(text: str) -> bool:
    """Whether an English text has none of the words that a diagnosis is made of."""
    words = re.findall(r"\w+", text.casefold())
    is_english = sum(word in _ENGLISH for word in words) >= max(1, len(words) / 8)
    return is_english and not _OF_THE_SUBJECT.search(text.casefold())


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
