"""`bootcamp new`: a small working chapter to grow a real one from."""

import re
from pathlib import Path
from string import Template

from bootcamp import kit
from bootcamp.errors import InputError
from graders.authoring.lesson import build
from graders.course.chapters import Chapter, Course, chapter_id
from graders.course.files import write_whole

_TEMPLATES = Path(__file__).with_name("templates")


def new_chapter(course: Course, name: str) -> list[Path]:
    """Write the chapter called `ch20` or `ch20-its-topic`, and return the files to edit."""
    if not (identifier := chapter_id(name)):
        raise InputError(f"{name!r} is not a chapter's name. Use ch20, or ch20-its-topic.")
    for taken in [*course.chapters(), *Course(kit.ROOT, course.settings).chapters()]:
        if taken.id == identifier:
            raise InputError(f"{identifier} is taken, by {taken.folder.name}.")
    topic = "-".join(re.findall(r"\w+", name.lower().partition("-")[2])) or "new-chapter"
    chapter = Chapter(
        identifier, course.root / "sessions" / f"{identifier}-{topic}", course.settings
    )
    checks = kit.ROOT / "graders" / "checks" if course.root == kit.ROOT else chapter.own_checks
    files = {
        "README.md": chapter.folder / "README.md",
        "notes.md": chapter.lesson.with_name("notes.md"),
        "lesson.py": chapter.lesson,
        "specimens.py": chapter.specimens / "e1.py",
        "checks.py": checks / f"{identifier}.py",
    }
    if files["checks.py"].exists():
        raise InputError(f"{files['checks.py']} exists already.")
    for template, path in files.items():
        text = Template((_TEMPLATES / f"{template}.txt").read_text(encoding="utf-8"))
        write_whole(path, text.substitute(id=identifier, title=chapter.title).encode())
    build(chapter)
    return list(files.values())
