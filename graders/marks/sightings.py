"""What the instructor's own collections show about when work existed."""

from bisect import bisect_right
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from graders.gradebook.attempts import Attempt
from graders.gradebook.store import Gradebook


class Collection(NamedTuple):
    """One reading of one whole source."""

    at: datetime
    source: str


class Sightings:
    def __init__(self, book: Gradebook) -> None:
        rows = book.db.execute("SELECT id, collected_at, source FROM collections")
        known = {n: Collection(datetime.fromisoformat(at), source) for n, at, source in rows}
        firsts = book.db.execute("SELECT attempt, min(collection) FROM sightings GROUP BY attempt")
        self._first = {attempt: known[n] for attempt, n in firsts}
        self._of_source, self._of_class = defaultdict(list), defaultdict(list)
        for collection in sorted(known.values()):
            # Every assignment's download from Canvas has the same name.
            if not collection.source.lower().endswith(".zip"):
                self._of_source[collection.source].append(collection)
        for n, chapter in book.db.execute(
            """SELECT collection, chapter FROM sightings JOIN attempts ON id = attempt
               GROUP BY collection, chapter HAVING min(student) != max(student)
               ORDER BY collection"""
        ):
            self._of_class[chapter].append(known[n])

    def first(self, attempt: Attempt) -> Collection:
        return self._first[attempt.id]

    def missed(self, attempt: Attempt, due: datetime) -> Collection | None:
        """A collection after `due` that lacked it: of its own source, or the class's chapter."""
        first = self.first(attempt)
        for earlier in (self._of_source[first.source], self._of_class[attempt.chapter]):
            n = bisect_right(earlier, due, key=lambda collection: collection.at)
            if n < len(earlier) and earlier[n].at < first.at:
                return earlier[n]
        return None
