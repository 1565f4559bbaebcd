"""What an instructor can point `collect` at: a folder, a notebook, a zip or a git repository."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from bootcamp.errors import InputError
from graders.course.chapters import Course
from graders.handins import git
from graders.handins.entries import MB, Entry, Parts, file_entry, folder_entries, storable
from graders.handins.folders import Clues
from graders.handins.lms import READERS
from graders.handins.names import CLASS_FOLDER
from graders.handins.zips import with_zips_opened, zip_entries


@dataclass(frozen=True, slots=True)
class Source:
    """One thing to collect, at the path or URL `address`. `entries` starts a walk over its files.

    `start` turns their paths into paths from the source's parent folder, when put in front.
    """

    address: str
    entries: Callable[[], Iterable[Entry]]
    clues: Clues
    is_git: bool = False
    start: Parts = ()

    def saved_at(self, parts: Parts) -> datetime | None:
        """When a file in it was written to this disk, or else the zip that holds that file."""
        for depth in range(len(parts), -1, -1):
            with suppress(OSError, ValueError):
                status = Path(self.address, *parts[:depth]).stat()
                return datetime.fromtimestamp(status.st_mtime, UTC)
        return None


def require_sources(given: Sequence[str]) -> None:
    """Refuse a mistyped source before anything is recorded."""
    if missing := [text for text in given if not git.is_url(text) and not Path(text).exists()]:
        raise InputError(f"There is no file or folder {missing[0]!r}, and it is not a git URL.")


def side_by_side(given: Sequence[str]) -> list[list[str]]:
    """The sources, grouped by the folder that they lie in. A git remote is a group of its own."""
    groups: dict[Path | str, list[str]] = defaultdict(list)
    for text in given:
        path = Path(text).resolve()
        groups[text if git.is_url(text) or _is_bare_repository(path) else path.parent].append(text)
    return [*groups.values()]


@contextmanager
def open_source(given: str, course: Course, all_given: Sequence[str] = ()) -> Iterator[Source]:
    path, largest = Path(given).resolve(), largest_notebook(course)
    with ExitStack() as stack:
        if not git.is_url(given) and not _is_bare_repository(path):
            several = any(_holder(Path(other).resolve()) != _holder(path) for other in all_given)
            yield _local(path, largest, several, stack)
            return
        url = given if git.is_url(given) else path.as_posix()
        owner = remote.owner(url) if (remote := git.course_remote(course)) else ""
        address, clone = storable(git.without_login(url)), stack.enter_context(git.cloned(url))
        history = list(git.history_entries(clone, stack.enter_context(clone.blobs())))
        clues = Clues(PurePosixPath(address).name, owner=owner, stands_alone=False)
        yield Source(address, lambda: with_zips_opened(history, largest), clues, is_git=True)


def one_students_folder(folder: Path, course: Course) -> Source:
    """A platform's copy of a submission, where the platform knows whose it is."""
    largest, clues = largest_notebook(course), Clues("", owner="student")
    return Source(str(folder), lambda: with_zips_opened(folder_entries(folder), largest), clues)


def largest_notebook(course: Course) -> int:
    return int(course.settings.limits.notebook_mb * MB)


def _local(path: Path, largest: int, several: bool, stack: ExitStack) -> Source:
    folder = _holder(path)
    clones: dict[Path, git.Clone] = {}

    def history(inner: Path, parts: Parts) -> Iterator[Entry]:
        if not (inner / ".git" / "HEAD").is_file():
            return
        try:
            if inner not in clones:
                clones[inner] = stack.enter_context(git.cloned(inner.as_posix()))
            with clones[inner].blobs() as read:
                yield from git.history_entries(clones[inner], read, parts)
        except git.GitError as error:
            yield Entry((*parts, ".git"), refusal=f"Its history cannot be read: {error}")

    def entries() -> Iterable[Entry]:
        if path.is_dir():
            return with_zips_opened(folder_entries(path, history), largest)
        if folder == path:
            return zip_entries(file_entry(path, ()), largest)
        return with_zips_opened([file_entry(path, (storable(path.name),))], largest)

    clues = Clues(storable(folder.name), folder.parent.name, stands_alone=not several)
    start = (clues.name,) if folder == path else ()
    return Source(storable(str(path)), entries, clues, start=start)


def _holder(path: Path) -> Path:
    """The source if it is a folder, or a zip outside any sender's folder. Otherwise its parent."""
    is_placed = path.parent.parent.name == CLASS_FOLDER or any(
        READERS[kind]([path.parent.name], str) for kind in ("moodle", "brightspace")
    )
    is_folder = path.is_dir() or (path.suffix.lower() == ".zip" and not is_placed)
    return path if is_folder else path.parent


def _is_bare_repository(path: Path) -> bool:
    return (path / "HEAD").is_file() and (path / "objects").is_dir() and (path / "refs").is_dir()
