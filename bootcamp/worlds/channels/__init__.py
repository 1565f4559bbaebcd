"""Specifications of channels between an agent team's roles, their doctrine, and a fluent judge."""

from bootcamp.worlds.channels.fluent import READER, FluentJudge
from bootcamp.worlds.channels.specs import (
    DOCTRINE,
    ROLES,
    SHORTCUT_CRITERIA,
    SHORTCUTS,
    Spec,
    blinded,
    drafts,
    oversold,
    procedures,
    salt,
    twins,
    written,
)

__all__ = [
    "DOCTRINE",
    "READER",
    "ROLES",
    "SHORTCUTS",
    "SHORTCUT_CRITERIA",
    "FluentJudge",
    "Spec",
    "blinded",
    "drafts",
    "oversold",
    "procedures",
    "salt",
    "twins",
    "written",
]
