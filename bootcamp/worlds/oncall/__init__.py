"""An on-call assistant that looks into an alert, on systems that can be made to time out."""

from bootcamp.worlds.oncall.assistant import (
    TIME_LIMIT_MS,
    Outage,
    Systems,
    as_frameworks_log_it,
    badly_recorded,
    investigate,
)
from bootcamp.worlds.oncall.fake import MEMORY, QUESTION, READER, SYSTEM_PROMPT, OnCallFake

__all__ = [
    "MEMORY",
    "QUESTION",
    "READER",
    "SYSTEM_PROMPT",
    "TIME_LIMIT_MS",
    "OnCallFake",
    "Outage",
    "Systems",
    "as_frameworks_log_it",
    "badly_recorded",
    "investigate",
]
