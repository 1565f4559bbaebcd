"""Keeping nbformat quick to import."""

import sys


def skip_unused_formats() -> None:
    """Call this first: jsonschema would spend most of a second on formats that no notebook has."""
    for optional in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
        sys.modules.setdefault(optional, None)  # type: ignore[arg-type]
