"""A saved run: a header line, then a line for each result as it arrives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bootcamp import journals
from bootcamp.errors import InputError
from bootcamp.evals.evals import Case
from bootcamp.evals.expected import MATCHES, expected_texts
from bootcamp.evals.outcome import Outcome, figures
from bootcamp.evals.report import Comparison, Redact, Report

VERSION = 1
_MARK = "bootcamp_run"
_NO_TEXT = ("fingerprint", "trial", "passed", "bucket", "refused", "usage", "seconds")

Record = dict[str, Any]


@dataclass
class SavedRun:
    """`results` are by a case's fingerprint and the trial. Trial 0 holds the constant answers'."""

    path: Path
    header: Record
    results: dict[tuple[str, int], Record] = field(default_factory=dict)

    @classmethod
    def start(cls, path: Path, header: Record) -> SavedRun:
        """A new file. An old one is never overwritten, because its results were paid for."""
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            raise InputError(f"{path} exists. Give another name, or --resume it.") from None
        journals.append(path, header)
        return cls(path, header)

    @classmethod
    def read(cls, source: Path | Iterable[Record], traces: bool = False) -> SavedRun:
        """From a file, or from its lines as dicts. Traces are large, so they are kept if asked."""
        path = source if isinstance(source, Path) else Path("The list")
        if isinstance(source, Path) and not source.exists():
            raise InputError(f"There is no saved run at {source}. Make one with --save.")
        records = journals.records(source) if isinstance(source, Path) else iter(source)
        header = next(records, None)
        if not (isinstance(header, dict) and header.get(_MARK) == VERSION):
            raise InputError(f"{path} is not a saved run in version {VERSION} of the format.")
        run = cls(path, header)
        for record in records:
            if not _is_result(record):
                raise InputError(f"{path} is damaged: result {len(run.results) + 1} is not one.")
            kept = record if traces else without_trace(record)
            run.results[record["fingerprint"], record["trial"]] = kept
        return run

    def require_same(self, header: Mapping[str, Any], *names: str) -> None:
        """Insist that another run's header agrees with this one's on these settings."""
        for name in names:
            if _shape(self.header.get(name)) != _shape(header.get(name)):
                was = "other cases" if name == "cases" else f"--{name} {self.header.get(name)}"
                raise InputError(f"{self.path} was run with {was}. Use the same, or start afresh.")

    def shared(self, cases: Sequence[Case], settings: Mapping[str, Any]) -> list[list[Outcome]]:
        """Each case's trials in this run, which are none if it is new or has been edited."""
        self.require_same(settings, "condition")
        trials = self._trials()
        found = [
            [Outcome.from_record(case, record) for record in trials.get(name, ())]
            for case, name in zip(cases, fingerprints(cases, settings["condition"]), strict=True)
        ]
        if sum(map(bool, found)) < min(2, len(cases)):
            raise InputError(f"{self.path} has results for fewer than two of these cases.")
        return found

    def compare(self, later: Report) -> Comparison:
        """This run beside a later one, on the cases that they share."""
        now = list(later.by_case().values())
        then = self.shared([trials[0].case for trials in now], later.settings)
        after = (o for trials, old in zip(now, then, strict=True) if old for o in trials)
        before = Report(tuple(o for trials in then for o in trials), path=self.path)
        return Comparison(before, Report(tuple(after), {}, later.settings, later.path))

    def report(self) -> Report:
        """The run on its own. Its cases are rebuilt from what the records say of them."""
        trials = self._trials()
        outcomes = [Outcome.from_record(_case_in(r), r) for one in trials.values() for r in one]
        marks = [self.results.get((name, 0), {}).get("constants", ()) for name in trials]
        constants = self.header.get("constants", ())
        whole = all(len(passes) == len(constants) for passes in marks)
        return Report(tuple(outcomes), controls_of(constants if whole else (), marks), self.header)

    def _trials(self) -> dict[str, list[Record]]:
        found: dict[str, list[Record]] = {}
        for (name, trial), record in self.results.items():
            if trial:
                found.setdefault(name, []).append(record)
        return found


def load_report(source: str | Path | Iterable[Record]) -> Report:
    """The report in a saved run, or in what `Report.records()` gave, with its traces."""
    try:
        return SavedRun.read(Path(source) if isinstance(source, str) else source, True).report()
    except (TypeError, AttributeError, KeyError) as error:
        raise InputError(f"The saved run is damaged: {error}.") from None


def records_of(report: Report, redact: Redact) -> list[Record]:
    """A finished report as the lines that saving it would have written."""
    clean, by_case = redactor_for(redact), list(report.by_case().values())
    cases = [trials[0].case for trials in by_case]
    computed = fingerprints(cases, report.settings.get("condition", MATCHES[0]))
    names = [t[0].saved.get("fingerprint", name) for t, name in zip(by_case, computed, strict=True)]
    records = [header_of(report.settings, names, report.controls, clean)]
    for position, (trials, name) in enumerate(zip(by_case, names, strict=True)):
        marks = [[passes[position] for passes in report.controls.values()]]
        results: list[Outcome | list[bool]] = [*filter(None, marks), *trials]
        records += [line_of(trials[0].case, name, result, clean) for result in results]
    return records


def header_of(
    settings: Mapping[str, Any],
    names: list[str],
    constants: Iterable[str],
    clean: Callable[[Any], Any],
) -> Record:
    """A saved run's first line. `names` are the fingerprints of its cases."""
    said = clean({**settings, "constants": list(constants)})
    return {_MARK: VERSION, **said, "cases": _shape(sorted(names))}


def line_of(
    case: Case, name: str, result: Outcome | list[bool], clean: Callable[[Any], Any]
) -> Record:
    """A trial's line, or that of the constant answers. `name` is the case's fingerprint."""
    if isinstance(result, list):
        return {"fingerprint": name, "trial": 0, "constants": result}
    asked = {"expected": list(expected_texts(case)), "checks": _plain(case.checks)}
    asked = {key: value for key, value in asked.items() if value}
    return cleaned({**result.record(), "asked": asked, "fingerprint": name}, clean)


def cleaned(record: Record, clean: Callable[[Any], Any]) -> Record:
    """The record, redacted in one pass, since its trace shows which words elsewhere are private."""
    private = {name: value for name, value in record.items() if value and name not in _NO_TEXT}
    return record | dict(zip(private, clean(list(private.values())), strict=True))


def without_trace(record: Record) -> Record:
    """The record without its events, which are most of its size."""
    if "usage" not in record and "events" in record:  # the first release saved no usage
        record = record | {"usage": figures(Outcome.from_record(Case("", ""), record).usage)}
    return {name: value for name, value in record.items() if name != "events"}


def controls_of(names: Iterable[str], marks: Sequence[Any]) -> dict[str, tuple[bool, ...]]:
    """Each constant answer's passes, from each case's list of which constant answers passed."""
    return {name: tuple(passes[n] for passes in marks) for n, name in enumerate(names)}


def redactor_for(redact: Redact) -> Callable[[Any], Any]:
    """The function that cleans what is saved or shown."""
    if redact is True:
        from bootcamp.redaction import Redactor

        return Redactor()
    return redact or (lambda value: value)


def fingerprints(cases: Iterable[Case], condition: str) -> list[str]:
    """A name for each case's content, which survives reordering, a new id and a new split."""
    from bootcamp.redaction.fingerprints import fingerprint

    seen: Counter[str] = Counter()
    names = []
    for case in cases:
        # Runs are matched by this hash, so a new field may join it only where it is set.
        content = {
            "id": "",
            "question": case.question,
            "sources": case.sources,
            "expected": expected_texts(case),
            "should_refuse": case.should_refuse,
            "extra": {} if condition in MATCHES else dict(case.extra),
        } | ({"checks": _plain(case.checks)} if case.checks else {})
        shape, hint, _ = fingerprint(content)
        seen[shape + hint] += 1
        names.append(f"{shape}{hint}-{seen[shape + hint]}")
    return names


def name_of(thing: Any) -> str:
    """`module:name` for a function or an object, as the command would be given it."""
    if isinstance(thing, str):
        return thing
    if isinstance(thing, Mapping):
        return ", ".join(f"{name}={_plain(value)}" for name, value in thing.items())
    named = thing if hasattr(thing, "__qualname__") else type(thing)
    return f"{getattr(named, '__module__', 'builtins')}:{named.__qualname__}"


def _plain(value: Any) -> Any:
    """Checks as JSON values, with each function replaced by its name."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, str | int | float | None):
        return value
    return name_of(value) if callable(value) else str(value)


def _shape(value: Any) -> str:
    from bootcamp.redaction.fingerprints import fingerprint

    return fingerprint(value).shape


def _case_in(record: Record) -> Case:
    asked = record.get("asked", {})
    return Case(
        record["case"],
        record.get("question", ""),
        tuple(record.get("sources", ())),
        expected=tuple(asked.get("expected", ())),
        checks=asked.get("checks", {}),
        split=record.get("split", ""),
        extra={"fingerprint": record["fingerprint"]},
    )


def _is_result(record: Any) -> bool:
    match record:
        case {"fingerprint": str(), "trial": 0, "constants": list()}:
            return True
        case {"fingerprint": str(), "trial": int(), "passed": bool(), "reason": str(), "bucket": _}:
            return True
    return False
