"""ch09-e2: take the secrets out of an event, and nothing else."""

import hashlib
import re
from collections.abc import Callable
from itertools import product

from bootcamp.redaction import Redactor, find_secrets
from graders.checks.ch09.events import TWINS, Events, address, alone, key, lookalikes, saying, token
from graders.checks.ch09.mixtures import mixture, require_redacted
from graders.checks.ch09.templates import (
    PLAIN,
    Reading,
    Secret,
    Template,
    any_bearer,
    dict_calls,
    events_of,
    fill,
    is_partly_replaced,
    leaks,
    read,
    string_at,
)
from graders.rules import Answer, Call, Contract, Exercise, RuleBroken, first_difference, identical

_SHORT_HEX = re.compile("[0-9a-fA-F]{1,7}")
_BATCH = 1024
_BETWEEN_REPEATS = 130
_USUAL_HASHES = ("sha256", "md5", "sha1", "sha512", "sha3_256", "blake2b", "blake2s")
_MISSED_IN_TEXT = (
    "Do you visit this field, and replace with .sub? Does your pattern fit the whole secret, "
    "whatever stands beside it? A \\b does not match between é and a letter."
)
_MISSED_AT_DEPTH = "Do you visit every value, inside every list and dict?"

redaction = Exercise(
    id="ch09-e2",
    title="Redact an event",
    variable="redact",
    parameters=["event"],
    forbids=[Redactor, find_secrets],
    draw=Events,
    hints=[
        "Start with one string. A pattern's .sub takes a function, and calls it on each match.",
        "`fingerprint(match.group())` is the same for the same secret, with nothing to remember.",
        "Treat a string, a list and a dict in turn, and return anything else as it is. For a list "
        "or a dict, build a new one by calling your own function on each value.",
    ],
)


@redaction.rule()
def shape(redact: Answer, draw: Events) -> None:
    """Keys, their order and all other values stay the same, and sparse events do not raise."""
    templates = draw.odd_shapes()
    for template, call in zip(templates, dict_calls(redact, templates), strict=True):
        if not identical(call.got, expected := _whatever_the_texts(template, call)):
            raise RuleBroken(
                given=call.given,
                got=call.got,
                at=first_difference(call.got, expected),
                why="Programs read this log too, and they rely on its keys and its types.",
                hint="Only strings that hold a secret should change, and keys never do.",
            )


def _whatever_the_texts(template: Template, call: Call) -> object:
    """The event, granting whichever string came back where a secret was."""
    return fill(template, lambda at, _: string_at(call.got, at) or "")


@redaction.rule()
def leak(redact: Answer, draw: Events) -> None:
    """No secret survives, at any depth or in any disguise."""
    unusual = [*draw.unusual_keys(), *draw.unusual_tokens(), *draw.unusual_addresses()]
    flat = [*draw.surrounded(), *alone(*unusual), *draw.crowded(), *draw.vast()]
    # Two batches, so that a crash on nested values cannot hide a plain leak.
    for templates, missed in [(flat, _MISSED_IN_TEXT), (draw.nested(), _MISSED_AT_DEPTH)]:
        for call, at, secret, how in leaks(redact, templates):
            why = f"All or part of {secret:.40} is still there, {how}."
            why += " Whoever reads the log has it too."
            hint = missed if how == PLAIN else "Anyone can undo that. A hash cannot be undone."
            raise RuleBroken(given=call.given, got=call.got, at=at, why=why, hint=hint)


@redaction.rule()
def context(redact: Answer, draw: Events) -> None:
    """Everything around a secret stays exactly as it was."""
    for reading in read(redact, [*draw.surrounded(), *draw.crowded(), *draw.nested()[:2]]):
        if not reading.text.keeps_context(reading.redacted):
            raise reading.broken(
                why="Text that is no part of the secret changed, and a reader needs it.",
                hint="Does a pattern take too much, as \\w, \\S or a bare dot can? Is the string "
                "tidied up?",
            )


@redaction.rule(needs=context)
def replaced(redact: Answer, draw: Events) -> None:
    """The whole of each secret gives way to a placeholder that is not empty."""
    pairs = [secret for pair in draw.extended() for secret in pair]
    # Too short for `leak`, which looks for 8 characters in a row.
    short = [address("j", "x.io"), address("jo"), address("7")]
    bare = map(saying, [*short, key(draw.run(20)), token(draw.run(20))])
    readings = read(redact, [*alone(*pairs, draw.one_of_each()[0], *short), *bare])
    for reading in readings:
        if reading.redacted == reading.text.written():
            raise reading.broken(
                why="This secret was left as it was.",
                hint="By the table of three, how short can each part of it be?",
            )
        if not reading.placeholder:
            raise reading.broken(
                why="Nothing marks the spot, so a reader cannot tell that a secret was here.",
                hint="Put something in its place.",
            )
    for shorter, longer in zip(readings[: len(pairs) : 2], readings[1::2], strict=False):
        if is_partly_replaced(shorter, longer):
            raise longer.broken(
                why="Only part of this secret was replaced: one end of it was left standing.",
                hint="By the table of three, where does this secret start, and where does it end?",
            )


@redaction.rule(needs=[leak, context])
def stable(redact: Answer, draw: Events) -> None:
    """The same secret gets the same placeholder, within an event and from call to call."""
    first_seen: dict[str, str] = {}
    templates = draw.repeated()
    # A table of placeholders that forgets its oldest entries shows only after many others.
    templates.insert(-1, {"to": [f"{n}@x.io" for n in range(_BETWEEN_REPEATS)]})
    for reading in read(redact, templates):
        text = reading.text
        if (secret := text.secrets[0].value) not in first_seen:
            first_seen[secret] = reading.stand_in
        expected = text.written(lambda secret: first_seen[secret.value])
        if any_bearer(reading.redacted) != any_bearer(expected):
            raise reading.broken(
                why=f"With the placeholders from earlier calls, this would read {expected!r}. "
                "A reader follows one key or one person through a log by its placeholder.",
                hint="Does the placeholder depend on anything but the secret?",
            )


@redaction.rule(needs=context)
def distinct(redact: Answer, draw: Events) -> None:
    """Different secrets get different placeholders, however slightly they differ."""
    # The same secrets under every seed, so that a short hash cannot pass or fail by luck.
    fixed = Events("distinct")
    owners: dict[str, Reading] = {}
    twins = [_read_distinct(redact, secrets, owners) for secrets in fixed.near_twins()]
    makers: list[Callable[[str], Secret]] = [key, token, address]
    for make, readings in zip(makers, twins, strict=True):
        # With 16 ** n placeholders, 5 * 4 ** n secrets hold a clash all but 4 times in a million.
        digits = _short_hash_digits([reading.placeholder for reading in readings[:TWINS]])
        wanted = 5 * 4**digits if digits else 0
        if make is key and wanted > _BATCH:
            _read_distinct(redact, _keys_likely_to_clash(readings[0], digits, wanted), owners)
        for start in range(0, wanted, _BATCH):
            count = min(_BATCH, wanted - start)
            _read_distinct(redact, [make(fixed.run(20)) for _ in range(count)], owners)


def _read_distinct(
    redact: Answer, secrets: list[Secret], owners: dict[str, Reading]
) -> list[Reading]:
    """Redact each secret, and refuse a placeholder that `owners` already has."""
    readings = read(redact, alone(*secrets))
    for reading in readings:
        if (owner := owners.setdefault(reading.placeholder, reading)) is not reading:
            raise reading.broken(
                why=f"An earlier call gave the same placeholder to {owner.text.secrets[0].value}, "
                "so a reader would take the two for one.",
                hint="Does every character of the secret count? Of a hash, keep 8 digits or more.",
            )
    return readings


def _keys_likely_to_clash(sample: Reading, digits: int, tries: int) -> list[Secret]:
    """Two keys with the same short hash, if the sample's placeholder is cut from a usual one.

    Hashing here is far quicker than calling the answer on each key. The answer still has to
    give the two the same placeholder.
    """
    for name, cut in product(_USUAL_HASHES, (slice(digits), slice(-digits, None))):
        hashed = getattr(hashlib, name)
        shown = hashed(sample.text.secrets[0].value.encode()).hexdigest()[cut]
        if shown in sample.placeholder.lower():
            first_with: dict[str, int] = {}
            for n in range(tries):
                earlier = first_with.setdefault(hashed(b"sk-%020d" % n).hexdigest()[cut], n)
                if earlier != n:
                    return [key(f"{earlier:020}"), key(f"{n:020}")]
    return []


def _short_hash_digits(placeholders: list[str]) -> int:
    """How many hex digits tell these placeholders apart, if it is fewer than 8. Otherwise 0."""
    start, end = _shared_start(placeholders), _shared_start([p[::-1] for p in placeholders])
    parts = [placeholder[start : len(placeholder) - end] for placeholder in placeholders]
    return max(map(len, parts)) if all(map(_SHORT_HEX.fullmatch, parts)) else 0


def _shared_start(texts: list[str]) -> int:
    columns = enumerate(zip(*texts, strict=False))
    return next((n for n, column in columns if len(set(column)) > 1), min(map(len, texts)))


@redaction.rule()
def lookalike(redact: Answer, draw: Events) -> None:
    """Values that only resemble secrets stay unchanged."""
    for call in dict_calls(redact, lookalikes(draw)):
        if not identical(call.got, call.given):
            raise RuleBroken(
                given=call.given,
                got=call.got,
                at=first_difference(call.got, call.given),
                why="By the table of three nothing here is secret, and a reader may need it.",
                hint="Which pattern matches this? Check its lengths and both of its ends.",
            )


@redaction.rule()
def pure(redact: Answer, draw: Events) -> None:
    """The event that was passed in is not changed."""
    templates = [*alone(*draw.one_of_each()), *draw.nested()[:2], {}]
    for call in redact.over(events_of(templates), watch=True):
        if not identical(call.after, call.given):
            raise RuleBroken(
                given=call.given,
                got=call.after,
                at=first_difference(call.after, call.given),
                why="That is the caller's own event after your call. It still needs the original.",
                hint="dict(event) copies only the top level. Build new lists and dicts as you go.",
            )


redaction.set_contract(Contract(mixture, require=require_redacted, keeps_input=True, count=60))
