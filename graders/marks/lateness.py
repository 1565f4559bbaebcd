"""When each attempt came, by the strongest evidence, and so how late it is.

A server's clock outranks the student's, whichever way that cuts. Where the evidence leaves a span
of time, an attempt has a least and a greatest penalty, and the mark is held if that matters.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from typing import NamedTuple

from graders.gradebook import queries
from graders.gradebook.records import ON_TIME, Attempt, Collection, Decision, SheetTime
from graders.gradebook.store import Gradebook
from graders.marks.deadlines import TABLE, Deadlines, Lateness, days_late, shown_time
from graders.marks.roster import sheet_names

_NO_ZONE = timedelta(hours=14)  # how far a local time can be from UTC
_SAME_UPLOAD = timedelta(hours=1)
_ONE_SITTING = timedelta(hours=1)  # in which a worksheet and its zip are both downloaded
_DRIFT = timedelta(hours=1)  # how far ahead a clock can be and still be believed
_TOO_EARLY = timedelta(days=366)  # before the deadline, by when no course had begun


class Timing(NamedTuple):
    """The least and the most late that an attempt can be, and the `doubt` that lies between."""

    least: Lateness
    most: Lateness
    doubt: str = ""


class Timekeeper:
    """Weighs the evidence of when each attempt came."""

    def __init__(
        self,
        book: Gradebook,
        deadlines: Deadlines,
        attempts: Sequence[Attempt],
        sheet_times: Iterable[SheetTime],
    ) -> None:
        self.deadlines, self._senders_in = deadlines, cache(partial(queries.senders_in, book))
        # Many attempts share a deadline and a collection.
        self._by_collection = cache(partial(deadlines.lateness, evidence="a collection"))
        self._flat = Lateness(True, None, deadlines.percent_flat / 100, None, "Canvas")
        self._was_read = cache(self._shared_places)
        self._collections: dict[str, list[Collection]] = defaultdict(list)
        for collection in queries.read_collections(book):
            self._collections[collection.source].append(collection)
        self._sheets: dict[str, list[SheetTime]] = defaultdict(list)
        for row in sheet_times:
            self._sheets[row.who].append(row)
        self._uploads: dict[object, list[Attempt]] = defaultdict(list)
        for attempt in attempts if self._sheets else ():
            self._uploads[attempt.sender].append(attempt)

    def timing(
        self, attempt: Attempt, extension: Decision | None, ruled: Decision | None
    ) -> Timing:
        """`ruled` is the instructor's word on when it came, which counts if there is a doubt."""
        due = self.deadlines.extended(attempt.chapter, extension)
        timing = self._by_evidence(attempt, due, bool(extension))
        if not ruled or timing.least.penalty == timing.most.penalty:
            return timing
        if ruled.value == ON_TIME:
            return _sure(Lateness(evidence="the instructor"))
        return _sure(
            self.deadlines.lateness(due, datetime.fromisoformat(ruled.value), "the instructor")
        )

    def _by_evidence(self, attempt: Attempt, due: datetime | None, extended: bool) -> Timing:
        """The strongest decides: the LMS, a collection before the deadline, then the student."""
        at, seen = partial(self.deadlines.lateness, due), attempt.collected.at
        flag = self._canvas_flag(attempt)
        flat = self._flat
        if not due and flag and not extended:
            return _sure(flat)
        if flag is False:
            return _sure(Lateness(evidence="Canvas"))
        if span := self._server_span(attempt, due):
            least, most = (at(min(end, seen), attempt.sender.lms.capitalize()) for end in span)
            why = f"{least.evidence} gives a time from {' to '.join(map(self.shown, span))}."
            return Timing(
                least, most, why if self.deadlines.zone else f"{why} Set timezone in {TABLE}."
            )
        claimed, deadline = (
            self._claimed(attempt, due),
            self.deadlines.due.get(attempt.chapter or ""),
        )
        if not due or not (latest := self._by_collection(due, seen)).late:
            is_sure = claimed.least.sent and not claimed.doubt
            return claimed if is_sure else _sure(at(seen, "a collection"))
        if flag and due == deadline and not claimed.least.late:
            return _sure(flat)
        sent = claimed.least.sent
        if flag and not (sent and (not deadline or days_late(deadline, sent))):
            why = "Canvas marked it late, and nothing shows that it came within the extension."
            return Timing(Lateness(), latest, why)
        if sent and (missed := self._missed(attempt, due, claimed.most)):
            why = (
                f"It is dated {self.shown(sent)}, but was not in {missed.source} "
                f"on {self.shown(missed.at)}."
            )
            return Timing(claimed.least, latest, why)
        return claimed

    def shown(self, moment: datetime) -> str:
        return shown_time(moment, self.deadlines.zone)

    def _canvas_flag(self, attempt: Attempt) -> bool | None:
        """Canvas's word on lateness, unless that was about another chapter's deadline."""
        if not attempt.late and not attempt.sender.lms.startswith("canvas"):
            return None
        own, theirs = (
            self.deadlines.due.get(c or "") for c in (attempt.chapter, attempt.assignment)
        )
        if attempt.assignment in ("", attempt.chapter) or own == theirs:
            return attempt.late
        holds = own and theirs and (theirs > own) == attempt.late
        return attempt.late if holds else None

    def _server_span(
        self, attempt: Attempt, due: datetime | None
    ) -> tuple[datetime, datetime] | None:
        """The first and last moment that the LMS's time can mean."""
        if attempt.sent and not attempt.by_git:
            return self._readings(attempt.sent)
        if attempt.sender.lms != "moodle" or not self._sheets:
            return None
        spans = [self._readings(row.sent) for row in self._sheet_rows(attempt, due)]
        return (min(span[0] for span in spans), max(span[1] for span in spans)) if spans else None

    def _readings(self, stated: datetime) -> tuple[datetime, datetime]:
        if stated.tzinfo:
            return stated, stated
        if not (zone := self.deadlines.zone):
            return stated.replace(tzinfo=UTC) - _NO_ZONE, stated.replace(tzinfo=UTC) + _NO_ZONE
        # When the clocks go back, an hour comes twice.
        both = [stated.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
        return min(both), max(both)

    def _sheet_rows(self, attempt: Attempt, due: datetime | None) -> list[SheetTime]:
        """The Moodle worksheet rows that may give this upload's time.

        A row has the time of the student's latest upload only.
        """
        seen, stamped = attempt.collected.at, attempt.receipt.submitted_at
        uploads, assignment = self._uploads[attempt.sender], attempt.assignment or attempt.chapter
        is_only = all((one.assignment or one.chapter) == assignment for one in uploads)
        rows = [
            row
            for who in sheet_names(attempt.sender)
            for row in self._sheets.get(who, ())
            if (row.chapter == assignment or (is_only and not row.chapter))
            and self._readings(row.sent)[0] <= seen
            and self._is_up_to_date(row, attempt, due)
        ]
        versions = [one for one in uploads if one.chapter == attempt.chapter]
        together = [row for row in rows if row.given == seen]
        if len({one.collected for one in versions}) == 1:
            return together or rows
        if not stamped:
            return together or [row for row in rows if self._is_only_news(row, attempt, versions)]
        gaps = [(self._readings(row.sent)[0] - stamped, row) for row in rows]
        is_newest = all((one.receipt.submitted_at or seen) <= stamped for one in versions)
        near = [row for gap, row in gaps if abs(gap) <= _SAME_UPLOAD]
        return near or [row for gap, row in gaps if is_newest and gap > timedelta()]

    def _is_only_news(self, row: SheetTime, attempt: Attempt, versions: Sequence[Attempt]) -> bool:
        """Whether this is the first version that was collected after the row's upload."""
        uploaded = self._readings(row.sent)[0]
        if attempt.downloaded and attempt.downloaded + _SAME_UPLOAD < uploaded:
            return False
        since = {one.collected for one in versions if uploaded <= one.collected.at}
        return min(since) == attempt.collected

    def _is_up_to_date(self, row: SheetTime, attempt: Attempt, due: datetime | None) -> bool:
        """Whether a worksheet was saved late enough to know of this upload.

        It must be no older than the deadline and the receipt. If it is older than the download,
        the file may have been uploaded in between, unless its receipt is from the row's own time.
        """
        stamped = attempt.receipt.submitted_at
        if any(at and row.saved < at < attempt.collected.at for at in (due, stamped)):
            return False
        if not attempt.downloaded or attempt.downloaded <= row.saved + _ONE_SITTING:
            return True
        uploaded = self._readings(row.sent)[1]
        return bool(stamped and stamped <= uploaded + _SAME_UPLOAD and not _why_void(attempt))

    def _claimed(self, attempt: Attempt, due: datetime | None) -> Timing:
        """What the student's own clock says, in the receipt and in the commit."""
        at, seen = partial(self.deadlines.lateness, due), attempt.collected.at
        stamped, void = attempt.receipt.submitted_at, _why_void(attempt)
        committed = attempt.sent if attempt.by_git else None
        if stamped and not _is_possible(stamped, seen, due):
            void = f"Its receipt's date, {self.shown(stamped)}, cannot be right."
            stamped = None
        if committed and not _is_possible(committed, seen, due):
            why = f"Its commit's date, {self.shown(committed)}, cannot be right."
            committed, void = None, void if stamped else why
        by_receipt = at(min(stamped, seen), "its receipt") if stamped else Lateness()
        if committed:
            by_commit = at(min(committed, seen), "its commit")
            if (was := attempt.first_dated) and (most := at(min(was, seen), "its commit")).late:
                dates = self.shown(committed), self.shown(was)
                why = "Its commit is dated {}, but was dated {} when first collected."
                return Timing(by_commit, most, why.format(*dates))
            if not stamped or void or by_commit.days == by_receipt.days:
                return _sure(by_commit)
            dates = self.shown(stamped), self.shown(committed)
            why = "Its receipt is dated {}, but its commit {}.".format(*dates)
            least, most = sorted([by_receipt, by_commit], key=lambda one: one.days or 0)
            return Timing(least, most, why)
        if stamped and not void:
            return _sure(by_receipt)
        why = void or "It has no receipt, and no server gives its time."
        why += f" It was first collected on {self.shown(seen)}."
        if attempt.sender.lms == "moodle":
            why += " To get Moodle's time, give a fresh grading worksheet as --roster."
        return Timing(by_receipt._replace(sent=None), at(seen, "a collection"), why)

    def _missed(self, attempt: Attempt, due: datetime, claimed: Lateness) -> Collection | None:
        """An earlier collection of the same place that lacked it, and was later than it claims."""
        first = attempt.collected
        if len(earlier := self._collections[first.source]) == 1:
            return None
        for one in earlier[bisect_right(earlier, due, key=lambda collection: collection.at) :]:
            if one.at >= first.at:
                break
            if claimed.days and days_late(due, one.at) <= claimed.days:
                continue
            if attempt.by_git or (attempt.within, attempt.chapter) in self._was_read(one, first):
                return one
        return None

    def _shared_places(self, one: Collection, other: Collection) -> set[tuple[str, str]]:
        """The downloads or folders, each with a chapter, that both collections read.

        Two sections' downloads may have the same name, so they must also have a sender in common.
        """
        return {row[:2] for row in self._senders_in(one) & self._senders_in(other)}


def _sure(lateness: Lateness) -> Timing:
    return Timing(lateness, lateness)


def _is_possible(dated: datetime, seen: datetime, due: datetime | None) -> bool:
    """A date after the work was collected, or long before it was set, is from a wrong clock."""
    return dated - seen <= _DRIFT and not (due and due - dated > _TOO_EARLY)


def _why_void(attempt: Attempt) -> str:
    """Why the receipt's time cannot be used for this work, or "" if it can."""
    receipt = attempt.receipt
    if receipt.cells:
        is_changed = receipt.cells != attempt.work
        return "Its cells were changed after its receipt was issued." if is_changed else ""
    if receipt.score is None or not receipt.submitted_at:
        return ""
    # The first release's receipts do not name their cells, so the score is all there is to go by.
    if (earned := earned_as_claimed(attempt)) > receipt.score + 1e-9:
        return f"Its receipt is for work that scored {receipt.score:g}, and this scores {earned:g}."
    return ""


def earned_as_claimed(attempt: Attempt) -> float:
    """The score under the receipt's own weights, which a later change of weights leaves alone."""
    results, weights = attempt.outline.results if attempt.outline else (), attempt.receipt.weights
    return sum(
        weights.get(r.id, r.max_score) for r in results if r.required and r.status == "passed"
    )
