"""Scorecards for hand-ins that no rule was run on."""

from graders.course.chapters import Chapter
from graders.rules.judge import result_of
from graders.scorecard.records import Problem, Scorecard, Status


def unreadable(chapter: Chapter, cause: str) -> Scorecard:
    """It earns nothing, and says why."""
    return _throughout(chapter, "not_attempted", Problem(None, "unreadable", cause))


def grader_failed(chapter: Chapter, error: Exception) -> Scorecard:
    """The fault is ours, so there is no score at all."""
    cause = f"The grader failed with {type(error).__name__}."
    return _throughout(chapter, "grader_error", Problem(None, "grader", cause))


def _throughout(chapter: Chapter, status: Status, problem: Problem) -> Scorecard:
    results = tuple(result_of(exercise, status) for exercise in chapter.exercises())
    return Scorecard(chapter.id, results, (problem,))
