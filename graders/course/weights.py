"""A misspelt weight would change the whole class's marks without a word."""

from bootcamp.errors import InputError
from graders.course.chapters import Course, chapter_id


def require_known_weights(course: Course) -> None:
    """Each weight names an exercise, unless its chapter has yet to be added to the folder."""
    chapters = {chapter.id: chapter for chapter in course.chapters()}
    for name in course.settings.weights:
        owner = chapter_id(name)
        if owner is None:
            raise InputError(f"[tool.bootcamp.weights] {name!r} is not an id such as ch09-e2.")
        if owner in chapters:
            ids = [exercise.id for exercise in chapters[owner].exercises()]
            if name not in ids:
                raise InputError(f"[tool.bootcamp.weights] has no {name!r}. Use: {', '.join(ids)}.")
