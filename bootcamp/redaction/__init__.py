"""The kit's one redactor: finds credentials and personal data, and replaces them."""

from bootcamp.redaction.findings import Sighting
from bootcamp.redaction.redactor import NOT_LOOKED_FOR, Redacted, Redactor
from bootcamp.redaction.search import find_secrets

__all__ = ["NOT_LOOKED_FOR", "Redacted", "Redactor", "Sighting", "find_secrets"]
