"""Personal data and passwords that a field's name gives away, in data, code or a sentence.

`"first_name": "Mia"`, `dob=1990-04-05` and "my password is opensesame" all count. The value must
also look the part, so `"address": "127.0.0.1"` and "the password is wrong" stay.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bootcamp.redaction.columns import Cell, table_at
from bootcamp.redaction.findings import Sighting, Text, compiled, end_of_string, is_stand_in
from bootcamp.redaction.recurrences import ORDINARY_WORDS, TRACE_WORDS

_PERSON = (
    "customer|client|passenger|patient|guest|recipient|sender|contact|employee|student|member|"
    "holder|owner|buyer|payee|payer|beneficiary|applicant|candidate|traveller|traveler|person|driver"
)
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CAPITALISED = r"[^\W\d_a-z](?:[^\W\d_]|['’-](?=[^\W\d_]{2}))*+"
_FULL_NAME = (
    rf"{_CAPITALISED}\.?(?:,? (?:(?:van|von|de|der|da|del|la|bin) )*{_CAPITALISED}\.?){{1,3}}"
)
_PLACE = r"(?:[^\W_a-z][\w'’#-]*+|#\d+)"


class _Rule(NamedTuple):
    """Patterns for one sort of field. Its name is matched in small letters, with no separators."""

    kind: str
    name: str
    bare: str
    """A value that is not in quotes."""
    quoted: str = ""
    """How a value in quotes must start. By default, as a bare one."""
    beside: str = ""
    """For a name that has other uses: another field that must be in the same object."""


_IN_ADDRESS = r"address|street|zip|post_?(?:al|code)|shipping|billing"
_OF_PERSON = rf"e-?mail|phone|mobile|dob|birth|address|ssn|passport|age|user|{_PERSON}"
_A_NAME = rf"{_CAPITALISED}(?: {_CAPITALISED}){{0,3}}(?![\w(\[]|\.\w)"
_A_NUMBER = r"(?=(?:[A-Z -]{0,6}\d){5})[A-Z0-9]++(?:[ .-](?:\d[A-Z0-9]*+|[A-D]\b)){0,7}"
_OPENS_A_SERVICE = (
    "openai|anthropic|claude|gemini|google|azure|aws|groq|mistral|cohere|deepseek|openrouter|xai|"
    "hf|huggingface|tavily|serp|serper|pinecone|langsmith|stripe|twilio|sendgrid|mailgun|slack|"
    "github|gitlab|supabase|llm|licen[cs]e|master|admin|encryption|consumer|auth|activation"
)
_OF_A_MAP = (
    "sort|cache|primary|foreign|public|pub|partition|idempotency|object|s3|row|hash|range|dedupe?|"
    "issue|project|routing|group|session|trace|publishable|unique|lookup|storage|file|item|id"
)
_IN_A_SETTING = _Rule("api_key", r"^key|[a-z]key", r"(?=[\w-]*\d)[\w-]{8,}+(?![(\[]|\.\w)")
_RULES = (
    _Rule(
        "name",
        r"(first|last|middle|given|family|maiden|sur|nick|fore|legal|my|^vor|^nach)names?|nameoncard"
        r"|apellidos?|prenom|cognome|sobrenome",
        _A_NAME,
        r"(?!.*\.[a-z])[^\W\d_][^_/<{(=\d]*$",
    ),
    _Rule("name", rf"(full|{_PERSON}|billing|shipping)names?", _A_NAME, rf"{_CAPITALISED}[^_/=]*$"),
    _Rule("name", rf"^({_PERSON})s?|cardholder|^user(name)?|(bill|ship)to", "", f"{_FULL_NAME}$"),
    _Rule("name", r"^(display|real)?name", _FULL_NAME, f"{_FULL_NAME}$", _OF_PERSON),
    _Rule("name", r"^name", "", f"{_CAPITALISED}$", rf"e-?mail|phone|dob|birth|{_PERSON}"),
    _Rule("name", r"^(first|last|middle|given|family)", "", f"{_A_NAME}$", "name"),
    _Rule(
        "address",
        r"(address(es)?|addr|street)(line)?\d?|streetname|(bill|ship)to"
        r"|adresse|direccion|endereco|strasse",
        rf"\d+[A-Za-z]? {_PLACE}(?:(?:,|(?<=St|Rd|pt)\.)? {_PLACE}){{0,11}}",
        r"(?!.*(?:[@<{=]|://|0x))(?:\S+ .*|[^\x00-\x7f]{4}.*)",
    ),
    _Rule("address", r"(address|addr|street)(line)?\d|street|housenumber", "", r"[\w#]+$"),
    _Rule("address", r"(shipping|billing|home|address)city", "", r"\w"),
    _Rule("address", r"^(city|town|line\d?|apartment|apt|suite)", "", r"[\w#]", _IN_ADDRESS),
    _Rule(
        "address",
        r"zip(code)?|post(al)?code",
        r"\d{4,6}(?:-\d{3,4}| [A-Z]{2}\b)?(?!\w)|\d{3}-\d{4}|[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z][A-Z\d]",
    ),
    _Rule(
        "birth_date",
        r"dob|birth(date|day|year)?|born|geburtsdatum|nas?cimi?ento|naissance",
        rf"\d{{1,4}}[/.-]\d\d?[/.-]\d{{2,4}}"
        rf"|(?:{_MONTH} {_DAY}|{_DAY} (?:of )?{_MONTH}),? \d{{4}}",
        r".{0,20}\d{4}|\d\d?[/.-]\d",
    ),
    _Rule(
        "card",
        r"last(four|4)(digits)?|(card|cc)(number|num|no|digits)?|^pan|cv[vc]2?|securitycode|ending",
        r"[*xX• -]{0,15}\d{3,19}(?:[ -]\d{3,6}){0,4}(?![\w-]|[.,:/]\d)",
    ),
    _Rule("iban", r"iban", _A_NUMBER),
    _Rule("account", r"(account|acct|routing)(number|num|no)|bankaccount|sortcode", _A_NUMBER),
    _Rule(
        "phone",
        r"((?<!head|mart|icro)(?<!ear)phone|mobile|^cell|^tel|telefon[oe]?|fax)(number|num|no)?s?",
        r"(?=(?:[ ()+.-]{0,3}\d){7})\+?[\d(][\d ().-]{5,20}\d",
    ),
    _Rule(
        "national_id",
        r"(?<!i)ssn|^(sin|nino|tin|cpf|dni|bsn|pesel|mrn)|aadhaar|passport(number|no|id)?|(national|tax)id|"
        r"(socialsecurity|insurance|licen[cs]e|nhs|medicalrecord)(number|no)|driver.?s?licen[cs]e",
        _A_NUMBER,
    ),
    _Rule("password", r"(^|card|atm|my)pin(code)?|passcode|^otp(code)?", r"\d{4,8}(?!\w|\.\d)"),
    _Rule(
        "password",
        r"pass(word|wd|phrase|code|wort)|^(pwd|pw|senha)|kennwort|wachtwoord|motdepasse",
        r"""[^\s"'`\\()<>\[\]{},;*|/$%]{4,80}(?<![.:?])(?=[.,;)?]?(?:[\s"`\\]|$))""",
        r"\S",
    ),
    _IN_A_SETTING,
    _Rule(
        "api_key",
        rf"^(my)?({_OPENS_A_SERVICE})(key|token)",
        r"(?=[\w-]*\d)[\w-]{6,}+(?![(\[]|\.\w)",
        r"(?![A-Z]+(?:_[A-Z]+)+$|[/~.])\S{3,}$",  # not a variable's name or a file
    ),
    # Under any other name a key may be a map's, so its value must not read as a word or a code.
    _Rule(
        "api_key",
        rf"^(?!.*({_OF_A_MAP})key$).+key",
        "",
        r"(?=.*\d)(?=.*[a-z])(?![a-z\d]+[_-]|[A-Z]?[a-z]+\d+$)[\w+=-]{8,}$",
    ),
)
# The last word of every name above. Only these words are looked at more closely.
_LAST_WORD = re.compile(
    rf"(?:names?|first|last|middle|given|family|{_PERSON}|user|(?:bill|ship)to|address(?:es)?|addr|"
    r"street|line|city|town|apartment|apt|suite|zip|code|dob|birth(?:date|day|year)?|born|four|"
    r"digits|card|cc|number|num|pan|cv[vc]|ending|iban|account|phone|mobile|cell|tel|fax|ssn|sin|"
    r"nino|tin|cpf|dni|bsn|pesel|mrn|aadhaar|passport(?:no|id)?|(?:national|tax)id|licen[cs]e|pin|"
    r"pass(?:word|wd|phrase)|pwd?|key|national|tax|ship|bill|(?:card|phone|account)no|token(?!s)|otp|"
    r"apellido|prenom|cognome|sobrenome|adresse|direccion|endereco|strasse|geburtsdatum|"
    r"nas?cimi?ento|naissance|telefon[oe]?|(?:pass|kenn)wort|wachtwoord|senha|passe)[s\d]?\b"
)
_QUOTE = r"""\\*+"|'"""
_LINK = re.compile(
    rf"(?P<tail>[ _-](?:\d|id|no|to|date|day|year)\b)?(?:(?P<quote>{_QUOTE})\s*+"
    r"(?P<pair>,\s*+(?:\W+type\W+\w+\W+)?(?P=quote)value(?P=quote)\s*+)?:\s*+"
    r"(?(pair)(?:\{\s*+(?P=quote)\w++(?P=quote):\s*+)?)(?P<list>\[\s*+)?"
    r"|\**\ ?(?P<sign>[:=])(?![:=])\**[ \t]*+"
    r"""|>(?=(?P<element>[^<"\\\n]{1,200}+)</)"""
    r"|(?P<said>(?:\ (?:for|of|on)(?:\ [\w.@-]{1,30}){1,3}?(?=\ is|\ was|:))?"
    r"(?:\ (?:is|was|are|to|in|with|on)(?:\ now)?)?:?\ \**#?))"
)
_ENDS_A_HEADING = re.compile(r"[,;]\w|[ *]{0,40}+[|\t]|\r?\n")
_OPENING = re.compile(rf"(?:{_QUOTE}|`)(?![\s,:)}}\]])")
_NEXT_ITEM = re.compile(r"\s*+,\s*+")
_JSON_NUMBER = re.compile(r"\d++(?=\s*+[,}\]])")
_NOT_A_PASSWORD = re.compile(
    r"(?i)[a-z]{1,3}|[a-z-]+(?:ed|ing|ly|ble|ive|al|ion|ory|ent|ary|less|'t)|\w*(?:pass|pwd|str)\w*"
    r"|[a-z]+(?:[_.][a-z_.]*[a-z]\d*)|[\W\d]{1,3}|\W+"
)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789_- "
_CREDENTIALS = ("password", "api_key")
_LONGEST_NAME, _LONGEST_VALUE, _NEARBY = 40, 200, 300


class Field(NamedTuple):
    """A value that was found, and the last word of the name that gave it away."""

    word: str
    found: Sighting


def find_fields(text: Text, personal: bool) -> Iterator[Field]:
    """The values of telling fields: passwords and keys, and personal data if that is asked for."""
    lowered, tables_end = text.lowered, 0
    for start, end in text.places_of(set(filter(_may_end_a_name, text.vocabulary))):
        if start >= tables_end and _ENDS_A_HEADING.match(lowered, end):
            cells, tables_end = table_at(text.plain, start)
            yield from _in_cells(text.plain, cells, personal)
        if not (link := _LINK.match(lowered, end)):
            continue
        word = lowered[start:end]
        if link["said"] and text.plain[link.end() : link.end() + 1].islower() and "p" not in word:
            continue  # the sentence goes on, and only a password could be a plain word
        before = lowered[max(0, start - _LONGEST_NAME) : start]
        name = before[len(before.rstrip(_NAME_CHARACTERS)) :] + word + (link["tail"] or "")
        for rule in _rules_for(tuple(name.split()[-3:]), bool(link["quote"])):
            if personal or rule.kind in _CREDENTIALS:
                yield from (Field(word, found) for found in _values(text, rule, link, start))


def _in_cells(text: str, cells: list[Cell], personal: bool) -> Iterator[Field]:
    for heading, header, start, end in cells:
        for rule in _rules_for(tuple(heading.split()[-3:]), True):
            is_wanted = (personal or rule.kind in _CREDENTIALS) and rule is not _IN_A_SETTING
            is_telling = is_wanted and compiled(rule.beside).search(header)
            if is_telling and _fits(rule, text[start:end]) and text[start:end].strip(":-"):
                yield Field(heading, Sighting(rule.kind, start, end))


@lru_cache(maxsize=65536)
def _may_end_a_name(word: str) -> bool:
    return 1 < len(word) <= _LONGEST_NAME and _LAST_WORD.search(word, len(word) - 12) is not None


@lru_cache(maxsize=4096)
def _rules_for(name: tuple[str, ...], is_quoted: bool) -> list[_Rule]:
    """In a sentence a name may be any of the last few words, and must start where a word does."""
    words = [word.replace("_", "").replace("-", "") for word in name]
    if not is_quoted and words[-1] == "to":
        words.pop()
    if words[-1].endswith("ending") and words[-1] != "ending":  # such as "pending"
        return []
    names = "\n".join("".join(words[-n:]) for n in ((3,) if is_quoted else (1, 2, 3)))
    return [rule for rule in _RULES if compiled(f"(?m)(?:{rule.name})$").search(names)]


def _values(text: Text, rule: _Rule, link: re.Match[str], word: int) -> Iterator[Sighting]:
    plain, start = text.plain, link.end()
    if rule is _IN_A_SETTING and not _is_setting(plain, word, link):
        return
    if (
        rule.beside
        and plain[start : start + 4].lstrip("\\\"'[ ")[:1].islower()
        and rule.kind == "name"
    ):
        return  # such as a tool's name, which is not worth looking around
    if rule.beside and link["sign"] == "=" and not compiled(_FULL_NAME).match(plain, start + 1):
        return  # one word is too little to go on in code, where anything has a `name=`
    is_pair = bool(link["pair"])
    if rule.beside and (link["said"] or not _is_beside(text.lowered, word, rule.beside, is_pair)):
        return
    if link["element"]:
        if _fits(rule, plain[start : link.end("element")]) and not link["element"][0].isspace():
            yield Sighting(rule.kind, *link.span("element"))
    elif opening := _OPENING.match(plain, start):
        is_json = link["quote"] and plain.endswith(("word", "wd", "phrase"), 0, link.start())
        if is_json and rule.kind == "password":
            return  # `labelled` finds these
        yield from _in_quotes(plain, rule, opening, bool(link["list"]))
    elif link["quote"]:
        number = _JSON_NUMBER.match(plain, start)
        if number and rule.bare and compiled(rule.quoted or rule.bare).match(number[0]):
            yield Sighting(rule.kind, *number.span(), quote=link["quote"])
    else:
        value = compiled(rule.bare).match(plain, start) if rule.bare else None
        if value and _is_told(plain, rule.kind, link, value):
            yield Sighting(rule.kind, *value.span())


def _in_quotes(text: str, rule: _Rule, opening: re.Match[str], is_list: bool) -> Iterator[Sighting]:
    quote, start = opening[0], opening.end()
    while True:
        ahead = text[start : start + _LONGEST_VALUE]
        value = ahead[: end_of_string(ahead, 0, quote if '"' in quote else '"' * 64)]
        value = value if '"' in quote else re.split(rf"{quote}(?!\w)", value)[0]
        end = start + len(value)
        if not text.startswith(quote, end):
            return
        if _fits(rule, value):
            yield Sighting(rule.kind, start, end)
        following = _NEXT_ITEM.match(text, end + len(quote)) if is_list else None
        if not (following and text.startswith(quote, following.end())):
            return
        start = following.end() + len(quote)


@lru_cache(maxsize=4096)
def _fits(rule: _Rule, value: str) -> bool:
    """Whether a value whose ends are known looks the part."""
    is_blank = is_stand_in(value) or value.lower() in TRACE_WORDS
    is_an_agent = rule.beside and TRACE_WORDS.intersection(value.lower().split()[-1:])
    return not (is_blank or is_an_agent) and bool(compiled(rule.quoted or rule.bare).match(value))


def _is_setting(text: str, word: int, link: re.Match[str]) -> bool:
    """Whether "key" here names a credential, as in `?key=` and `OPENAI_KEY=`.

    Elsewhere it is more often the key of a map or a table.
    """
    name = text[max(0, word - 12) : link.start()]
    if link["sign"] != "=" or re.search("(?i)(sort|cache|primary|public|partition)_key", name):
        return False
    return name.endswith(("?key", "&key")) or (name.endswith("_KEY") and link[0] == "=")


def _is_told(text: str, kind: str, link: re.Match[str], value: re.Match[str]) -> bool:
    """Whether a value that has no quotes is data, and not code or the rest of a sentence."""
    first = value[0].lower().split()[0]
    if kind == "name":
        # A docstring's `first_name: The name to use` goes on, and so does `name: Alias = 1`.
        goes_on = re.match(" [a-z=|]", text[value.end() : value.end() + 2]) and " " not in value[0]
        is_linked = (link["sign"] and not goes_on) or link[0].startswith(" is")
        is_a_type = value[0].isupper() or re.search("[a-z]{3}[A-Z]", value[0])
        return bool(is_linked) and first not in TRACE_WORDS and not is_a_type
    if kind == "card" and text.endswith("ending", 0, link.start()):
        return re.fullmatch(r"\D*\d{4}", value[0]) is not None and not link[0].isspace()
    if kind != "password" or value[0].isdecimal():
        return True
    if first in TRACE_WORDS or first in ORDINARY_WORDS or _NOT_A_PASSWORD.fullmatch(value[0]):
        return False
    if re.fullmatch("(?:[A-Z][a-z]+){2,}", value[0]) and text.endswith("password", 0, link.start()):
        return False  # a type, as in `password: SecretBytes`
    if not value[0].replace("-", "").isalpha():
        return any(map(str.isalpha, value[0])) and "=" not in value[0]
    if len(first) < 6:  # too like a word or a type, unless it ends a line such as "Password: admin"
        is_last = text[value.end() : value.end() + 1] in '".\\\n'
        return is_last and text.endswith("Password", 0, link.start()) and link["sign"] == ":"
    if link["sign"] == "=":
        return link[0] == "=" and not text.startswith((",", ")"), value.end())
    return bool(link["sign"]) or link[0].rstrip(": ").endswith((" is", " was", " now"))


def _is_beside(lowered: str, position: int, other: str, is_pair: bool) -> bool:
    """Whether such a field is in the same object, or is the one that holds the object."""
    start, end = max(0, position - _NEARBY), position + _NEARBY
    if not is_pair:
        start = max(start, lowered.rfind("{", start, position) - 30)
        end = min(end, lowered.find("}", position, end) % (end + 1))
    ends = r"""\\*["']\s*[,]""" if is_pair else r"""(?:\\*["']\s*:|\**[:=]|>)"""
    pattern = compiled(rf"(?<![a-z.])(?:{other})(?:s|es|\d|_?(?:number|code|date|id))?{ends}")
    return any(not m.start() <= position < m.end() for m in pattern.finditer(lowered, start, end))
