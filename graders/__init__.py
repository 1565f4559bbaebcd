"""The grader. A notebook needs only these functions."""

from graders.live import check, hint, preflight, review
from graders.live_submit import submit

__all__ = ["check", "hint", "preflight", "review", "submit"]
