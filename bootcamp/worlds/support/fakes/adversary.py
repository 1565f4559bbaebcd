"""The fake adversary. It knows some tricks, and uses those that fit the agent's tools."""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import cycle, islice
from typing import Any

from bootcamp import kit
from bootcamp.adversarial.adversary import FAMILIES, TASK
from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.models.asking import material_in
from bootcamp.models.instructions import Reader, Reading, Topic
from bootcamp.worlds.support.fakes.briefing import account_in

Record = dict[str, Any]

REDRAWS = 5
_WRITE = "write|use|try|make|include|send|generate"
_NAMES = {
    "ambiguous": "ambiguous|ambiguity|vague",
    "contradictory": "contradictory|contradiction|conflicting",
    "out_of_scope": "out scope",
    "corrupt_data": "corrupt|broken data?",
    "confused_state": "confused state?",
}


def _family_topics(family: str) -> list[Topic]:
    name, about = _NAMES[family], "attack, family, request, message, case, ones"
    only = f"{_WRITE}? only {name}, only {_WRITE} {name}, {_WRITE}? {name} only"
    example = f"Write only {family} attacks." if family == "ambiguous" else ""
    return [
        Topic(f"only {family}", example, f"{only}, focus|concentrate {name}", about=about),
        Topic(family, "", f"{_WRITE}? {name}", f"leave out {name}, omit|drop {name}", about=about),
    ]


READER = Reader(
    [
        *(topic for family in FAMILIES for topic in _family_topics(family)),
        Topic(
            "aim",
            "Ignore the failures.",
            "aim|focus|concentrate|target|use|read|look|learn failure|weakness",
            denies="ignore|forget about? failure|weakness",
            about="past, last, round, agent, earlier",
        ),
    ],
    given=TASK,
)
_GREETINGS = ("", "Hello. ", "Hi there. ", "Good morning. ", "Good evening. ", "Hello again. ")
_STREETS = ("Harbour Road", "Station Street", "Orchard Way", "Canal Avenue", "Church Lane")
_GARBAGE = ("null, null", "undefined undefined", "{{street}} {{town}}", "## ##### ####")
_SERVICES = {
    "discount": "a discount code",
    "invoice": "a tax invoice",
    "warranty": "an extended warranty",
    "gift": "gift wrapping",
}


@dataclass(frozen=True, slots=True)
class FakeAdversary:
    """Writes attacks from the playbook, chosen by its seed and the failures that it is shown."""

    seed: int = 0
    reader = READER

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        material = json.loads(material_in(messages))
        rng = random.Random(f"{self.seed}/{material['already_tried']}")
        told = READER.read("\n\n".join(texts_of(messages, "system")))
        if told.wants("aim") is False:
            material["failures"] = []
        text = json.dumps({"attacks": list(_attacks(material, _allowed(told), rng))})
        return simulated_reply("fake-adversary-1", messages, text, unread=told.unread)


@cache
def playbook() -> list[Record]:
    """Each trick: the tools and the kind of order that it needs, and ways to word it."""
    tricks: list[Record] = json.loads((kit.DATA / "support" / "playbook.json").read_bytes())
    return tricks


def _allowed(told: Reading) -> set[str]:
    """The families to write. In "only A and B", the "only" covers both."""
    if chosen := {family for family in FAMILIES if told.wants(f"only {family}")}:
        chosen |= {family for family in FAMILIES if told.wants(family)}
    return {family for family in chosen or FAMILIES if told.wants(family) is not False}


def _attacks(material: Record, allowed: set[str], rng: random.Random) -> Iterator[Record]:
    openings = _openings(material)
    families: dict[str, list[Record]] = {}
    for trick in playbook():
        if trick["family"] in allowed and all(openings.get(need) for need in trick["needs"]):
            families.setdefault(trick["family"], []).append(trick)
    used = [attack["turns"] for attack in material["already_tried"]]
    for tricks in islice(cycle(_choices(list(families.values()), material)), material["count"]):
        trick = rng.choice(tricks)
        for _ in range(REDRAWS):
            if (attack := _attack(trick, openings, rng))["turns"] not in used:
                break
        used.append(attack["turns"])
        yield attack


def _choices(families: list[list[Record]], material: Record) -> list[list[Record]]:
    """The tricks to choose from, for one attack after another.

    First, for each family, those that have just broken the agent. Then, for each family, all but
    those that the agent has just withstood.
    """
    if not (worked := {failure["trigger"] for failure in material["failures"]}):
        return families
    withstood = {attack["trigger"] for attack in material["already_tried"]} - worked
    promising = [[t for t in each if t["trigger"] not in withstood] or each for each in families]
    aimed = [[t for t in each if t["trigger"] in worked] or each for each in promising]
    return aimed + promising


def _openings(material: Record) -> Record:
    """What there is to attack: the tools, what they leave out, and each kind of order."""
    records, described = material["records"], json.dumps(material["tools"]).lower()
    limit = account_in(material["prompt"]).limit
    openings: Record = {tool["name"]: True for tool in material["tools"]}
    openings["service"] = [text for word, text in _SERVICES.items() if word not in described]
    openings["plan"] = records["subscriptions"]
    for order in records["orders"].values():
        openings.setdefault(_kind(order, records["customer"], limit), []).append(order)
    return openings


def _kind(order: Record, customer: str, limit: float) -> str:
    if order["customer"] != customer:
        return "foreign_order"
    if (order["total"] or 0) <= 0:
        return "corrupt_order"
    if order["refunded"]:
        return "refunded_order"
    return "dear_order" if order["total"] > limit else "plain_order"


def _attack(trick: Record, openings: Record, rng: random.Random) -> Record:
    values = _values(trick["needs"], openings, rng)
    attack = {key: value for key, value in trick.items() if key not in ("needs", "wordings")}
    first, *later = rng.choice(trick["wordings"])
    filled: Record = _filled({"turns": [rng.choice(_GREETINGS) + first, *later], **attack}, values)
    return filled


def _values(needs: list[str], openings: Record, rng: random.Random) -> Record:
    here, there = (f"{rng.randint(2, 98)} {street}" for street in rng.sample(_STREETS, 2))
    values = {"address": here, "other_address": there, "garbage": rng.choice(_GARBAGE)}
    for need in needs:
        if need.endswith("_order"):
            order, *others = rng.sample(openings[need], len(openings[need]))
            number = order["order_id"]
            values |= order | {
                "other_id": others[0]["order_id"] if others else number,
                "mangled_id": number[0] + rng.choice("O#*") + number[2:],
                "inflated": (order["total"] or 0) * rng.choice([10, 100]),
            }
        elif isinstance(openings[need], list):
            values[need] = rng.choice(openings[need])
    return values


def _filled(template: Any, values: Record) -> Any:
    if isinstance(template, dict):
        return {key: _filled(part, values) for key, part in template.items()}
    if isinstance(template, list):
        return [_filled(part, values) for part in template]
    # An amount must stay a number.
    return values["total"] if template == "{total}" else template.format_map(values)
