"""What an instructor can point `collect` at: a folder, a notebook, a zip or a git remote."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from bootcamp.errors import InputError
from graders.course.chapters import Course
from graders.handins.entries import MB, Entry, storable
from graders.handins.folders import file_entry, folder_entries
from graders.handins.git import cloned, without_login
from graders.handins.names import CLASS_FOLDER, lms_sender
from graders.handins.remotes import course_remote, is_url, tree_entries
from graders.handins.zips import with_zips_opened, zip_entries


@dataclass(frozen=True, slots=True)
class Source:
    """`folder` names what holds the entries, `parent` what holds that, `owner` a repository's."""

    address: str
    entries: Callable[[], Iterable[Entry]]
    folder: str
    parent: str = ""
    owner: str = ""
    one_of_several: bool = False


def require_sources(given: Sequence[str]) -> None:
    """Catch a slip of the finger before anything is recorded."""
    if missing := [text for text in given if not is_url(text) and not Path(text).exists()]:
        raise InputError(f"There is no file or folder {missing[0]!r}, and it is not a git URL.")


@contextmanager
def open_source(given: str, course: Course, all_given: Sequence[str] = ()) -> Iterator[Source]:
    path = Path(given).resolve()
    if not is_url(given) and not _is_bare_repository(path):
        yield _local(path, course, (Path(other).resolve() for other in all_given))
        return
    url = given if is_url(given) else path.as_posix()
    owner = remote.owner(url) if (remote := course_remote(course)) else ""
    address, largest = storable(without_login(url)), largest_notebook(course)
    with cloned(url) as clone, clone.blobs() as read:
        yield Source(
            address,
            lambda: with_zips_opened(tree_entries(clone, read), largest),
            folder=PurePosixPath(address).name,
            owner=owner,
        )


def one_students_folder(folder: Path, course: Course) -> Source:
    """A platform's copy of a submission, where the platform knows whose it is."""
    largest = largest_notebook(course)
    return Source(
        str(folder), lambda: with_zips_opened(folder_entries(folder), largest), "", owner="student"
    )


def largest_notebook(course: Course) -> int:
    return int(course.settings.limits.notebook_mb * MB)


def _local(path: Path, course: Course, all_given: Iterable[Path]) -> Source:
    largest, folder = largest_notebook(course), _holder(path)

    def entries() -> Iterable[Entry]:
        if path.is_dir():
            return with_zips_opened(folder_entries(path), largest)
        if folder == path:
            return zip_entries(file_entry(path, ()), largest)
        return with_zips_opened([file_entry(path, (storable(path.name),))], largest)

    several = any(_holder(other) != folder for other in all_given)
    return Source(
        storable(str(path)), entries, storable(folder.name), folder.parent.name, "", several
    )


def _holder(path: Path) -> Path:
    """A zip stands for a folder, unless it lies in one that is plainly its sender's."""
    is_placed = path.parent.parent.name == CLASS_FOLDER or lms_sender(path.parent.name)
    is_folder = path.is_dir() or (path.suffix.lower() == ".zip" and not is_placed)
    return path if is_folder else path.parent


def _is_bare_repository(path: Path) -> bool:
    return (path / "HEAD").is_file() and (path / "objects").is_dir() and (path / "refs").is_dir()
