"""The grader. A notebook needs only these three functions."""

from graders.live import check, hint, review

__all__ = ["check", "hint", "review"]
