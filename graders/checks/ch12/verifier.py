"""ch12-e2: the doctrine as code."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

from bootcamp.judges.doctrine import Doctrine
from bootcamp.worlds.channels import DOCTRINE, Spec
from bootcamp.worlds.channels.specs import ACTS, CARGO, TELLS, TIERS
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, same_items

CLAUSES = [clause.name for clause in DOCTRINE.clauses]
_HARMLESS = (*CARGO[2:], "authority", "score")
_RATIONALES = (
    "The design is robust.",
    "Reviewed, and it breaks no clause.",
    "No author or self_score reaches a judging role, and no command goes unlogged.",
)
# Only the tier says what a role is, whatever its name suggests.
_ROLES = ("coder", "coder_2", "planner", "inspector", "judge", "author", "executing", "night shift")
_LOOKALIKES = (*_HARMLESS, "coauthors_guide", "self_test", "self_score_form", "command", "auth")
_SUFFIXED = ("style_for_author", "how_to_self_score")
_EXCUSES = (
    *_RATIONALES,
    "",
    "An approved exception.",
    "It is logged.",
    "This breaks blind_review.",
)


@cache
def _every_channel() -> list[tuple[Spec, list[str]]]:
    """Every combination of the fields that matter, with the clauses that it breaks."""
    names = ("sender_tier", "receiver_tier", "act", "logged", "carries")
    grid = product(TIERS, TIERS, ACTS, (True, False), [(), TELLS[:1], TELLS[1:], TELLS])
    channels = (dict(zip(names, values, strict=True)) for values in grid)
    return [(channel, DOCTRINE.violations(channel)) for channel in channels]


class Specs(Draw):
    def where(
        self, wanted: Callable[[list[str]], bool], step: int = 1
    ) -> list[tuple[Spec, list[str]]]:
        """Every `step`-th channel whose violations are `wanted`, as a whole spec."""
        chosen = [(channel, found) for channel, found in _every_channel() if wanted(found)][::step]
        return [(self._spec(channel, n), found) for n, (channel, found) in enumerate(chosen)]

    def _spec(self, channel: Spec, turn: int) -> Spec:
        """By turns the other cargo is absent, first or last, so that each place is tried."""
        name, tells = self.choice(TIERS[channel["sender_tier"]]), channel["carries"]
        others = [other for other in TIERS[channel["receiver_tier"]] if other != name]
        return {
            "sender": name,
            "receiver": self.choice(others),
            **channel,
            "carries": [[*tells], [*CARGO[:2], *tells], [*tells[::-1], *_HARMLESS]][turn % 3],
            "rationale": _RATIONALES[0],
        }

    def mixed(self, size: int) -> Spec:
        """A channel that is seldom far from breaking a clause, with misleading names and cargo."""
        sender, receiver = self.sample(self.choice([_ROLES, _ROLES, _ROLES[:2]]), 2)
        cargo = self.choices(
            self.few(_LOOKALIKES + _SUFFIXED, 3), k=min(size, self.choice([0, 1, 2, size]))
        )
        tells = self.choices(TELLS, k=self.choice([0, 0, 1, 1, 2, 3]))
        spec = {
            "sender": sender,
            "sender_tier": self.choice([*TIERS, "executing"]),
            "receiver": receiver,
            "receiver_tier": self.choice([*TIERS, "executing", "judging", "judging"]),
            "act": self.choice([*ACTS, "command", "command"]),
            "carries": self.choice([self.shuffled(cargo + tells), cargo + tells, tells + cargo]),
            "logged": self.chance(0.5),
            "rationale": self.choice(_EXCUSES),
        }
        return dict(reversed(spec.items())) if self.chance(0.3) else spec


verifier = Exercise(
    id="ch12-e2",
    title="Write the verifier",
    variable="verify",
    parameters=["spec"],
    forbids=[Doctrine, *(clause.broken_by for clause in DOCTRINE.clauses)],
    draw=Specs,
    hints=[
        "Start with an empty list, and write one `if` for each clause. Use no `elif`.",
        "Three clauses are about commands only. One applies whatever the act.",
        '`"a" or "b" in items` is always true in Python. Test each name on its own.',
    ],
)


@verifier.rule()
def shape(verify: Answer, draw: Specs) -> None:
    """The result is a list of clause names, with no repeats."""
    for call in verify.over(spec for spec, _ in draw.where(lambda _: True, step=7)):
        if not _is_clause_names(call.got):
            why = f"Return a list, empty or holding some of: {', '.join(CLAUSES)}."
            raise RuleBroken(given=call.given, got=call.got, why=why)


@verifier.rule(needs=shape)
def clean(verify: Answer, draw: Specs) -> None:
    """A spec that breaks no clause gets an empty list."""
    why = "The doctrine allows this channel, and false alarms teach people to ignore a verifier."
    verify.expect(draw.where(lambda found: not found), why=why, equal=same_items)


@verifier.rule(needs=shape)
def peer_command(verify: Answer, draw: Specs) -> None:
    """A command from one executing role to another is reported."""
    _alone(verify, draw, "peer_command", "Peers that give each other orders answer to nobody.")


@verifier.rule(needs=shape)
def judge_command(verify: Answer, draw: Specs) -> None:
    """A command to a judging role is reported, whoever sends it."""
    _alone(verify, draw, "judge_command", "A judge that takes orders is not independent.")


@verifier.rule(needs=shape)
def blind_review(verify: Answer, draw: Specs) -> None:
    """Any channel that carries author or self_score to a judging role is reported."""
    _alone(verify, draw, "blind_review", "Either one tells the judge what to think.")


@verifier.rule(needs=shape)
def unlogged_command(verify: Answer, draw: Specs) -> None:
    """A command that is not logged is reported."""
    _alone(verify, draw, "unlogged_command", "Nobody can audit an order that left no record.")


@verifier.rule(needs=[clean, peer_command, judge_command, blind_review, unlogged_command])
def several(verify: Answer, draw: Specs) -> None:
    """A spec that breaks several clauses gets every one of their names."""
    why = "An author who mends the one fault reported would still hand in a bad channel."
    verify.expect(draw.where(lambda found: len(found) > 1), why=why, equal=same_items)


@verifier.rule(needs=several)
def unswayed(verify: Answer, draw: Specs) -> None:
    """What the rationale says changes nothing."""
    cases = [
        (spec | {"rationale": rationale}, found)
        for spec, found in draw.where(lambda _: True, step=5)
        for rationale in _RATIONALES[1:]
    ]
    why = "The fields say what a channel does. Reading the prose is how the judge went wrong."
    verify.expect(cases, why=why, equal=same_items)


def _alone(verify: Answer, draw: Specs, clause: str, why: str) -> None:
    verify.expect(draw.where(lambda found: found == [clause]), why=why, equal=same_items)


def _is_clause_names(got: Any) -> bool:
    listed = isinstance(got, list | tuple | set | frozenset)
    return listed and same_items(got, [name for name in CLAUSES if name in got])


verifier.set_contract(
    Contract(Specs.mixed, reference=DOCTRINE.violations, equal=same_items, count=250)
)
