"""A gradebook of the first release: whose marks the present rules change or hold, and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from graders.course.chapters import Course
from graders.gradebook import queries, store
from graders.gradebook.records import Attempt, in_force
from graders.gradebook.store import Gradebook
from graders.handins.folders import Clues
from graders.marks.deadlines import Deadlines, read_deadlines
from graders.marks.directory import Directory
from graders.marks.final import read_marks
from graders.marks.records import Mark
from graders.marks.text import listed
from graders.scorecard.text import points


def upgrade(path: Path, course: Course) -> str:
    """Finish upgrading a gradebook, and say which marks changed. Later calls return ""."""
    if not path.is_file() or not path.stat().st_size:
        return ""
    with store.reading(path) as book:
        if not queries.read_setting(book, "upgraded"):
            return ""
    with store.writing(path) as book, book.transaction():
        before, deadlines = read_marks(book, course), read_deadlines(course)
        _read_again(book, course)
        lines = list(_differences(before, read_marks(book, course), deadlines))
        queries.write_setting(book, "upgraded", False)
    heading = f"{path} is upgraded. Marks now rest on evidence of whose work it is and when it came"
    return listed(f"{heading}, which changes these:", lines) or f"{heading}. No mark changes."


def _read_again(book: Gradebook, course: Course) -> None:
    """Work out each source's layout from the paths that were stored."""
    from graders.handins.finding import HandIn
    from graders.handins.git import is_url
    from graders.handins.layouts import Layout

    sources: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in queries.read_attempts(book, {}):
        sources[attempt.collected.source].append(attempt)
    times = [collection.at for collection in queries.read_collections(book)]
    titles = [chapter.folder.name for chapter in course.chapters()]
    knows = Directory(queries.read_members(book)).knows
    for source, attempts in sources.items():
        if is_url(source) or source.endswith(".git"):
            continue  # its sender may be the repository's owner, whom no path names
        receipts = {tuple(a.origin.split("/")): a.receipt.student for a in attempts}
        folder = PureWindowsPath(source)  # which reads both kinds of slash
        folder = (
            folder.parent
            if attempts[0].origin.partition("/")[0] == folder.name and folder.suffix
            else folder
        )
        alone = times.count(attempts[0].collected.at) == 1
        clues = Clues(
            folder.name, folder.parent.name, "", "", alone, titles, {}, knows, receipts.copy
        )
        layout, heirs = Layout(receipts, clues), {}
        for old in attempts:
            place = layout.place(tuple(old.origin.split("/")))
            if not place.senders or (place.senders[0].key == old.sender.key and not place.sent):
                continue
            handin = HandIn(
                *(place.senders[0], old.origin, old.chapter, None, old.work, old.cause, place.late),
                *(old.untouched, old.receipt, tuple(queries.read_edits(book, old)), place.sent),
                within="/".join(place.within),
                weak=place.weak,
            )
            if (new := queries.add_attempt(book, handin, old.file)) != old.id:
                heirs[old.id] = [new]
        queries.replace_attempts(book, source, heirs)


def _differences(
    before: Sequence[Mark], after: Sequence[Mark], deadlines: Deadlines
) -> Iterator[str]:
    def files(mark: Mark | None) -> set[str]:
        return {attempt.origin for attempt in mark.attempts} if mark else set()

    old, new = ({(m.student, m.chapter or ""): m for m in marks} for marks in (before, after))
    for key in sorted(old.keys() | new.keys()):
        was, now = old.get(key), new.get(key)
        score = _as_first_released(was, deadlines) if was else None
        if score == (now.score if now else None) and (
            score is not None or files(was) == files(now)
        ):
            continue
        why = [f"{origin} is not theirs." for origin in sorted(files(was) - files(now))]
        why += [f"{origin} is theirs." for origin in sorted(files(now) - files(was))]
        if now and now.holds:
            why += [f"{hold.reason} To settle it: {hold.command}" for hold in now.holds]
        elif now and not why:
            verdict = str(now.lateness) or "It was on time."
            evidence = f"By {now.lateness.evidence}: {verdict}" if now.lateness.evidence else ""
            why += [
                evidence,
                "Written points count for the text that they were given for."
                * bool(now.best and now.best.written),
            ]
        shown = (
            _shown(score, was),
            "held" if now and now.holds else _shown(now.score if now else None, now),
        )
        yield f"{' '.join(key)}: was {shown[0]}, is {shown[1]}. {' '.join(filter(None, why))}"


def _shown(score: float | None, mark: Mark | None) -> str:
    return (
        points(score, mark.max_score) if score is not None and mark and mark.max_score else "blank"
    )


def _as_first_released(mark: Mark, deadlines: Deadlines) -> float | None:
    """The first release's mark: the best raw score, less a penalty by receipt or Canvas flag."""
    if mark.override is not None or not mark.best:
        return mark.override
    scored = []
    for attempt in mark.attempts:
        stamped = attempt.receipt.submitted_at
        late = stamped and deadlines.lateness(mark.due, min(stamped, attempt.collected.at), "")
        flat = deadlines.percent_flat / 100 * (attempt.late and not mark.extension)
        kept = 1 - (late.penalty if late and late.late else flat)
        if attempt.score is not None:
            scored.append((round(attempt.score * kept, 9), kept, attempt.score))
    given = in_force(mark.history, "points")
    waits = any(hold.kind in ("grader_error", "ungraded") for hold in mark.holds)
    if waits or not scored or any(m.worth and m.question not in given for m in mark.best.written):
        return None
    _, kept, score = max(scored)
    total = score + sum(decision.value for decision in given.values())
    return float(round(min(max(total, 0), mark.max_score or 0) * kept, 9))
