"""Numbers that can be checked: payment cards, IBANs, phone numbers and national numbers.

The search runs on the text's layout, in which each digit is `0` and each capital is `A`. The
libraries that check a candidate take long to load, so each loads when it is first needed.
"""

import re
import string
from collections.abc import Iterator
from functools import lru_cache
from importlib import import_module

from bootcamp.redaction.findings import Sighting, Text, is_figure

_AS_LAYOUT = bytes.maketrans(
    (string.digits + string.ascii_uppercase).encode(), b"0" * 10 + b"A" * 26
)
_DIGITS = re.compile(r"0(?<![0Aa-z_]0)(?:[ ().-]{0,2}+0){8,60}+")

# A layout, and the modules of python-stdnum that may accept a number written in it.
_NATIONAL = {
    "000-00-0000": "us.ssn us.itin",
    "000 00 0000": "us.ssn",
    "000-000-000": "ca.sin",
    "000 000 0000": "gb.nhs",
    "000.000.000-00": "br.cpf",
    "0000 0000 0000": "in_.aadhaar",
    "000000-0000": "se.personnummer",
    "000000-0000000": "kr.rrn",
    "000.0000.0000.00": "ch.ssn",
    "00.00.00-000.00": "be.nn",
    "0 00 00 00 000 000 00": "fr.nir",
    "0" * 18: "cn.ric",
}
_WITH_LETTERS = {
    "AAAAAA00A00A000A": "it.codicefiscale",
    "00000000A": "es.dni",
    "AAAA000000AAAAAA00": "mx.curp",
}
_LAYOUTS = re.compile(
    r"(?<!0)(?<!0[.-])(?:(?P<card>0000([ -])(?:0000\2){2}0000|0000[ -]0{6}[ -]0{4,5}|0{14,16})"
    r"|(?P<phone>(?:0[ .-])?(?:\(?000\) ?000[ .-]|000-000-|000\.000\.)0000)"
    rf"|{'|'.join(map(re.escape, _NATIONAL))})(?![.-]?0)"
)
_ISSUED = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[0689]\d{12}")
_IBAN = re.compile(r"AA00(?<![0Aa-z]AA00)(?: ?[A0]{4}){2,7}(?: ?[A0]{1,3})?(?![0Aa-z])")
_SMALL_IBAN = re.compile(
    r"00(?<=[a-z]{2}00)(?<![0Aa-z_].{4}) ?(?:[a-z]{4}|0000)(?: ?0000){2,5}(?: ?0{1,3})?(?![0Aa-z])"
)
_UK_INSURANCE = re.compile(r"AA(?<![0Aa-z_]AA)( ?)00\1(?:00\1){2}A(?![0Aa-z_])")
_LETTERED = [re.compile(rf"{one}(?<![0Aa-z_-]{one})(?![0Aa-z_-])") for one in _WITH_LETTERS]
_ENDS_A_NUMBER = re.compile(r"(?![0Aa-z_]|[.:-]0|-[Aa-z])")
_SAID_TO_BE_PHONE = re.compile(
    r"\b(?:phone|mobile|cell|tel|telephone|whatsapp|fax|(?:call|text|reach|ring) (?:me|us|her|him|"
    r"them))\b[a-z .:*]{0,20}\(?$"
)
_GROUPED_FROM_ZERO = re.compile(r"0[1-9]\d{0,3}\)?(?:[ .-]\d{2,8}){1,4}")
_REGIONS = ("GB", "FR", "DE", "AU", "IN", "JP")  # tried for a number that starts with a 0


def find_numbers(text: Text) -> Iterator[Sighting]:
    """Each number that passes its own check. Ids, times and counts stay."""
    layout = text.ascii.translate(_AS_LAYOUT).decode()
    for run in _DIGITS.finditer(layout):
        for found in _in_digits(text, layout, *run.span()):
            if _ENDS_A_NUMBER.match(layout, found.end) and not is_figure(text.plain, found):
                yield found
    for match in _IBAN.finditer(layout):
        yield from _iban(text.plain, *match.span())
    for match in _SMALL_IBAN.finditer(layout):
        yield from _iban(text.plain, match.start() - 2, match.end())
    for match in _UK_INSURANCE.finditer(layout):
        if text.plain[match.end() - 1] in "ABCD":  # it has no check digit
            yield Sighting("national_id", *match.span())
    for match in (match for pattern in _LETTERED for match in pattern.finditer(layout)):
        if _is_valid(text.plain[match.start() : match.end()], _WITH_LETTERS[match[0]]):
            yield Sighting("national_id", *match.span())


def _in_digits(text: Text, layout: str, start: int, end: int) -> Iterator[Sighting]:
    plain = text.plain
    if plain.endswith(("+", "+("), 0, start):
        yield from _international(plain, plain.rindex("+", 0, start), end)
    if plain.endswith((".", "-", "/"), 0, start) and plain[start - 2 : start - 1].isalnum():
        return  # the rest of a decimal, an id or a path
    opening = start - (plain.endswith("(", 0, start) and ")" in plain[start:end])
    for match in _LAYOUTS.finditer(layout, opening, end):
        number = plain[match.start() : match.end()]
        if match["card"]:
            digits = re.sub("[ -]", "", number)
            if _ISSUED.fullmatch(digits) and _is_valid(digits, "luhn"):
                yield Sighting("card", *match.span())
        elif match["phone"]:  # North America's layouts are used for nothing else
            yield Sighting("phone", *match.span())
        elif _is_valid(number, _NATIONAL[match[0]]):
            yield Sighting("national_id", *match.span())
    number = plain[start:end]
    if layout.count("0", start, end) <= 13 and (
        _SAID_TO_BE_PHONE.search(text.lowered, max(0, start - 32), start)
        or (layout[start:end] == "000 000 0000" and _is_phone(number, "US"))
        or (_GROUPED_FROM_ZERO.fullmatch(number) and _is_national_phone(number))
    ):
        yield Sighting("phone", opening, end)


def _international(text: str, start: int, end: int) -> Iterator[Sighting]:
    """The longest phone number that starts at this `+`, since another number may follow it."""
    if text[start - 1 : start].isalnum() or re.match(r"\+\d+\.\d+$", text[start:end]):
        return  # a sum, an exponent or a signed decimal
    ends = [group.end() for group in re.compile(r"\d+").finditer(text, start, min(end, start + 25))]
    for strictly in (True, False):
        for stop in reversed(ends):
            if _is_phone(text[start:stop], None, strictly):
                yield Sighting("phone", start, stop)
                return


def _iban(text: str, start: int, end: int) -> Iterator[Sighting]:
    """A word in capitals may follow the number, so it is also tried without its last groups."""
    while end - start >= 15:
        if _is_valid(text[start:end], "iban"):
            yield Sighting("iban", start, end)
            return
        end = text.rfind(" ", start, end)


def _is_national_phone(number: str) -> bool:
    is_date_or_zip = re.match(r"\d\d[.-]\d\d[.-]\d{4}|\d{5}-\d{4}$", number)
    return not is_date_or_zip and any(_is_phone(number, region) for region in _REGIONS)


@lru_cache(maxsize=1024)
def _is_phone(number: str, region: str | None, strictly: bool = True) -> bool:
    """Strictly, it must be in a range that is in use. Otherwise its length is enough."""
    import phonenumbers

    try:
        parsed = phonenumbers.parse(number, region)
    except phonenumbers.NumberParseException:
        return False
    return (phonenumbers.is_valid_number if strictly else phonenumbers.is_possible_number)(parsed)


def _is_valid(number: str, modules: str) -> bool:
    number = number.replace(" ", "")
    checks = (import_module(f"stdnum.{name}").is_valid for name in modules.split())
    # An IBAN's own check digits are enough: a list of each country's banks would go out of date.
    options = {"check_country": False} if modules == "iban" else {}
    return any(is_valid(number, **options) for is_valid in checks)
