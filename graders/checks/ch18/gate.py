"""ch18-e3: which cases stop a release."""

from collections.abc import Sequence

from graders.rules import Answer, Draw, Exercise, same_items

Row = tuple[str, str, bool]
"""A case's trials in the baseline and now, as 1s and 0s ("" if absent), and whether it blocks."""
Results = dict[str, list[bool]]

gate = Exercise(
    id="ch18-e3",
    title="Gate the release",
    variable="blockers",
    parameters=["baseline", "now"],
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
    _expect(blockers, draw, rows * 2, why, "Compare each case with itself.")


@gate.rule(needs=worse)
def shares(blockers: Answer, draw: Draw) -> None:
    """With several trials, a case blocks if a smaller share of them passes."""
    fell = [("111", "101"), ("110", "010"), ("100", "000"), ("1", "110"), ("10", "100")]
    fell += [("110", "1100"), ("11", "01"), ("11", "10"), ("10", "10" * 60 + "0")]
    held = [("10", "01"), ("1100", "10"), ("10", "0011"), ("111", "1"), ("100", "10")]
    held += [("01", "11"), ("0", "000"), ("101", "110"), ("100", "001100"), ("0011", "1")]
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
