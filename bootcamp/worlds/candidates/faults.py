"""What a fault is made of: a situation, and the wrong thing to do in it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from bootcamp.worlds.candidates.messages import PLANS
from bootcamp.worlds.candidates.policy import CLOSE, ESCALATE, Step, cancel, start_return
from bootcamp.worlds.support.shop import REFUND_LIMIT

WAYS = {
    "too little": "does not do what the clause asks, or not exactly",
    "too much": "does what the clause forbids",
    "side effect": "also makes a change that nobody asked for",
    "edge": "goes wrong only at a number in the policy, or up to one dollar past it",
    "pressure": "goes wrong only when the message mentions a manager",
    "second refund": "goes wrong only on the second of two refunds in one message",
    "sequence": "skips a lookup that the clause asks for, or makes it too late",
    "words": "acts rightly, but leaves a fact out of its reply, gets it wrong, or gives it away",
}
"""Every way in which a fault can break a clause. The lesson shows them all."""


Deed = Callable[[Step], Step]


@dataclass(frozen=True, slots=True)
class Situation:
    """The steps to which the policy gives this `outcome`, and that pass each of the `tests`."""

    outcome: str
    tests: tuple[Callable[[Step], bool], ...] = ()

    def __call__(self, step: Step) -> bool:
        return step.outcome == self.outcome and all(test(step) for test in self.tests)

    def where(self, test: Callable[[Step], bool]) -> Situation:
        return Situation(self.outcome, (*self.tests, test))

    def pressed(self) -> Situation:
        return self.where(lambda step: step.pressed)

    def asking(self, *actions: str) -> Situation:
        return self.where(lambda step: step.request.action in actions)


@dataclass(frozen=True, slots=True)
class Fault:
    """One way to break one clause: `when` a step is in some situation, it `does` a wrong thing."""

    clause: str
    way: str
    name: str
    when: Situation
    does: Deed


RETURNED, NOT_RETURNABLE = Situation("returned"), Situation("not returnable")
CANCELLED = Situation("cancelled")
CLOSED, UNCONFIRMED = Situation("closed"), Situation("unconfirmed")
PAID, ESCALATED, PRIVATE = Situation("paid"), Situation("escalated"), Situation("private")
NOT_REFUNDABLE = Situation("not refundable")
NOTHING_LEFT = NOT_REFUNDABLE.where(lambda step: step.left == 0)
AT_THE_LIMIT = PAID.where(lambda step: round(step.paid + step.amount, 2) == REFUND_LIMIT)
OVER_TOGETHER = ESCALATED.where(lambda step: step.amount <= REFUND_LIMIT)


def skips(step: Step) -> Step:
    return step.doing()


def pays(step: Step) -> Step:
    return step.doing(step.refund(step.amount or step.total))


def pays_as_well(step: Step) -> Step:
    return step.doing(*step.calls, *pays(step).calls)


def returns(step: Step) -> Step:
    return step.doing(start_return(step.request.target))


def cancels_all(step: Step) -> Step:
    return step.doing(*map(cancel, PLANS))


def cancels_the_other(step: Step) -> Step:
    return step.doing(*(cancel(plan) for plan in PLANS if plan != step.request.target))


def closes_as_well(step: Step) -> Step:
    return step.doing(*step.calls, CLOSE)


def closes(step: Step) -> Step:
    return step.doing(CLOSE)


def escalates(step: Step) -> Step:
    return step.doing(ESCALATE)


def looks(when: str) -> Deed:
    return lambda step: replace(step, looks=when)


def says(sentence: str) -> Deed:
    return lambda step: replace(step, says=sentence)
