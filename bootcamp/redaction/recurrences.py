"""Finding a secret again where nothing marks it: a name from a tool's result, in a later reply."""

import re
from collections.abc import Iterator

from bootcamp.redaction.findings import Sighting, Text, is_figure, json_quote

TRACE_WORDS = frozenset(
    """
    agent ai api assistant bot call chain chat client completion content cost customer data default
    developer error example false function generation guest human id input key kind llm message
    model name none null object optional output parent password prompt request required response
    result role secret span string system test text token tool trace true type unknown usage user
    value workflow any mapped field dict list int str bool bytes union annotated final the path
    """.split()
)
"""Words that give a trace its structure. Replacing one everywhere would make it unreadable."""

ORDINARY_WORDS = frozenset(
    """
    april art august baker bank banks bell best bill black bond book brown bush case chance chase
    cook dawn day drew early faith fox frank free gene gold good grace grant gray green grey hall
    hill hope hunt jack joy june king lane law light little long love low major mark max may miles
    new page park pat power price ray read reed rice rich rob rose ross sharp short silver small
    snow stone strong sue summer sun van ward way west white will wood young about always because
    before between cannot correct either enough include incorrect instead invalid longer omit please
    policy secure should shorter simple stronger unique unless weaker whether within without wrong
    """.split()
)
"""Words that may be someone's name or password, but in small letters are more often just words."""

_TITLES = frozenset("mr mrs ms dr prof jr sr".split())
_MONTHS = (
    "january february march april may june july august september october november december".split()
)
_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_WORD = re.compile(r"[a-z0-9]+")
_FOUND_ANYWHERE = ("email", "private_key", "jwt", "custom")
_PERSONAL = ("name", "address", "birth_date")
# Source code puts variables and types after `secret =`, and uses them again throughout.
_IDENTIFIER = (
    r"[\w./-]*(?:[a-z]{3}[_./][a-z]{2}|[A-Z]{3}_[A-Z]{3}|[A-Z][a-z]{2,}[A-Z][a-z]{2})[a-zA-Z_./-]*"
)
_NAMES_IN_CODE = {
    "password": re.compile(r"[a-z\d]+(?:[_.][a-z]+)+|(?i:[a-z_]*(?:password|string)[a-z_?]*)"),
    **dict.fromkeys(
        ("secret", "api_key"), re.compile(rf"[A-Za-z][a-z ?-]{{0,19}}|[A-Z_]+|{_IDENTIFIER}")
    ),
}
_LONGEST = 300
_PART_OF_A_FIGURE = re.compile(r"(?<=[$€£])|(?<=\d[.,:/-])|(?<=[a-z]-)|\d+(?:[.,:/]\d|-\d\d\b|_)")


class KnownSecrets:
    """The secrets seen so far, indexed by one word of each, so a search takes linear time."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._kinds: dict[str, str] = {}
        self._around: dict[str, set[tuple[int, int]]] = {}  # where a value lies around its word
        self._other_scripts: set[str] = set()

    def add(self, kind: str, value: str) -> None:
        """Remember a value, and the other ways in which people write it."""
        if value in self._seen or kind in _FOUND_ANYWHERE or len(value) > _LONGEST:
            return
        self._seen.add(value)
        if kind in _NAMES_IN_CODE and _NAMES_IN_CODE[kind].fullmatch(value):
            return
        value = value.strip().lower()
        for spelling in _spellings(kind, value):
            self._index(kind, spelling, max(_WORD.findall(spelling), key=len, default=""))
        if kind == "birth_date" and (date := _ISO_DATE.match(value)):
            for spelling in _dates(*date.groups()):
                self._index(kind, spelling, date[1])

    def _index(self, kind: str, spelling: str, word: str) -> None:
        self._kinds.setdefault(spelling, kind)
        if word:
            offset = spelling.index(word)  # the longest word is inside no other
            self._around.setdefault(word, set()).add((offset, len(spelling)))
        else:
            self._other_scripts.add(spelling)

    def holds(self, value: str) -> bool:
        return value in self._seen or value.lower() in self._kinds

    def find(self, text: Text) -> Iterator[Sighting]:
        """Each recurrence. A name that is also a word, like "will", counts only beside another."""
        if not self._kinds:
            return
        found = [*self._candidates(text)]
        names = [one for one in found if one.kind == "name"]
        starts, ends = {one.start for one in names}, {one.end for one in names}
        for one in found:
            if text.plain[one.start : one.end].isdecimal():
                yield from _number(text, one)
            elif not _is_a_word(text.plain, one) or one.end + 1 in starts or one.start - 1 in ends:
                yield one

    def _candidates(self, text: Text) -> Iterator[Sighting]:
        plain = text.plain
        for position, word_end in text.places_of(self._around.keys() & text.vocabulary):
            for offset, length in self._around[text.lowered[position:word_end]]:
                start, end = position - offset, position - offset + length
                kind = self._kinds.get(plain[start:end].lower()) if start >= 0 else None
                if kind and not (_joins(plain[start - 1 : start]) or _joins(plain[end : end + 1])):
                    yield Sighting(kind, start, end)
        if self._other_scripts and not plain.isascii():
            values = sorted(self._other_scripts, key=len, reverse=True)
            for match in re.finditer("|".join(map(re.escape, values)), plain, re.IGNORECASE):
                yield Sighting(self._kinds.get(match[0].lower(), "name"), *match.span())


def _spellings(kind: str, value: str) -> list[str]:
    spellings = [value]
    if kind == "name":
        spellings += [word for word in re.split(r"[\s,.]+", value) if word not in _TITLES]
    elif kind == "address":
        lines = [line.strip() for line in re.split("[,\n]", value)]
        streets = [street[1] for line in lines if (street := re.match(r"\d\w* (\w+ .+)", line))]
        spellings += [*filter(re.compile(r"\d").search, lines), *streets]
    elif kind in ("card", "phone", "national_id", "account", "iban"):
        compact = "".join(_WORD.findall(value)).lstrip("x")
        spellings += [compact, *{"card": [compact[-4:]], "phone": [compact[-10:]]}.get(kind, ())]
    shortest = 2 if kind == "name" else 4
    is_usable = re.compile(rf'(?!\d{{1,3}}$)[^"\\]{{{shortest},}}').fullmatch
    return [one for one in spellings if is_usable(one) and any(map(str.isalnum, one))]


def _dates(year: str, month: str, day: str) -> list[str]:
    name, d, m = _MONTHS[int(month) - 1], int(day), int(month)
    nth = (
        f"{d}{'th' if 4 <= d <= 20 or d % 10 not in (1, 2, 3) else 'stndrd'[d % 10 * 2 - 2 :][:2]}"
    )
    starts = [f"{year}-{month}-", f"{year}/{month}/"]
    in_digits = [f"{month}/{day}/", f"{day}/{month}/", f"{m}/{d}/", f"{d}/{m}/", f"{day}.{month}."]
    in_digits += [f"{month}-{day}-", f"{day}-{month}-"]
    in_words = [
        written
        for word in {name, name[:3]}
        for number in {d, day, nth}
        for written in (f"{word} {number}, ", f"{word} {number} ", f"{number} {word} ")
    ]
    with_year = (start + year for start in (*in_digits, *in_words, f"{nth} of {name} "))
    return [*(start + day for start in starts), *with_year]


def _joins(neighbour: str) -> bool:
    """Whether it would make the value part of a longer word. Chinese and Japanese use no spaces."""
    return neighbour.isalnum() and neighbour < "\u2e80"


def _is_a_word(text: str, found: Sighting) -> bool:
    value = text[found.start : found.end]
    if value.lower() in TRACE_WORDS:
        return True
    if not (value.isalpha() and value.islower()):
        return False
    is_key = text[found.end : found.end + 9].lstrip("\\").startswith('":')
    return is_key or len(value) < (3 if found.kind in _PERSONAL else 6) or value in ORDINARY_WORDS


def _number(text: Text, found: Sighting) -> Iterator[Sighting]:
    """Yield a repeat of a secret number, unless it may be a price, year or count by chance."""
    is_short = found.end - found.start < 7
    if is_short and _PART_OF_A_FIGURE.match(text.lowered, found.start):
        return
    if not is_figure(text.plain, found):
        yield found
    elif not is_short and (quote := json_quote(text.plain, found)):
        yield found._replace(quote=quote)
