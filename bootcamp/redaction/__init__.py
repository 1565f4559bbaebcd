"""The kit's one redactor: finds credentials and email addresses, and replaces them."""

from bootcamp.redaction.findings import Finding
from bootcamp.redaction.redactor import Redacted, Redactor, find_secrets

__all__ = ["Finding", "Redacted", "Redactor", "find_secrets"]
