"""ch18-e3: which cases stop a release."""

from collections.abc import Sequence
from typing import Any

from bootcamp.evals.report import Comparison, Report
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, same_items

Row = tuple[str, str, bool]
"""A case's trials in the baseline and now, as 1s and 0s ("" if absent), and whether it blocks."""
Results = dict[str, list[bool]]

_IDS = ("a", "A", "ab", "b", "a ", "a b", "a_b", "1", "01", "9", "10", "case-1", "case-12", "Why?")
_COUNTS = (1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 10, 15, 25, 49)

gate = Exercise(
    id="ch18-e3",
    title="Gate the release",
    variable="blockers",
    parameters=["baseline", "now"],
    forbids=[Comparison, Report.compare],
    standalone=True,
    hints=[
        "Loop over the baseline's cases. The others cannot block.",
        "A case's share is sum(trials) / len(trials). First ask whether `now` has the case at all.",
    ],
)


def _expect(blockers: Answer, draw: Draw, rows: Sequence[Row], why: str, hint: str) -> None:
    """Try each row alone, and then all of them together, in two orders."""

    def example(chosen: Sequence[Row]) -> tuple[tuple[Results, Results], list[str]]:
        named = list(zip(draw.sample(range(10, 100), len(chosen)), chosen, strict=True))
        baseline = {f"case-{n}": [mark == "1" for mark in old] for n, (old, _, _) in named if old}
        now = {f"case-{n}": [mark == "1" for mark in new] for n, (_, new, _) in named[::-1] if new}
        return (baseline, now), [f"case-{n}" for n, (_, _, blocks) in named if blocks]

    sets = [[], *([row] for row in rows), rows, rows[::-1]]
    blockers.expect(map(example, sets), equal=same_items, why=why, hint=hint)


@gate.rule()
def worse(blockers: Answer, draw: Draw) -> None:
    """A case that passed and now fails blocks, however many others were fixed."""
    rows = [("0", "1", False), ("1", "0", True), ("1", "1", False), ("0", "0", False)]
    why = "A higher total can hide a broken case, and a known failure must not stop every release."
    hint = "Compare each case with itself."
    _expect(blockers, draw, rows * 2, why, hint)
    many = {f"q{n}": [True] for n in range(260)}
    blockers.expect(
        [((many, many | {"q259": [False]}), ["q259"])], equal=same_items, why=why, hint=hint
    )


@gate.rule(needs=worse)
def shares(blockers: Answer, draw: Draw) -> None:
    """With several trials, a case blocks if a smaller share of them passes."""
    fell = [("111", "101"), ("110", "010"), ("100", "000"), ("1", "110"), ("10", "100")]
    fell += [("110", "1100"), ("11", "01"), ("11", "10"), ("10", "10" * 60 + "0")]
    fell += [("1" * 1400 + "0", "1" * 1399 + "0"), ("1" + "0" * 1400, "0")]
    # As floats, 15 / 22 * 22 and 1 / 49 * 49 fall just short of a whole number.
    fell += [("1" * 15 + "0" * 7, "1" * 14 + "0" * 8), ("1" + "0" * 48, "0" * 49)]
    fell += [("1" * 182, "1" * 180 + "0")]  # cross products on both sides of 2 ** 15
    held = [("10", "01"), ("1100", "10"), ("10", "0011"), ("111", "1"), ("100", "10")]
    held += [("01", "11"), ("0", "000"), ("101", "110"), ("100", "001100"), ("0011", "1")]
    # Equal shares, which a roundabout sum in floats makes unequal.
    held += [("11100" * n, "11100" * m) for n, m in [(1, 3), (3, 1), (2, 7)]]
    held += [
        ("1" * 7 + "0" * 18, "0" * 18 + "1" * 7),
        ("1" * 257 + "0", "0" + "1" * 257),
        ("1", "1" * 49),
        ("1", "1" * 10),
        ("1" * 10, "1"),
    ]
    rows = [(old, new, (old, new) in fell) for old, new in fell + held]
    why = "The two runs may have different numbers of trials, so only their shares compare."
    _expect(blockers, draw, rows, why, "Divide, and do not round.")


@gate.rule(needs=worse)
def missing(blockers: Answer, draw: Draw) -> None:
    """A baseline case that was not run blocks, and a new case never does."""
    rows = [("1", "", True), ("", "0", False), ("0", "", True), ("", "1", False)]
    rows += [("1", "0", True), ("1", "1", False)]
    why = "Otherwise deleting a case would pass the gate, and adding a hard one would fail it."
    hint = "Which of the two dicts do you loop over?"
    _expect(blockers, draw, rows, why, hint)
    alike = {"case-1": [True]}, {"case-12": [True]}
    blockers.expect([(alike, ["case-1"])], equal=same_items, why=why, hint=hint)


def _two_runs(draw: Draw, size: int) -> tuple[Results, Results]:
    """Cases with confusable ids, whose share of passes mostly stays or moves very little."""
    baseline, now = {}, {}
    for case in draw.sample([*_IDS, *(f"q{n}" for n in range(size - 12))], size):
        count = draw.choice(_COUNTS)
        passes = draw.choice([0, count, draw.randint(0, count), draw.randint(0, count)])
        later = draw.choice([count, count, count + 1, count * 2, count * 3, draw.choice(_COUNTS)])
        near = passes * later // count + draw.choice([0, 0, 0, 1, -1])
        if count > 20 and draw.chance(0.6):  # one trial more, which moves the share least
            passes = draw.choice([1, count - 1])
            later, near = count + 1, passes + draw.choice([0, 1])
        fate = draw.choice(["kept"] * 5 + ["dropped", "new"])
        if fate != "new":
            baseline[case] = _trials(draw, passes, count)
        if fate != "dropped":
            now[case] = _trials(draw, min(max(near, 0), later), later)
    order = draw.shuffled(list(now)) if draw.chance(0.9) else []
    return baseline, {case: now[case] for case in order}


def _trials(draw: Draw, passes: int, count: int) -> list[bool]:
    trials = [True] * passes + [False] * (count - passes)
    turn = draw.randrange(count)
    return trials[turn:] + trials[:turn]


def _require_blockers(given: tuple[Results, Results], got: Any) -> None:
    baseline, now = given
    expected = set(baseline) - set(now)
    for case in set(baseline) - expected:
        old, new = baseline[case], now[case]
        if new.count(True) * old.count(False) < old.count(True) * new.count(False):
            expected.add(case)
    if not same_items(got, expected):
        why = "A case blocks if it was not run, or if its share of passes fell by any amount."
        hint = "Find the case where the two lists differ, and work out its shares by hand."
        raise RuleBroken(got=got, expected=sorted(expected), why=why, hint=hint)


gate.set_contract(Contract(_two_runs, require=_require_blockers))
