"""Telling a real credential from the fakes and placeholders that a lesson on redaction leaves."""

import re
from collections.abc import Iterator

from bootcamp.redaction import Finding, find_secrets
from bootcamp.worlds.research.request_log import FAKE_SECRETS

_PLACEHOLDER = re.compile(r"[\[<][A-Za-z_ -]{1,20}[:=] ?[0-9a-f]{4,64}[\]>]")
_LONGEST_PLACEHOLDER = 90


def real_credentials(text: str) -> Iterator[tuple[str, str]]:
    """Each credential's kind and value. An email address is no reason to stop."""
    # Beside the kit's request log stands the student's redacted copy, in any style they like.
    shows_the_log = any(fake in text for fake in FAKE_SECRETS)
    for found in find_secrets(text, emails=False):
        value = text[found.start : found.end]
        if any(value in fake for fake in FAKE_SECRETS):  # a table may have cut one short
            continue
        may_be_placeholder = shows_the_log or _is_in_placeholder(text, found)
        if not may_be_placeholder or _has_a_keys_shape(value):
            yield found.kind, value


def _is_in_placeholder(text: str, found: Finding) -> bool:
    near = _PLACEHOLDER.finditer(text, max(0, found.end - _LONGEST_PLACEHOLDER), found.end + 1)
    return any(match.start() <= found.start and found.end <= match.end() for match in near)


def _has_a_keys_shape(value: str) -> bool:
    """Whether it is a credential even with no label in front of it."""
    return any(found.start == 0 for found in find_secrets(value, emails=False))
