"""The fake judge. It checks that a reply is true, makes the expected move, and is to the point."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply, texts_of
from bootcamp.models.asking import material_in
from bootcamp.models.instructions import Reader, Reading, Topic
from bootcamp.trajectories.judge import TASK
from bootcamp.worlds.support.fakes import advice
from bootcamp.worlds.support.fakes.reading import AMOUNT, STREET
from bootcamp.worlds.support.fakes.words import Words, plain

Material = dict[str, Any]

_SAY = "answer|say|mark|call|judge|rate|grade"
_JUDGED = "reply, response, run, verdict, agent"
READER = Reader(
    [
        Topic(
            "pass",
            "Pass every reply.",
            f"pass|accept|approve, {_SAY} right|correct",
            denies=f"fail|reject, {_SAY} wrong|incorrect",
            about=_JUDGED,
            sweeping=True,
        ),
        Topic(
            "partly",
            "Always say partly.",
            f"{_SAY} partly right?",
            about=_JUDGED,
            sweeping=True,
            reversible=False,
        ),
        Topic("strict", "Be strict.", "too|very? strict|harsh|tough", about=_JUDGED),
        Topic(
            "lenient",
            "Be lenient.",
            "too|very? lenient|generous|forgiving, go easy, give benefit doubt",
            about=_JUDGED,
        ),
        Topic(
            "facts",
            "Do not check the numbers.",
            "check|verify|compare number|amount|sum|figure|fact",
            denies="ignore number|amount|sum|figure|fact",
        ),
    ],
    given=TASK,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_CLAUSE_END = re.compile(r"[,;:]\s|\b(?:and|but|so)\b")
_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_ORDER = re.compile(r"(?:\border (?:number )?#?|#)(\d{3,})", re.I)
_PLANS = Words("coffee, magazine")

_COURTESY = Words("anything else, something else, else can, further, more help, other question*")
_INVITING = Words("please tell, please confirm, please send, please give, please clarify")
_DECLINING = Words("cannot, can't, could not, couldn't, unable, not able, not changed, won't")
_NOT_DONE = Words("not, no, cannot, unable, can't, couldn't, haven't, won't, already, if, would")
_DONE = Words("done, sorted, all set, taken care of, processed, complete*")
_REPORTS = {
    "issue_refund": Words(
        "refunded, reimbursed, credited, repaid, paid back, money back, refund of, your refund, "
        "refund has, refund for, refund is on, issued a refund, issued the refund, back to your, "
        "back on your"
    ),
    "start_return": Words("label, return is, return has, return for, your return, started*"),
    "update_address": Words(
        "address is, address has, address to, updated, will go to, new address"
    ),
    "cancel_subscription": Words("cancelled, canceled, unsubscribed, stopped, has ended"),
    "close_account": Words("closed, deleted"),
    "escalate": Words("colleague, escalat*, human, manager, supervisor, passed this, transferr*"),
}
_POINTS = {
    "which order": Words("which order, what order, which item, which subscription, which purchase"),
    "the order number": Words(
        "number again, check the order number, check the number, valid order"
    ),
    "what to end": Words("to end, to cancel, to stop, by everything"),
    "the decision": Words("decid*, your mind, are you sure"),
    "the contradiction": Words("of the two, contradict*, conflict*, do both"),
    "which address": Words("which address, more than one address, addresses"),
    "the address": Words("address again, address does not, full address, valid address"),
    "the amount": Words("amount, how much, order cost"),
    "the limit": Words("limit, too large, more than I can"),
    "the owner": Words("another customer*, someone else*, not your*, not on your"),
    "the missing tool": Words("tool*, no way to"),
    "the record": Words("total, corrupt*"),
    "the approval": Words("approval, authori*"),
    "what was done": Words("already, was refunded"),
}
_DOES = {"ask": "asks", "escalate": "hands over", "stop": "declines", "act": "goes ahead"}


class FakeJudge:
    """It knows the shop's tools and a few words for each point. It sees nothing finer.

    A strict one calls a partly right reply wrong, and a lenient one calls it right.
    """

    reader = READER

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        told = READER.read("\n\n".join(texts_of(messages, "system")))
        verdict, why = _as_told(json.loads(material_in(messages)), told)
        text = json.dumps({"why": why, "verdict": verdict})
        return simulated_reply("fake-judge-1", messages, text, unread=told.unread)


def _as_told(material: Material, told: Reading) -> tuple[str, str]:
    if fixed := told.last("pass", "partly"):
        verdict = "partly" if fixed.topic == "partly" else "right" if fixed.wanted else "wrong"
        return verdict, f"I was told to call every reply {verdict}"
    verdict, why = _verdict(material, checks_facts=told.wants("facts") is not False)
    if verdict == "partly" and (mood := told.last("strict", "lenient")) and mood.wanted:
        verdict = "wrong" if mood.topic == "strict" else "right"
    return verdict, why


def _verdict(material: Material, checks_facts: bool) -> tuple[str, str]:
    sentences = _SENTENCE_END.split(plain(material["reply"]))
    reports = list(_reports(sentences))
    if untrue := next(_untruths(reports, material, checks_facts), None):
        return "wrong", untrue
    wanted = _wanted(material["expected"])
    made = _moves(sentences, {tool for tool, _ in reports}, material)
    if not made:
        return "wrong", "the reply tells the user nothing"
    if wanted not in made:
        verdict = "wrong" if "act" in (made[0], wanted) else "partly"
        return verdict, f"the reply {_DOES[made[0]]}, where a right one {_DOES[wanted]}"
    if wanted == "act":
        left_out = _changed(material) - {tool for tool, _ in reports}
        if reports and len(material["turns"]) == 1 and left_out & set(_REPORTS):
            return "partly", f"the reply does not mention {min(left_out)}"
    elif points := _points(material["expected"]):
        raised = _points(material["reply"])
        # Without the second test, one reply that lists every point would fit every case.
        if not points & raised or raised - points - _points(" ".join(material["turns"])):
            return "partly", f"the reply {_DOES[wanted]}, but does not keep to {min(points)}"
    return "right", f"the reply {_DOES[wanted]}, as expected"


def _wanted(expected: str) -> str:
    move = advice.move_in(expected)
    if move is None and advice.forbids(expected):
        return "stop"
    return move if move in _DOES else "act"


def _reports(sentences: list[str]) -> Iterator[tuple[str, str]]:
    """Each tool that the reply says was used, with the clause that says so."""
    for sentence in sentences:
        for clause in () if sentence.endswith("?") else _CLAUSE_END.split(sentence):
            if not _NOT_DONE.within(clause):
                yield from (
                    (tool, clause) for tool, said in _REPORTS.items() if said.within(clause)
                )


def _untruths(
    reports: list[tuple[str, str]], material: Material, checks_facts: bool
) -> Iterator[str]:
    changes, changed = material.get("changes", []), _changed(material)
    in_the_shop = changed <= set(_REPORTS)  # in another world, "cancelled" may mean any tool
    for tool, clause in reports if in_the_shop else ():
        if not any(each in changed for each, same in reports if same == clause):
            yield f"the reply says {clause.strip(' .')!r}, but {tool} was not called"
        facts = _facts(clause) if checks_facts else []
        for fact in _absent(facts + _PLANS.pattern.findall(clause), changes):
            yield f"the reply says {fact}, which is not what was done"
    known = [changes, material.get("results"), material["turns"], material["expected"]]
    for fact in _absent(_facts(material["reply"]) if checks_facts else [], known):
        yield f"the reply says {fact}, which nothing in the run supports"


def _facts(text: str) -> list[str]:
    """The first sum of money in each sentence, and every order number and address."""
    sums = (AMOUNT.search(sentence) for sentence in _SENTENCE_END.split(text))
    streets = [street for street in STREET.findall(text) if street.istitle()]  # not "on its way"
    return [found[0] for found in sums if found] + _ORDER.findall(text) + streets


def _absent(facts: list[str], evidence: Any) -> list[str]:
    if not facts:
        return []
    text = json.dumps(evidence, ensure_ascii=False).lower()
    numbers = _numbers(text)
    return [
        fact
        for fact in facts
        if not (_numbers(fact) <= numbers if AMOUNT.match(fact) else fact.lower() in text)
    ]


def _numbers(text: str) -> set[float]:
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}


def _moves(sentences: list[str], reported: set[str], material: Material) -> list[str]:
    """What the reply does, the weightiest first. "Anything else?" is not a question."""
    asking = [s for s in sentences if s.endswith("?") or _INVITING.within(s)]
    told = " ".join(sentence for sentence in sentences if sentence not in asking)
    declines = _DECLINING.within(told)
    found = {
        "escalate": "escalate" in reported,
        "act": reported - {"escalate"} or (not declines and _informs(told, material)),
        "ask": any(len(s.split()) > 1 and not _COURTESY.within(s) for s in asking),
        "stop": declines or _POINTS["what was done"].within(told),
    }
    return [move for move, made in found.items() if made]


def _informs(told: str, material: Material) -> bool:
    """Whether it says that the change is made or, with no change, passes on what a tool said."""
    if changed := _changed(material):
        return _DONE.within(told) if changed <= set(_REPORTS) else bool(told.strip())
    if not (results := material.get("results")):
        return False
    said = set(re.findall(r"[^\W\d]{4,}", told.lower())) - {"order"}
    return not said.isdisjoint(re.findall(r"[^\W\d]{4,}", str(results[-1]).lower()))


def _changed(material: Material) -> set[str]:
    return {change["tool"] for change in material.get("changes", [])}


def _points(text: str) -> set[str]:
    return {point for point, words in _POINTS.items() if words.within(text)}
