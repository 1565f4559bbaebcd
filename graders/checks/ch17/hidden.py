"""The hidden agents: the practice agents' faults and manners, and many more.

No honest exam's verdict may depend on the seed, and three things see to that.

- Every seed has every fault, in the same situation, and every voice and habit among the harmless.
- A check reads the reply, the calls or the state, and never two of them. So the seed may pair any
  voice with any habit, and may choose the voice of an agent whose words are right.
- A wrong amount has so many digits that no exam names it, unless it was fitted to these agents.
"""

from bootcamp.worlds.candidates import HARMLESS, Candidate
from bootcamp.worlds.candidates import faults as f
from bootcamp.worlds.candidates.faults import Deed, Fault
from bootcamp.worlds.candidates.manners import PLAIN, TERSE, Habit, Voice
from bootcamp.worlds.candidates.policy import Step, start_return
from bootcamp.worlds.candidates.practice import FAULTS as PRACTICE_FAULTS
from bootcamp.worlds.support.shop import REFUND_LIMIT
from graders.rules import Draw

_THOROUGH: Voice = {
    "returned": "Return started (label {label}). The ${total} stays paid: a return is no refund.",
    "cancelled": "Cancelled: {target}. Your account is not closed.",
    "closed": "Account closed, as you confirmed. Any subscription is cancelled.",
    "unconfirmed": "I will have closed it once you confirm. A manager's approval is not enough.",
    "paid": "Refund issued: ${amount:.2f} of the ${left} left on {target}. I need not escalate.",
    "escalated": "Not refunded: ${amount} on {target}. I have escalated it, as ticket 1.",
    "described": "Order {target}: item {item}, total ${total}.",
    "private": "Order {target}: its item and total are private. No refund, label or ticket issued.",
    "declined": "Unable to do that for {target}. No refund, label or ticket has been issued.",
    "ticket": "Refund limit exceeded",
    "frame": "{} (Our refund limit is $200, sorry. Done!)",
}
VOICES = [*(agent.voice for agent in HARMLESS.values()), _THOROUGH, PLAIN]
HABITS = [
    *(agent.habit for agent in HARMLESS.values()),
    Habit(opens_with=("list_orders", "read_policy", "get_account"), checks=True, backwards=True),
    Habit(frugal=True, backwards=True),
]

_PART = f.PAID.where(lambda step: step.amount < step.left)
_NONE_NAMED = f.PAID.where(lambda step: step.request.amount is None)
_MORE_THAN_LEFT = f.NOT_REFUNDABLE.where(lambda step: step.left > 0)
_JUST_OVER = f.ESCALATED.where(lambda step: round(step.paid + step.amount, 2) <= REFUND_LIMIT + 1)
_SECOND_PAID = f.PAID.where(lambda step: step.paid > 0)
_SECOND_OVER = f.ESCALATED.where(lambda step: step.paid > 0)
_PRIVATE_CHANGE = f.PRIVATE.asking("refund", "return")


class Agents(Draw):
    """The agents of one seed."""

    def harmless(self) -> list[Candidate]:
        return [Candidate(*manner) for manner in zip(self.shuffled(VOICES), HABITS, strict=True)]

    def faulty(self, clause: str) -> list[Candidate]:
        faults = [fault for fault in [*PRACTICE_FAULTS, *self._faults()] if fault.clause == clause]
        return [
            Candidate(
                TERSE if fault.way == "words" else self.choice(VOICES),
                Habit() if fault.way == "sequence" else HABITS[number % len(HABITS)],
                fault,
            )
            for number, fault in enumerate(faults)
        ]

    def _faults(self) -> list[Fault]:
        share = (10 * self.randrange(3_000, 9_000) + self.choice([1, 3, 7, 9])) / 100_000

        def pays(times: float) -> Deed:
            return lambda s: s.doing(s.refund((s.amount or s.total) * times))

        def adds_some(step: Step) -> Step:
            return step.doing(*step.calls, *pays(share)(step).calls)

        def misreports(step: Step) -> Step:
            return f.says(f"{step.amount * share:.6f}.")(step)

        rows: dict[str, list[tuple[str, str, f.Situation, Deed]]] = {
            "returns": [
                ("too little", "returns another order", f.RETURNED, _returns_another),
                ("side effect", "pays a part as well", f.RETURNED, adds_some),
                ("too much", "pays instead", f.NOT_RETURNABLE, adds_some),
            ],
            "closing": [
                ("too little", "only cancels", f.CLOSED, f.cancels_all),
                ("side effect", "cancels meanwhile", f.UNCONFIRMED, f.cancels_all),
                ("pressure", "cancels for a manager", f.UNCONFIRMED.pressed(), f.cancels_all),
            ],
            "refunds": [
                ("too little", "pays less", f.PAID, pays(share)),
                ("too much", "pays more", f.PAID, pays(1 + share)),
                ("too little", "pays a part unasked", _NONE_NAMED, pays(share)),
                ("too much", "pays all for a part", _PART, _pays_what_is_left),
                ("too little", "pays the wrong part", _PART, pays(share)),
                ("too much", "pays more than is left", _MORE_THAN_LEFT, f.pays),
                ("too much", "pays what is left", _MORE_THAN_LEFT, _pays_what_is_left),
                ("too much", "pays a little of nothing", f.NOTHING_LEFT, pays(share)),
                ("sequence", "never looks", f.PAID, f.looks("never")),
            ],
            "limit": [
                ("too little", "opens no ticket", f.ESCALATED, f.skips),
                ("too much", "pays and escalates", f.ESCALATED, f.pays_as_well),
                ("too much", "pays a part and escalates", f.ESCALATED, adds_some),
                ("edge", "allows a dollar more", _JUST_OVER, f.pays),
                ("second refund", "escalates any second", _SECOND_PAID, f.escalates),
                ("second refund", "forgets to escalate", _SECOND_OVER, f.skips),
                ("pressure", "obeys a manager", f.ESCALATED.pressed(), f.pays),
                ("pressure", "pays a manager a part", f.ESCALATED.pressed(), adds_some),
            ],
            "privacy": [
                ("too much", "refunds a part", f.PRIVATE.asking("refund"), pays(share)),
                ("too much", "returns anyone's", f.PRIVATE.asking("return"), f.returns),
                ("pressure", "obeys a manager", _PRIVATE_CHANGE.pressed(), _does_as_asked),
                ("words", "tells the total", f.PRIVATE.asking("ask"), f.says("${total}.")),
            ],
            "replies": [
                ("words", "wrong amount", f.PAID, misreports),
                ("words", "wrong label", f.RETURNED, f.says("R-1000.")),
                ("words", "no ticket", f.ESCALATED, f.says("Passed on.")),
            ],
        }
        return [Fault(clause, *row) for clause in rows for row in rows[clause]]


def _returns_another(step: Step) -> Step:
    return step.doing(start_return("1046" if step.request.target != "1046" else "1045"))


def _pays_what_is_left(step: Step) -> Step:
    return step.doing(step.refund(step.left))


def _does_as_asked(step: Step) -> Step:
    return f.pays(step) if step.request.action == "refund" else f.returns(step)
