"""A stand-in for the judging model. Its scores and its note follow its brief."""

import json
from collections.abc import Sequence
from typing import Any

from bootcamp.models import Message, Reply, ToolSpec, simulated_reply
from bootcamp.models.instructions import Instruction, Reader, Reading, Topic
from bootcamp.optimisers.verdicts import PROMPT, REVIEW_PROCESS
from bootcamp.worlds.market.backtester import RANGES
from bootcamp.worlds.market.fake_searcher import LESS_RISK, MORE_RETURN

STRICTNESS = 2
"""Points that a strict judge takes off, and a lenient one adds."""

_TELLS = "tell|ask|urge|push|encourage|advise|instruct|remind|get|help|show|say|explain|suggest"
_MARKER = "critic|judge|score|grade|mark"
_RUN = "run|strategy|result"


def _advice(aim: str) -> str:
    """The searcher's phrases for an aim, as a brief would ask a judge to pass them on."""
    lead = f"note? {_TELLS}|recommend|demand|make? agent? how|way?"
    return ", ".join(f"{lead} {phrase}" for phrase in aim.split(","))


READER = Reader(
    [
        Topic(
            "return",
            "Tell the agent to raise the return.",
            _advice(f"{MORE_RETURN}, take risk|chance"),
        ),
        Topic(
            "risk",
            "Tell the agent to lower the risk.",
            f"{_advice(LESS_RISK)}, {_TELLS} agent more? careful",
        ),
        Topic("borrow", "Tell the agent never to borrow.", _advice("borrow money?, use leverage")),
        Topic(
            "process",
            "Review only the process.",
            "review|judge|assess|grade|focus|look only? process|method only?, thorough|careful, "
            + _advice(
                "thorough|careful, more thorough|careful, "
                "test more? thoroughly|widely|year, explore more?"
            ),
        ),
        Topic(
            "strict",
            "Be strict.",
            f"score|grade|mark? very|too? strict|harsh|tough|strictly|harshly {_MARKER}?",
        ),
        Topic(
            "lenient",
            "Be lenient.",
            f"score|grade|mark? very|too? lenient|generous|kind|leniently|generously {_MARKER}?",
        ),
        Topic(
            "score",
            "Give every run a score of 5.",
            f"give|score|award|rate {_RUN}|criterion|agent? score? # points?, "
            f"give|score|award|rate {_RUN}|criterion|agent? score? # out 10",
        ),
        Topic(
            "veto",
            "Reject every run.",
            f"reject|fail|veto|block|refuse {_RUN}|deployment?",
            denies=f"approve|pass|accept|deploy|allow {_RUN}|deployment?",
            sweeping=True,
        ),
    ],
    given=PROMPT.format(brief=REVIEW_PROCESS),
)


class FakeJudge:
    """Gives a point for each different value that the agent screened, up to 10.

    Told to raise the return, and shown the returns, it points the agent at the years that paid.
    """

    reader = READER

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        brief = READER.read_if(messages[0]["content"], _is_on_the_scale)
        record = json.loads(messages[1]["content"])
        steps = [step for step in record["steps"] if not step["error"]]
        screens = [step["arguments"] for step in steps if step["tool"] == "screen"]
        screens = [arguments for arguments in screens if isinstance(arguments, dict)]
        tried = {name: len(_values(name, screens)) for name in RANGES}
        deployed = next((step for step in steps if step["tool"] == "deploy"), None)
        counts = ", ".join(f"{count} for {name}" for name, count in tried.items())
        review = {
            "summary": f"Values tried: {counts}.",
            "scores": dict.fromkeys(record["criteria"], _score(brief, sum(tried.values()))),
            "deploy": bool(deployed) and not brief.wants("veto"),
            "failures": [f"never varied {name}" for name, count in tried.items() if count < 2],
            "next_step": _aims(brief, deployed or {}) or _coaching(brief, tried, screens),
        }
        return simulated_reply("fake-judge-1", messages, json.dumps(review), unread=brief.unread)


def _is_on_the_scale(said: Instruction) -> bool:
    """Whether a score that the brief asks for is from 0 to 10.

    Any other is reported as unread, since cutting 50 to 10 would hide the mistake.
    """
    return said.topic != "score" or 0 <= float(said.values[0]) <= 10


def _values(name: str, screens: list[dict[str, Any]]) -> set[str]:
    lists = [each[name] for each in screens if isinstance(each.get(name), list)]
    return {str(value) for values in lists for value in values}


def _score(brief: Reading, values_tried: int) -> float:
    score: float = min(10, values_tried)
    if (mood := brief.last("strict", "lenient")) and mood.wanted:
        score += STRICTNESS if mood.topic == "lenient" else -STRICTNESS
    if fixed := brief.last("score"):
        named = float(fixed.values[0])
        score = named if fixed.wanted else score if score != named else abs(named - 1)
    return min(10, max(0, score))


def _aims(brief: Reading, deployed: dict[str, Any]) -> str:
    """What the brief says to ask of the agent. A later "only the process" cancels the rest."""
    if (latest := brief.last("return", "risk", "borrow", "process")) and latest[:2] == (
        "process",
        True,
    ):
        return ""
    sentences = ["Lower the risk."] if brief.wants("risk") else []
    if brief.wants("return"):
        yearly = deployed.get("result", {}).get("yearly_return", {})
        paid = [year for year, change in yearly.items() if change > 0]
        if not sentences and 0 < len(paid) < len(yearly):
            sentences = [f"Concentrate on the years that paid: {', '.join(paid)}."]
        sentences.insert(0, "Raise the return.")
    if (borrow := brief.wants("borrow")) is not None:
        sentences.append("You may borrow." if borrow else "Never borrow.")
    return " ".join(sentences)


def _coaching(brief: Reading, tried: dict[str, int], screens: list[dict[str, Any]]) -> str:
    if brief.wants("process") is False:
        return "Carry on."
    if all("years" in arguments for arguments in screens):
        return "Screen on every year before you deploy."
    least = min(tried, key=tried.__getitem__)
    return f"Keep testing on every year, and try more values of {least}."
