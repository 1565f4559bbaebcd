"""ch13-e1: the best constant policy."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from bootcamp.exams import controls
from bootcamp.worlds.tryout import ACTIONS, LIMITS
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, close, is_number

Exam = list[dict[str, Any]]
TRAITS = list(LIMITS)
OTHER_ACTIONS = ("refund", "refuse", "Escalate", "ask the customer to say it all again", "wait")
# Names in one family are easily taken for each other.
_FAMILIES = (
    ACTIONS,
    ("buy", "Buy", "BUY", "buy_more", "rebuy", "buy "),
    ("stand_aside", "stand aside", "stand", "aside", "stand-aside"),
    ("action", "score", "None", "expected", "trait", "patience"),
    ("1", "10", "9", "01", "0", "1.0"),
)


class Exams(Draw):
    def exam(self, counts: Mapping[tuple[str, str], int]) -> Exam:
        """This many scenarios for each `(trait, expected)`. An id says nothing about order."""
        groups = self.shuffled([group for group, count in counts.items() for _ in range(count)])
        ids = self.sample(range(2 * len(groups) + 10), len(groups))
        return [
            {"id": f"s{number}", "trait": trait, "expected": action}
            for number, (trait, action) in zip(ids, groups, strict=True)
        ]

    def names(self, count: int) -> list[str]:
        """This many different names, up to six, from one family if it has enough."""
        return self.sample(self.choice([f for f in _FAMILIES if len(f) >= count]), count)

    def varied(self, exam: Exam) -> Exam:
        """The exam, at times grouped by a field, or with other keys in another order."""
        if field := self.choice(["trait", "expected", "", "", ""]):
            exam.sort(key=itemgetter(field), reverse=self.chance(0.5))
        if self.chance(0.2):
            others: dict[str, Any] = {"market": {}, "note": None}
            return [others | dict(reversed(scenario.items())) for scenario in exam]
        return exam

    def contest(self, size: int) -> Exam:
        """An exam whose actions are mostly level with the leader, or one scenario behind."""
        leader, *others = self.names(self.choice([1, 2, 2, 3, 3, 4, 6]))
        most, traits = size // (len(others) + 1) + 2, self.few(TRAITS, 3)
        most = 10 if size > 4 and len(others) < 3 and self.chance(0.3) else most
        expected = [leader] * (most if size else 1)
        for action in others:
            expected += [action] * min(size, self.choice([most, *[most - 1] * 5, 1, 1]))
        groups = zip(self.choices(traits, k=len(expected)), expected, strict=True)
        return self.varied(self.exam(Counter(groups)))


constant = Exercise(
    id="ch13-e1",
    title="Find the best constant policy",
    variable="best_constant",
    parameters=["exam"],
    forbids=[controls],
    draw=Exams,
    hints=[
        "A policy that always gives one action is right on just the scenarios that expect it.",
        "Count how often each action is expected. `from collections import Counter` can help.",
    ],
)


@constant.rule()
def shape(best_constant: Answer, draw: Exams) -> None:
    """The result is a dict with an action and a score from 0 to 1."""
    for call in best_constant.over(exam for exam, _ in _led_by(draw, ACTIONS, ACTIONS)):
        found = call.got if isinstance(call.got, dict) else {}
        score = found.get("score")
        if not (isinstance(found.get("action"), str) and is_number(score) and 0 <= score <= 1):
            why = 'A control is reported as, say, {"action": "sell", "score": 0.5}.'
            raise RuleBroken(given=call.given, got=call.got, why=why)


@constant.rule(needs=shape)
def best(best_constant: Answer, draw: Exams) -> None:
    """The action is the one that would score most, and the score is its share of the scenarios."""
    best_constant.expect(
        _led_by(draw, ACTIONS, ACTIONS),
        why="The floor is set by whichever fixed answer pays best, and that is not always idling.",
        equal=_agree,
    )
    # To two places, and then to three, the top shares are equal. The leader is in the middle.
    cases = []
    for most, rest in ((91, 28), (401, 2)):
        expected = ["buy"] * (most - 1) + ["sell"] * most + ["stand_aside"] * (most - 1)
        exam = [
            {"id": f"s{number}", "trait": TRAITS[0], "expected": action}
            for number, action in enumerate(expected + ["wait"] * rest)
        ]
        cases.append((exam, {"action": "sell", "score": most / len(exam)}))
    best_constant.expect(
        cases,
        why="One action leads here by a single scenario.",
        hint="Do you round the scores before you compare them?",
        equal=_agree,
    )


@constant.rule(needs=best)
def by_scenario(best_constant: Answer, draw: Exams) -> None:
    """Every scenario counts once, however many its trait has."""
    cases = []
    for size in (3, draw.randint(4, 9)):
        (large, *small), (common, rare) = draw.sample(TRAITS, 3), draw.sample(ACTIONS, 2)
        exam = draw.exam({(large, common): size} | {(trait, rare): 1 for trait in small})
        cases.append((exam, {"action": common, "score": size / len(exam)}))
    # The action that leads overall is behind in the largest group, and is in two small ones.
    exam = draw.exam({(large, rare): 3} | {(trait, common): 2 for trait in small})
    cases.append((exam, {"action": common, "score": 4 / 7}))
    cases += [(draw.exam({(large, rare): n}), {"action": rare, "score": 1}) for n in (1, 3)]
    exam = draw.exam({(large, common): 12, (large, rare): 9})
    cases.append((exam, {"action": common, "score": 12 / 21}))
    why = "The control must be marked as the real bot is: over scenarios, not over traits."
    best_constant.expect(cases, why=why, equal=_agree)


@constant.rule(needs=best)
def any_actions(best_constant: Answer, draw: Exams) -> None:
    """The actions come from the exam itself, whatever they are called."""
    why = "Your guard should work on the next exam too, and that one is not about trading."
    cases = _led_by(draw, OTHER_ACTIONS, OTHER_ACTIONS)
    exam, leader = cases[0]
    leader_last = sorted(exam, key=lambda scenario: scenario["expected"] == leader["action"])
    cases.append((leader_last, leader))
    many = [f"send to desk {number:03}" for number in range(110)]
    exam = draw.exam({(TRAITS[0], action): 1 for action in many[:-1]})
    exam += [exam[0] | {"id": f"late {number}", "expected": many[-1]} for number in range(3)]
    cases.append((exam, {"action": many[-1], "score": 3 / len(exam)}))
    best_constant.expect(cases, why=why, equal=_agree)


@constant.rule(needs=best)
def ties(best_constant: Answer, draw: Exams) -> None:
    """When actions tie for best, any one of them will do."""
    groups = [draw.sample(ACTIONS, 2), list(ACTIONS)]
    exams = [draw.exam({(TRAITS[0], action): 2 for action in tied}) for tied in groups]
    for call, tied in zip(best_constant.over(exams), groups, strict=True):
        if not any(_agree(call.got, {"action": a, "score": 1 / len(tied)}) for a in tied):
            why = f"A balanced exam ends in a tie. Name one of {tied}, with its own score."
            raise RuleBroken(given=call.given, got=call.got, why=why)


def _led_by(
    draw: Exams, leaders: Sequence[str], actions: Sequence[str]
) -> list[tuple[Exam, dict[str, Any]]]:
    cases = []
    for leader in leaders:
        for most in (2, draw.randint(3, 8)):
            trait = draw.choice(TRAITS)
            counts = {(trait, action): draw.randint(1, most - 1) for action in actions}
            exam = draw.exam(counts | {(trait, leader): most})
            cases.append((exam, {"action": leader, "score": most / len(exam)}))
    return cases


def _agree(got: Any, expected: dict[str, Any]) -> bool:
    return isinstance(got, dict) and all(close(got.get(k), v) for k, v in expected.items())


def _require_best(exam: Exam, got: Any) -> None:
    counts = Counter(scenario["expected"] for scenario in exam)
    most = max(counts.values())
    right = [{"action": a, "score": most / len(exam)} for a in counts if counts[a] == most]
    if not any(_agree(got, result) for result in right):
        why = "Name the action that is expected most often, spelt as in the exam, and its share."
        raise RuleBroken(given=exam, got=got, expected=right[0], why=why)


constant.set_contract(Contract(Exams.contest, require=_require_best, count=90))
