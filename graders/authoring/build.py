"""These live in `lesson.py`."""

from graders.authoring.lesson import build, is_built

__all__ = ["build", "is_built"]
