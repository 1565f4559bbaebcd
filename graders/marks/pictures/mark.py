"""One mark as HTML: the part that a student may read, and the instructor's additions to it."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from markupsafe import Markup

from graders.course.chapters import Course
from graders.gradebook.queries import read_edits, read_findings, read_scorecard
from graders.gradebook.records import in_force
from graders.gradebook.store import Gradebook
from graders.marks.deadlines import read_deadlines, shown_time
from graders.marks.final import ruled_on
from graders.marks.pictures.attempts import entries
from graders.marks.pictures.code import OTHER_CELLS, AnswerFinder
from graders.marks.pictures.rendering import render
from graders.marks.pictures.steps import steps
from graders.marks.pictures.versions import Version, versions
from graders.marks.records import WAYS_OUT, Mark, Working
from graders.marks.text import decision_text
from graders.marks.written import WrittenAnswers, questions
from graders.scorecard.records import Result, Scorecard


class Picture(NamedTuple):
    """`public` is for the student, and `private` for the instructor alone.

    `written` holds the versions of each written answer, by question.
    """

    public: Markup
    private: Markup
    written: dict[str, list[Version]]


class MarkPictures:
    """Draws the marks of one open gradebook."""

    def __init__(self, book: Gradebook, course: Course) -> None:
        self._book, self._weights = book, course.settings.weights
        self._zone, self._answers = read_deadlines(course).zone, WrittenAnswers(book, course)
        self._finder = cache(lambda name: AnswerFinder(course.chapter(name)))
        self._drawn: dict[object, Markup] = {}
        self._questions = cache(lambda name: questions(course.chapter(name)))

    def picture(self, mark: Mark, *, with_private: bool = True) -> Picture:
        best, chapter = mark.best, mark.chapter
        code, written = {}, {}
        if best and chapter:
            code = self._finder(chapter).answers(read_edits(self._book, best.attempt), whole=True)
            written = {
                name: versions(self._book, self._answers, mark, question)
                for name, question in self._questions(chapter).items()
            }
        work = self._work(mark, best, code, written)
        # Work that may be another student's is not shown to this one.
        public = self._work(mark, None, {}, {}) if best and best.ownership.kind else work
        private = self._private(mark, work, code) if with_private else Markup()
        return Picture(public, private, written)

    def _work(
        self,
        mark: Mark,
        best: Working | None,
        code: dict[str, str],
        written: dict[str, list[Version]],
    ) -> Markup:
        exercises, problems = [], []
        if best and best.outline and not best.attempt.cause:
            findings = read_findings(self._book, best.attempt)
            problems = [problem["message"] for problem in findings["problems"]]
            verdicts = self._verdicts(mark, best, findings["broken"])
            exercises = [(verdict, code.get(name)) for name, verdict in verdicts.items()]
        comment = in_force(mark.history, "comment").get("")
        return render(
            __package__,
            "work.html",
            steps=list(steps(mark, best, self._zone)),
            total=(mark.score, mark.max_score) if mark.status == "marked" else None,
            comment=comment.value if comment else "",
            exercises=exercises,
            problems=problems,
            written=written,
        )

    def _verdicts(
        self, mark: Mark, best: Working, broken: Mapping[str, Sequence[Mapping[str, str]]]
    ) -> dict[str, Markup]:
        """Each exercise's result as HTML. Most of a class gets the same few, so they are cached.

        The cache's key is the result's outline and the whole text of each rule that it broke.
        """
        keys = {
            one.id: (one, ruled.status, ruled.doubt, *(rule["message"] for rule in broken[one.id]))
            for one, ruled in zip(
                _results(best.attempt.outline), _results(best.outline), strict=True
            )
        }
        if not all(key in self._drawn for key in keys.values()):
            card = read_scorecard(self._book, best.attempt, self._weights)
            for result in _results(ruled_on(card, best.attempt, mark.history)):
                if keys[result.id] not in self._drawn:
                    self._drawn[keys[result.id]] = render(
                        __package__, "verdict.html", result=result
                    )
        return {name: self._drawn[key] for name, key in keys.items()}

    def _private(self, mark: Mark, work: Markup, code: dict[str, str]) -> Markup:
        return render(
            __package__,
            "private.html",
            work=work,
            holds=mark.holds,
            flags=[flag.message for flag in mark.flags if flag.kind not in (*WAYS_OUT, "late")],
            doubts=_other_doubts(mark),
            other_code=code.get(OTHER_CELLS),
            attempts=list(entries(self._book, mark, self._zone)),
            decisions=[
                (shown_time(d.at, self._zone), d.question, decision_text(d, self._zone), d.reason)
                for d in mark.history
            ],
        )


def _results(card: Scorecard | None) -> Sequence[Result]:
    return card.results if card else ()


def _other_doubts(mark: Mark) -> list[tuple[str, str]]:
    """The doubts about results that do not hold the mark: settled ones, and those on homework."""
    results = _results(mark.counted.outline) if mark.counted else ()
    held = [hold.about for hold in mark.holds]
    return [(one.id, one.doubt) for one in results if one.doubt and one.id not in held]
