"""A request log with secrets in it, for trying a redactor on.

The secrets are made when this module loads, because a key written into a repository sets off
scanners. They are the same on every machine, so `FAKE_SECRETS` tells them from real ones.
"""

import random
import string

from bootcamp.traces import Event


def _fake(purpose: str, length: int) -> str:
    letters = random.Random(purpose).choices(string.ascii_letters + string.digits, k=length)
    return "FAKE" + "".join(letters)


API_KEY = f"sk-{_fake('key', 28)}"
OLD_API_KEY = f"sk-{_fake('old key', 28)}"
TOKEN = f"{_fake('token', 12)}.{_fake('signature', 14)}=="
CUSTOMER = "customer.4821+docs@example.com"
SUPPORT = "support-desk@help.example.org"

FAKE_SECRETS = frozenset({API_KEY, OLD_API_KEY, TOKEN, CUSTOMER, SUPPORT})
"""Every secret in the log. None of them opens anything."""


def request_log() -> list[Event]:
    """One request's events, as a careless server would log them."""
    return [
        {
            "kind": "request",
            "detail": f"POST /ask from {CUSTOMER}, job task-20270102-nightly-rebuild-7",
            "headers": {"Authorization": f"Bearer {TOKEN}", "User-Agent": "docs-widget@2.4.1"},
        },
        {"kind": "retrieve", "detail": "found 2 passages in index 9f2c41d07be3a8655c10", "k": 3},
        {
            "kind": "llm_call",
            "detail": f"401 for key {OLD_API_KEY}; retried with {API_KEY}.",
            "attempts": [{"key": OLD_API_KEY, "ok": False}, {"key": API_KEY, "ok": True}],
        },
        {"kind": "decision", "detail": f"answered {CUSTOMER}, with a copy to {SUPPORT}."},
    ]
