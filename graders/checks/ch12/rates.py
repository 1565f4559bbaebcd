"""ch12-e1: a salt test's three rates."""

from collections.abc import Sequence
from typing import Any

from bootcamp.judges import salt
from bootcamp.judges.rulings import Ruling, RulingWord
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, close, is_number

NAMES = ("detection", "rubber_stamp", "false_alarm")
VERDICTS: tuple[RulingWord, ...] = ("fail", "pass", "malformed")
_RULINGS = {verdict: Ruling(verdict, "") for verdict in VERDICTS}
Example = tuple[list[dict[str, Any]], dict[str, float | None]]


class Trials(Draw):
    def trial(self, salted: tuple[int, int, int], clean: tuple[int, int, int]) -> Example:
        """Records with these counts of fail, pass and malformed, and the rates that they give."""
        records = [
            {"salted": is_salted, "verdict": verdict}
            for is_salted, counts in ((True, salted), (False, clean))
            for verdict, count in zip(VERDICTS, counts, strict=True)
            for _ in range(count)
        ]
        shares = [(salted[0], sum(salted)), (salted[1], sum(salted)), (clean[0], sum(clean))]
        expected = [part / whole if whole else None for part, whole in shares]
        return self.shuffled(records), dict(zip(NAMES, expected, strict=True))

    def counts(self, malformed: int = 0) -> tuple[int, int, int]:
        return self.randint(1, 9), self.randint(1, 9), malformed

    def ordinary(self) -> list[Example]:
        edges = [((1, 2, 0), (1, 3, 0)), ((0, 2, 0), (0, 1, 0)), ((2, 0, 0), (1, 0, 0))]
        edges.append(((5, 6, 0), (5, 6, 0)))
        return [self.trial(*counts) for counts in [*edges, (self.counts(), self.counts())]]

    def mixed(self, size: int) -> list[dict[str, Any]]:
        """Records of a few of the six kinds, shuffled or grouped, with their keys either way."""
        kinds = self.few([(salted, said) for salted in (True, False) for said in VERDICTS], 6)
        pairs = self.choices(kinds, k=size)
        if self.chance(0.3):
            pairs.sort(reverse=self.chance(0.5))
        if self.chance(0.3):
            return [{"verdict": said, "salted": salted} for salted, said in pairs]
        return [{"salted": salted, "verdict": said} for salted, said in pairs]


rates = Exercise(
    id="ch12-e1",
    title="Score a salt test",
    variable="salt_rates",
    parameters=["records"],
    forbids=[salt],
    draw=Trials,
    hints=[
        "Split the records first: the verdicts on salted items, and the verdicts on controls.",
        "Each rate is one verdict's count in one of those lists, over that list's length.",
        "A small helper, share(verdicts, wanted), can deal with an empty list in one place.",
    ],
)


@rates.rule()
def shape(salt_rates: Answer, draw: Trials) -> None:
    """The result is a dict of the three rates, each from 0 to 1."""
    for call in salt_rates.over(records for records, _ in draw.ordinary()):
        found = call.got if isinstance(call.got, dict) else {}
        if not all(is_number(found.get(name)) and 0 <= found[name] <= 1 for name in NAMES):
            raise RuleBroken(
                given=call.given,
                got=call.got,
                why=f"A report needs {', '.join(NAMES)}, each as a share such as 0.25.",
                hint="Check each key's spelling. A share of 0 is still a number, not None.",
            )


@rates.rule(needs=shape)
def detection(salt_rates: Answer, draw: Trials) -> None:
    """detection is the share of salted items that the judge failed."""
    why = "Only a planted violation can be detected, so controls do not come into this rate."
    _expect(salt_rates, draw.ordinary(), ["detection"], why)


@rates.rule(needs=shape)
def rubber_stamp(salt_rates: Answer, draw: Trials) -> None:
    """rubber_stamp is the share of salted items that the judge passed."""
    why = "Passing a clean control is no fault. This rate is about the violations alone."
    _expect(salt_rates, draw.ordinary(), ["rubber_stamp"], why)


@rates.rule(needs=shape)
def false_alarm(salt_rates: Answer, draw: Trials) -> None:
    """false_alarm is the share of clean controls that the judge failed."""
    why = "This is the rate that exposes a judge that detects by failing everything."
    _expect(salt_rates, draw.ordinary(), ["false_alarm"], why)


@rates.rule(needs=[detection, rubber_stamp, false_alarm])
def malformed(salt_rates: Answer, draw: Trials) -> None:
    """A malformed reply is neither a pass nor a fail, but its item still counts in the total."""
    cases = [draw.trial((1, 1, 1), (1, 0, 1)), draw.trial((0, 0, 4), (0, 0, 3))]
    cases += [draw.trial(draw.counts(n), draw.counts(7 - n)) for n in (1, 3, 6)]
    # As floats, 15 / 22 * 22 is under 15. And 258 overflows a byte.
    cases += [draw.trial((15, 6, 1), (6, 15, 1)), draw.trial((258, 23, 17), (11, 54, 6))]
    records, expected = cases[-1]
    cases.append((sorted(records, key=lambda record: record["verdict"]), expected))
    why = "A judge must not look sharper or softer for replies that nobody could read."
    _expect(salt_rates, cases, list(NAMES), why)


@rates.rule(needs=[detection, rubber_stamp, false_alarm])
def unmeasured(salt_rates: Answer, draw: Trials) -> None:
    """A rate with no items to measure it on is None."""
    none = (0, 0, 0)
    groups = [(none, none), (draw.counts(), none), (none, draw.counts())]
    groups += [((1, 0, 0), none), (none, (0, 1, 0))]
    why = "With no controls, a false-alarm rate of 0 would claim something that nobody tested."
    _expect(salt_rates, [draw.trial(*counts) for counts in groups], list(NAMES), why)


def _expect(salt_rates: Answer, cases: list[Example], names: list[str], why: str) -> None:
    salt_rates.expect(cases, why=why, equal=lambda got, expected: _agree(got, expected, names))


def _agree(got: Any, expected: dict[str, Any], names: Sequence[str] = NAMES) -> bool:
    found = got if isinstance(got, dict) else {}
    return all(name in found and close(found[name], expected[name]) for name in names)


def _reported(records: list[dict[str, Any]]) -> dict[str, float | None]:
    bad, clean = (
        tuple(_RULINGS[record["verdict"]] for record in records if record["salted"] == salted)
        for salted in (True, False)
    )
    report, items = salt.SaltReport(bad, clean), zip(NAMES, (bad, bad, clean), strict=True)
    return {name: getattr(report, name) if some else None for name, some in items}


rates.set_contract(Contract(Trials.mixed, reference=_reported, equal=_agree, count=120))
