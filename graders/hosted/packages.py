"""`bootcamp package`: the files that each platform needs."""

import shlex
from dataclasses import replace
from pathlib import Path

from bootcamp.errors import InputError
from graders.authoring.wheel import zipped
from graders.course.chapters import Chapter, Course
from graders.course.files import write_whole
from graders.hosted.bundle import course_files, template, write_folder
from graders.rules import missing_data

GRADER_MB = 256
"""What a container must keep back for the grader, and for a notebook's overshoot."""


def write_gradescope(course: Course, chapter: Chapter, output: Path, container_mb: int) -> None:
    """Write the zip. A notebook's memory is capped so that it cannot take the grader down too."""
    _require_gradable(chapter)
    if output.suffix.lower() != ".zip":
        raise InputError(f"Gradescope takes a zip, so {output} must end in .zip.")
    limits = course.settings.limits
    fitted = replace(limits, memory_mb=min(limits.memory_mb, container_mb - GRADER_MB))
    course = replace(course, settings=replace(course.settings, limits=fitted))
    files = course_files(course, [chapter])
    scripts = {
        name: template(name, chapter=shlex.quote(chapter.id))
        for name in ("setup.sh", "run_autograder")
    }
    write_whole(output, zipped(files | scripts, executable=scripts))


def write_classroom50(course: Course, chapter: Chapter, folder: Path) -> None:
    _require_gradable(chapter)
    for exercise in chapter.exercises():
        if exercise.required and (weight := course.settings.weights.get(exercise.id, 1)) % 1:
            raise InputError(
                f"Classroom 50 takes only whole marks, but {exercise.id} is worth {weight:g}. "
                "Scale [tool.bootcamp.weights] up to whole numbers."
            )
    entry = template("autograder.py", chapter=repr(chapter.id))
    write_folder(folder, course_files(course, [chapter]) | {"autograder.py": entry})


def write_actions(course: Course, folder: Path) -> None:
    """Write a repository for the workflow, outside the course folder, which students copy."""
    files = {
        ".github/workflows/collect.yml": template("collect.yml"),
        ".gitignore": template("gitignore"),
        "inbox/.gitkeep": b"",
    }
    write_folder(folder, course_files(course, course.chapters()) | files)


def _require_gradable(chapter: Chapter) -> None:
    """Raise if the chapter's rules or data are missing, before a student meets the fault."""
    if why := missing_data(chapter.exercises()):
        raise InputError(why)
