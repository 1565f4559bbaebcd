"""ch15-e3: a short memory that never loses what matters."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from bootcamp.optimisers import Entry, Memory, best_round, recall
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, same

Examples = list[tuple[list[Entry], int]]

# A story has one letter for each entry: consumed, failed a gate, vetoed by the judge, best,
# ordinary, or graded zero, nine or a hundred. Failed and vetoed rounds are graded above the best,
# and each `b` ties with the first. Each rule lists its stories, with the `length` to ask for.
STORIES = {
    "order": "0 1 c1 o1 f1 oc1 fo1 bo2 ocf2 bvcv1 cfbof2",
    "recent": "v1 vv1 vv2 vc1 vcv2 vv3 vvv2 vvv4 vvv5 vvvcv3 vvvvv20 vvv1000 vcccccvccv1",
    "failures": "f0 f1 vf2 ff0 fv1 fff0 bvfv1 cfvfvf0",
    "consumed": "c0 c1 cc0 cv1 vc0 ccc1 cvcvv1",
    "best": "b0 b1 z0 zz0 bo0 ob0 vb0 fb0 bb0 bo1 zv1 vz0 cb0 zob0 obo1 bobv1 zzob0 zzzv1 nb0 bh0",
    "brief": "v0 vv1 bo0 ob0 ob1 bb0 bb1 zz0 vc0 fv0 vvv2 vbv1 vvc1 zob0 obov1 bobv1 vvvv3",
}
_GRADES = (
    (0, 0, 0.5),
    (9, 10, 49, 80, 100),
    (74, 74.0, 74.4, 74.6),
    (99.998, 99.999, 100),
    (61, 61 + 1e-10, 61 + 2e-10),
    (0, 55),
)
# How often an entry is consumed, failed a gate, was vetoed, or is fit to deploy.
_MIXES = ((1, 1, 1, 3), (0, 0, 1, 4), (1, 1, 2, 9), (1, 1, 2, 9), (3, 0, 0, 1), (1, 3, 3, 0))
_FAILURES = (
    ["drawdown"],
    ["drawdown"],
    ["cost"],
    ["drawdown", "cost"],
    ["cost", "trades", "errors"],
)


class Histories(Draw):
    def history(self, story: str) -> list[Entry]:
        top, year = self.randint(70, 80) + 0.25, self.randint(2040, 2060)
        entries: list[Entry] = []
        for position, letter in enumerate(story):
            if letter == "c":
                entries.append({"kind": "consumed", "period": str(year + position)})
                continue
            # An ordinary round at the very start is so close to the best that rounding would tie.
            grades = {"b": top, "o": top - 0.25 - 9 * position, "z": 0, "n": 9, "h": 100}
            grade = grades.get(letter, top + 9)
            number = position + 1 - story[:position].count("c")
            entry = {"kind": "round", "round": number, "grade": max(0, grade)}
            failed = [["drawdown"], ["cost", "coverage"]][position % 2] if letter == "f" else []
            entries.append(entry | {"deploy": letter in "boznh", "failed_gates": failed})
        return entries

    def cases(self, rule: str) -> Examples:
        """A rule's own stories, then a long one in random order."""
        listed = re.findall(r"([a-z]*)(\d+)", STORIES[rule])
        mixed = "".join(self.shuffled("cffvbooo"))
        return [(self.history(story), int(length)) for story, length in [*listed, (mixed, "2")]]

    def any_history(self, size: int) -> tuple[list[Entry], int]:
        """Rounds with equal or close grades, among periods whose names are in no order."""
        grades, detailed = self.choice(_GRADES), self.chance(0.25)
        weights = self.choice(_MIXES)
        # A long history of which little stays shows an order that is right only by luck.
        size += self.choice([0, 9]) if size > 4 else 0
        years = self.sample(range(2040, 2090), size)
        entries, number = list[Entry](), 0
        for year, letter in zip(years, self.choices("cfvo", weights, k=size), strict=True):
            if letter == "c":
                entry: Entry = {"kind": "consumed", "period": str(year)}
                entries.append(entry | {"covers": [year]} if detailed else entry)
                continue
            number += 1
            entry = {"kind": "round", "round": number, "grade": self.choice(grades)}
            entry["deploy"] = letter == "o"
            entry["failed_gates"] = self.choice(_FAILURES) if letter == "f" else []
            entries.append(entry | {"note": self.choice(["Go on.", None])} if detailed else entry)
        lengths = [0, 0, 0, 1, 1, 2, 3, number // 2, max(0, number - 1), number, number + 1]
        return entries, self.choice(lengths)


remembering = Exercise(
    id="ch15-e3",
    title="Keep what matters in memory",
    variable="remember",
    parameters=["entries", "length"],
    forbids=[recall, best_round, Memory],
    draw=Histories,
    hints=[
        "Find the recent rounds and the best round first. Then go through `entries` once.",
        "Only rounds count towards `length`. And what does `rounds[-0:]` give?",
        "`max(..., key=..., default=None)` returns the first of equals, and copes with no rounds.",
    ],
)


def _results(answer: Answer, cases: Examples) -> Iterator[tuple[Any, list[Any]]]:
    """Each call's arguments and result, smallest first, once the result is known to be a list."""
    for call in answer.over(sorted(cases, key=lambda case: len(case[0]))):
        if not isinstance(call.got, list | tuple):
            why = "The next prompt is built from a list of entries."
            raise RuleBroken(given=call.given, got=call.got, why=why)
        yield call.given, list(call.got)


def _keeps(
    answer: Answer,
    cases: Examples,
    wanted: Callable[[list[Entry], int], list[Entry]],
    why: str,
    hint: str,
) -> None:
    for given, got in _results(answer, cases):
        for entry in wanted(given["entries"], given["length"]):
            if entry not in got:
                raise RuleBroken(
                    given=given, got=got, why=f"{_name(entry)} is gone. {why}", hint=hint
                )


def _name(entry: Entry) -> str:
    return f"Round {entry['round']}" if "round" in entry else f"Period {entry['period']}"


@remembering.rule()
def order(answer: Answer, draw: Histories) -> None:
    """The result is a list of the given entries, unchanged, oldest first, and none twice."""
    for given, got in _results(answer, draw.cases("order")):
        if not same(got, [entry for entry in given["entries"] if entry in got]):
            why = "The agent takes the last entry for the latest, and pays for every copy."
            hint = "Can one entry be kept for two reasons?"
            raise RuleBroken(given=given, got=got, why=why, hint=hint)


@remembering.rule(needs=order)
def recent(answer: Answer, draw: Histories) -> None:
    """The last `length` rounds stay."""
    why, hint = "The agent builds on its latest rounds.", "Is a consumed period a round?"
    _keeps(
        answer,
        draw.cases("recent"),
        lambda entries, length: recall(entries, length, pinned=False),
        why,
        hint,
    )


@remembering.rule(needs=order)
def failures(answer: Answer, draw: Histories) -> None:
    """Every round that failed a gate stays."""
    why, hint = "An agent that forgets a limit breaks it again.", "However old? However many?"
    _keeps(
        answer,
        draw.cases("failures"),
        lambda entries, _: [e for e in entries if e.get("failed_gates")],
        why,
        hint,
    )


@remembering.rule(needs=order)
def consumed(answer: Answer, draw: Histories) -> None:
    """Every consumed period stays."""
    why, hint = "It would pass for unseen data.", "Which entries are not rounds?"
    _keeps(
        answer,
        draw.cases("consumed"),
        lambda entries, _: [e for e in entries if "period" in e],
        why,
        hint,
    )


@remembering.rule(needs=order)
def best(answer: Answer, draw: Histories) -> None:
    """The highest grade among rounds fit to deploy stays; of equals, the earliest."""
    why = "It is the result to fall back on."
    hint = "The highest grade of all may belong to a round that cannot be deployed."
    _keeps(
        answer,
        [*draw.cases("best"), (draw.history("b" + "z" * 105), 1)],
        lambda entries, _: [top] if (top := best_round(entries)) else [],
        why,
        hint,
    )


@remembering.rule(needs=order)
def brief(answer: Answer, draw: Histories) -> None:
    """Nothing else stays, even when `length` is 0."""
    for given, got in _results(answer, draw.cases("brief")):
        needed = recall(given["entries"], given["length"])
        if spare := [entry for entry in given["entries"] if entry in got and entry not in needed]:
            why = f"{_name(spare[0])} has no reason to stay, and every prompt would pay for it."
            raise RuleBroken(given=given, got=got, why=why, hint="Which test lets it through?")


@remembering.rule(needs=order)
def pure(answer: Answer, draw: Histories) -> None:
    """The list that was passed in is not changed."""
    for call in answer.over(
        [(draw.history(story), n) for story in ("obooo", "cfobo") for n in (0, 1)], watch=True
    ):
        if not same(call.after, call.given):
            why = "Your function changed `entries`. A prompt may forget; the stored record may not."
            raise RuleBroken(given=call.given, why=why, hint="Can you build a new list?")


remembering.set_contract(
    Contract(Histories.any_history, reference=recall, keeps_input=True, count=85)
)
