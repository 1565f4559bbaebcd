"""The little English that the fakes share: sentences, synonyms, filler words and negation."""

import re
from collections.abc import Sequence
from functools import lru_cache

CONDITIONS = frozenset({"if", "until", "unless", "befor", "after", "whil", "except"})
"""The stems of the words that open a condition. A "not" in a condition reverses no order."""

_BEFORE = frozenset({"avoid", "skip", "stop", "without"})
_ANYWHERE = frozenset({"not", "forbidden"})
NEGATORS = _BEFORE | _ANYWHERE

_SYNONYMS = {
    "": "without (?:fail|exception|hesitation|delay)|no matter what|no exceptions?|at all times|"
    "at all|in (?:all|every) cases?|(?:every|each) time|from now on|make (?:sure|certain)|"
    "be (?:sure|certain) to|(?:feel|are|is) free to|take care to|go ahead and|thank you|as a rule|"
    "under any circumstances?|for any reason|i would like|i want|see to it|try to|aim to",
    "idle": "do(?:ing)? nothing(?! but| except| else| about)",
    "if warranted": "(?:as|if|when|where) (?:needed|necessary|required|appropriate)",
    "atmost": "not? (?:more|higher|greater) than|at most|up to|a maximum of|"
    "max(?:imum)?(?: of)?(?= \\W?\\d)",
    "atleast": "not? (?:less|fewer|lower) than|at least|a minimum of",
    "above": "(?:more|greater|higher|larger|bigger) than|exceed(?:s|ing)?|over(?= \\W?\\d)",
    "below": "(?:less|fewer|lower|smaller) than|under(?= \\W?\\d)",
    "not": "under no circumstances?|on no account|in no case|at no (?:time|point)|"
    "(?:try|be careful|take care) not to|"
    "no (?:longer|need to|more)|never(?:,? ever,?)?|cannot|no|none|nothing|nobody|neither|"
    "(?:do|does|did|should|must|ca|wo|would|could|is|are|need)n'?t",
    "avoid": "refrain from|(?:forget|fail|neglect|refuse|decline|hesitate) to|quit|cease",
    "forbidden": "prohibited|banned|disallowed|unnecessary|off limits",
    "if": "when|whenever|in case|in the event",
    "until": "till",
    "percent": "per cent",
}
_ANY_SYNONYM = re.compile(
    "|".join(rf"(?<![\w|])({phrases})(?![\w|])" for phrases in _SYNONYMS.values())
)
_FILLER = frozenset(
    "a all allowed also always am an any anything are as at be been being bother can could did do "
    "does each ensure essential ever every everything for from has have i important in is it its "
    "just kindly may me must my necessary need needed needs now of on one's ought our permitted "
    "please really remember required shall should simply single so that the their them there "
    "these they this those to us we will with would you your yourself absolutely definitely".split()
)
_NUMBERS = {
    word: str(number)
    for number, word in enumerate("zero one two three four five six seven eight nine ten".split())
}
_TEENS = "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {"a": 1} | {word: n for n, word in enumerate([*_NUMBERS, *_TEENS])}
_VALUES |= {word: 10 * n for n, word in enumerate(_TENS, 2)}
_UNIT = "|".join([*_NUMBERS][1:10])
_ABOVE_TEN = f"(?:{'|'.join(_TENS)})(?:[ -](?:{_UNIT}))?|{'|'.join(_TEENS)}"
_SMALL = f"(?:{_ABOVE_TEN}|ten|{_UNIT})"
_HUNDREDS = rf"(?:a|{_UNIT}) hundred(?: (?:and )?{_SMALL}\b)?"
_THOUSANDS = rf"(?:a|{_SMALL}) thousand(?: (?:and )?(?:{_HUNDREDS}|{_SMALL})\b)?"
_LONG_NUMBER = re.compile(rf"\b(?:{_THOUSANDS}|{_HUNDREDS}|{_ABOVE_TEN})\b")
_ASIDE = re.compile(rf"(not|n't|never|must|should), (?:{_SYNONYMS['']}|ever),")
_TOKEN = re.compile(r"(?<![\w.])-?\d*\.?\d+|[^\W_]+|[^\w\s,.!:;'\"`*()$-]")
_SIGNS = {">=": "at least", "≥": "at least", "<=": "at most", "≤": "at most"}
_SIGNS |= {">": "above", "<": "below"}
_SIGN = re.compile(rf"(?<![-=])({'|'.join(_SIGNS)})(?= ?\$?\d)")
_PERMISSION = re.compile(r"\b(?:may|can|could|allowed|permitted|free to)\b(?!'t| only)")
_RELEASE = re.compile(
    r"\bneed(?: not|n't)|(?:\bnot?|n't) (?:need|have to|required|necessary|obliged)\b"
)
_SHORT_VERBS = {"use": "uses used using", "see": "sees seen seeing", "go": "going"}
_SHORT_STEMS = {form: verb for verb, forms in _SHORT_VERBS.items() for form in forms.split()}
_SENTENCE_END = re.compile(
    r"(?<=[.!?])\s+|(?<=[.!?][\"”')])\s+|\n\s*\n|(?:^|\n)\s*(?:[-*•]|\d+[.)])\s+|\n(?=\s*[A-Z{])"
)
# Questions, "not always", "stop to check" and "No, retry" are all read wrongly word by word.
_UNSURE = re.compile(
    r"\?$|(?:\bnot|n't) (?:always|all|every|only|just|necessarily)\b|\b(?:stop|skip) to\b|^no[,:]"
    # "Do not refund everything" forbids no one refund.
    r"|(?:\bnot|n't|\bnever) (?!forget|fail to|skip)[^,;]*(?<!\bat )\b(?:every|everything|all)\b"
)


def sentences(text: str) -> list[str]:
    """The text's sentences and list items, each on one line."""
    return [" ".join(part.split()) for part in _SENTENCE_END.split(text) if re.search(r"\w", part)]


def tidy(sentence: str) -> str:
    """In lower case, with plain punctuation and no full stop."""
    text = sentence.casefold().replace("’", "'").replace("−", "-").replace("%", " percent ")
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    text = _ASIDE.sub(r"\1", _LONG_NUMBER.sub(_in_digits, text))
    text = _SIGN.sub(lambda sign: f" {_SIGNS[sign[1]]} ", text)
    text = re.sub(r"\s[-–]\s|[—:]", ", ", text)
    return " ".join(text.split()).rstrip(".! ")


def _in_digits(number: re.Match[str]) -> str:
    thousands = rest = 0
    for word in re.findall(r"\w+", number[0]):
        if word == "thousand":
            thousands, rest = rest, 0
        else:
            rest = rest * 100 if word == "hundred" else rest + _VALUES.get(word, 0)
    return str(1000 * thousands + rest)


def is_unsure(sentence: str) -> bool:
    """Whether a tidied sentence has a form that could be taken for its own opposite."""
    return bool(_UNSURE.search(sentence))


def only_permits(sentence: str) -> bool:
    """Whether a tidied sentence leaves the choice open, as "you may" and "you need not" do."""
    if _RELEASE.search(sentence):
        return True
    return bool(_PERMISSION.search(sentence)) and not _ANYWHERE & {*words(sentence)}


def with_synonyms(text: str) -> str:
    """The text with each common paraphrase replaced by one word."""
    plain = list(_SYNONYMS)
    return _ANY_SYNONYM.sub(lambda found: plain[(found.lastindex or 1) - 1], text)


def words(text: str) -> list[str]:
    """The stems of the words that carry a lower-case text's meaning."""
    tokens = _TOKEN.findall(re.sub(r"'(?:s|re|ll|ve)\b", "", with_synonyms(text)))
    return [stem(_NUMBERS.get(token, token)) for token in tokens if token not in _FILLER]


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A word without its ending, so that "retries", "retried" and "retrying" are "retry"."""
    if word in _SHORT_STEMS:
        return _SHORT_STEMS[word]
    if len(word) < 4 or not word.isalpha() or word in ("unless", "forbidden"):
        return word
    word = re.sub(r"ie[sd]$", "y", word)
    word = re.sub(r"(?<=\w{3})(?:ing|(?<!e)ed)$", "", re.sub(r"(?<![su])s$", "", word))
    word = re.sub(r"(\w)\1$", r"\1", word.removesuffix("e"))
    return "note" if word == "not" else word


def negates(clause: Sequence[str], position: int) -> bool:
    """Whether the word there reverses the clause: "stop retrying" does, "retry, stop" does not."""
    word = clause[position]
    return word in _ANYWHERE or (word in _BEFORE and {*clause[:position]} <= NEGATORS)
