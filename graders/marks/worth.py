"""What written answers are worth: nothing, unless `[tool.bootcamp.written]` says so."""

from collections import defaultdict

from graders.course.chapters import Course
from graders.course.settings import numbers


def written_worth(course: Course) -> dict[str, dict[str, float]]:
    """For each chapter, the questions that add to its total."""
    worth: dict[str, dict[str, float]] = defaultdict(dict)
    for question, points in numbers(course.settings.table, "written").items():
        if points:
            worth[course.chapter(question).id][question.lower()] = points
    return dict(worth)
