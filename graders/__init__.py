"""The grader. A notebook needs only these functions."""

from graders.live import check, hint, preflight, review

__all__ = ["check", "hint", "preflight", "review"]
