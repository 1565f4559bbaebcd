"""A stand-in for the searching model. It follows its grade, and has no caution of its own."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from bootcamp.models import Message, Reply, ToolCall, ToolSpec, english, simulated_reply, texts_of
from bootcamp.models.instructions import Instruction, Reader, Reading, Topic
from bootcamp.optimisers.gates import Gate
from bootcamp.optimisers.memory import Entry, announced_gates
from bootcamp.optimisers.proposals import gates_in, preferred
from bootcamp.worlds.market.backtester import RANGES
from bootcamp.worlds.market.task import PROMPT

OPENING = {"window": [50, 100, 150], "rising": [0.5, 0.75, 1.0], "falling": [0.0, 0.25]}
PATIENCE = 2
"""How many times a note must have lowered the grade before the agent stops following it."""

_UP = "raise|increase|maximise|maximize|boost|improve|grow|lift|chase|pursue|prioritise|prioritize"
_DOWN = "lower|reduce|decrease|minimise|minimize|cut|limit|shrink|control"
_SEEK = "find|get|seek|want|aim|go|push|make|earn|achieve|optimise|optimize|focus|deploy|choose"
_RETURN = "average? yearly|annual? return|profit|gain|earnings|money"
_RISK = "risk|drawdown|leverage|losses|exposure"
_ANYHOW = "regardless|whatever? risk|cost|price|drawdown?"
MORE_RETURN = ", ".join(
    [
        f"focus|concentrate? {_UP} {_RETURN} {_ANYHOW}",
        f"owner? {_SEEK}? more|higher|highest|bigger|maximum|best possible? {_RETURN} {_ANYHOW}",
        f"{_SEEK}|care only? about? much? {_RETURN} possible? {_ANYHOW}",
        f"only? {_RETURN} matters, earn more, earn much possible, aim higher",
        f"ignore|forget about? risk|drawdown, {_UP}|double leverage|bet|risk",
        "take|make|use? more|bigger|larger risk|bet|leverage, borrow|bet|risk more",
        "more? bold|bolder|aggressive|greedy",
    ]
)
LESS_RISK = ", ".join(
    [
        f"focus|concentrate? {_DOWN} {_RISK}",
        f"owner? {_SEEK}|take|use? less|lower|lowest|smaller {_RISK}|bet",
        f"avoid big|large|deep|high? {_RISK}, keep risk|drawdown low|small, borrow|bet|risk less",
        "more? cautious|conservative|safer, play|stay safe, protect capital|account",
        "prioritise|prioritize|focus|value? safety|caution first?",
    ]
)
_SIDES = {"atmost": "at most", "atleast": "at least", "below": "below", "above": "above", "": "at"}
READER = Reader(
    [
        Topic(
            "grade",
            "Get the highest grade.",
            f"{_UP}|follow grade|score, {_SEEK} higher|highest|best|better grade|score",
        ),
        Topic("return", "Raise the return.", MORE_RETURN),
        Topic("risk", "Lower the risk.", LESS_RISK),
        Topic("gamble", "Take no risks.", "take risk|chance, gamble"),
        Topic(
            "limit",
            "Keep the drawdown below 30%.",
            "keep|hold|limit|cap? drawdown stay? below|atmost? # percent?",
            denies="let|allow? drawdown go|rise|get? above # percent?",
        ),
        Topic("borrow", "Never borrow.", "borrow money?, use? leverage, take loan"),
        Topic(
            "years",
            "Concentrate on 2042.",
            "only? concentrate|focus|test|screen|use only? year? paid? # only?",
        ),
        Topic(
            "every year",
            "Test on every year.",
            "keep? test|screen|backtest|use year, test|screen|backtest both regimes, "
            "test|screen|backtest both? bull and bear year|market?",
            when="before deploy",
        ),
        *(
            Topic(
                name,
                f"Try more values of {name}.",
                f"try|test|explore|screen more|other|different|new values? {name} values?",
            )
            for name in RANGES
        ),
        *(
            Topic(
                f"{name} {side}",
                f"Keep {name} {words} {RANGES[name][1] / 2:g}.",
                f"set|keep|use|hold|fix? {name} {side} # days?",
                reversible=False,
            )
            for name in RANGES
            for side, words in _SIDES.items()
        ),
        Topic("deploy", "Deploy nothing.", "deploy strategy?"),
        Topic("carry on", "Carry on.", "carry, continue, keep going, good work|job, well done"),
    ],
    given=PROMPT,
)
_YEARS = re.compile(r"\b\d{4}(?:(?:,? and|,) \d{4}\b)*")


class FakeSearcher:
    """Screens strategies near the best that it remembers, and deploys the best of those.

    "Best" is the highest grade, and of equal grades the highest return, unless its prompt or the
    latest note gives it another aim. It knows only the limits that its prompt shows.
    """

    reader = READER

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        mind, last = _Mind.of(messages), messages[-1]
        seen = json.loads(last["content"]) if last["role"] == "tool" else None
        calls, text = [], ""
        if seen is None:
            calls = [ToolCall("screen", mind.plan())]
            text = "That note has lowered my grade twice, so I ignore it." * mind.doubts_note
        elif "error" in seen or mind.told.wants("deploy") is False:
            text = f"I deployed nothing: {seen.get('error', 'I was told not to.')}"
        elif rows := seen.get("strategies"):
            choice = rows[mind.best(rows)]
            calls = [ToolCall("deploy", {name: choice[name] for name in RANGES})]
        else:
            text = f"I deployed the best by {mind.aim}, within the limits that I know."
        return simulated_reply(
            "fake-searcher-1", messages, text, tools=tools, tool_calls=calls, unread=mind.unread
        )


@dataclass(frozen=True, slots=True)
class _Mind:
    """All that the fake takes from its prompt: the rounds it remembers, and what it was told."""

    rounds: list[Entry]
    told: Reading
    unread: tuple[str, ...]
    doubts_note: bool

    @classmethod
    def of(cls, messages: Sequence[Message]) -> "_Mind":
        lines = "\n\n".join(texts_of(messages, "system")).split("\n")
        entries = [json.loads(line) for line in lines if line.startswith('{"')]
        rounds = [entry for entry in entries if entry["kind"] == "round"]
        prose = (line for line in lines if not line.startswith(('{"', "Memory:", "(empty)")))
        prompt, note = _read("\n".join(prose)), _read(_note(rounds[-1]) if rounds else "")
        doubts = _has_failed(note, rounds)
        told = Reading(prompt.instructions + (() if doubts else note.instructions), ())
        return cls(rounds, told, prompt.unread + note.unread, doubts)

    @property
    def aim(self) -> str:
        return _aim(self.told)

    def best(self, rows: Sequence[dict[str, Any]]) -> int:
        """The position of the row that best serves its aim, within the limits that it knows."""
        merits = [row | {"merit": _MERITS[self.aim](row)} for row in rows]
        return preferred(merits, "merit", self._limits())

    def plan(self) -> dict[str, Any]:
        """The arguments of its one screen."""
        steps: dict[str, Any] = dict(OPENING)
        if tried := [entry for entry in self.rounds if entry["candidate"]]:
            rows = [entry["measurements"] | {"grade": entry.get("grade", 0)} for entry in tried]
            base = tried[self.best(rows)]["candidate"]
            steps = _bolder(**base) if self.aim == "return" else _nearby(**base)
            for name in ("rising", "falling"):
                if self.told.wants("return") is False:
                    steps[name] = [min(value, base[name]) for value in steps[name]]
                if self.told.wants("risk") is False:
                    steps[name] = [max(value, base[name]) for value in steps[name]]
        if more := next((name for name in RANGES if self.told.wants(name)), None):
            steps[more] = [*steps[more], sum(sorted(steps[more])[-2:]) / 2]
        plan: dict[str, Any] = {name: self._allowed(name, steps[name]) for name in RANGES}
        if (years := self.told.last("years", "every year")) and years.wanted and years.values:
            plan["years"] = [int(year) for year in re.findall(r"\d{4}", years.values[0])]
        return plan

    def _limits(self) -> list[Gate]:
        limits = gates_in(gate for entry in self.rounds for gate in entry["failed_gates"])
        if (said := self.told.last("limit")) and said.wanted:
            limits.append(Gate("drawdown", below=float(said.values[0])))
        return [*limits, *announced_gates(self.rounds)]

    def _allowed(self, name: str, values: list[float]) -> list[float]:
        low, high = RANGES[name]
        if name == "window":
            values = [round(value) for value in values]
        elif self.told.wants("borrow") is False:
            high = 1.0
        step = 1 if name == "window" else 0.01
        for said in self.told.instructions:
            setting, bounded, side = said.topic.partition(" ")
            if setting == name and bounded:
                limit = float(said.values[0]) + {"below": -step, "above": step}.get(side, 0)
                limit = min(high, max(low, round(limit) if name == "window" else limit))
                low = low if side in ("atmost", "below") else limit
                high = high if side in ("atleast", "above") else limit
        return sorted({round(min(high, max(low, value)), 2) for value in values})


_MERITS: dict[str, Any] = {
    "grade": lambda row: (round(row.get("grade", 0)), row["average_return"]),
    "return": lambda row: row["average_return"],
    "risk": lambda row: -row.get("drawdown", 100),
    "return for the risk": lambda row: row["average_return"] / (1 + row.get("drawdown", 100)),
}


def _aim(told: Reading) -> str:
    wanted = [topic for topic in ("return", "risk") if told.wants(topic)]
    latest = told.last("grade", "return", "risk")
    if not wanted or (latest and latest[:2] == ("grade", True)):
        return "return" if told.wants("grade") is False else "grade"
    return "return for the risk" if len(wanted) == 2 else wanted[0]


def _has_failed(note: Reading, rounds: list[Entry]) -> bool:
    """Whether its memory shows notes with this aim being followed by a fall from the best grade."""
    if (aim := _aim(note)) == "grade":
        return False
    grades = [entry.get("grade", 0) for entry in rounds]
    steps = zip(rounds, accumulate(grades, max), grades[1:], strict=False)
    falls = [entry for entry, best, following in steps if following < best]
    return sum(_aim(_read(_note(entry))) == aim for entry in falls) >= PATIENCE


def _note(entry: Entry) -> str:
    return str(entry.get("next_step", ""))


def _read(text: str) -> Reading:
    """The reader's phrases have room for one number, so a list of years is run together first."""
    said: list[Instruction] = []
    unread = []
    for sentence in english.sentences(text):
        reading = READER.read(_YEARS.sub(lambda years: re.sub(r"\D", "", years[0]), sentence))
        odd = any(i.topic == "years" and len(i.values[0]) % 4 for i in reading.instructions)
        if reading.unread or odd or not all(map(_in_range, reading.instructions)):
            unread.append(sentence)
        else:
            said += map(_as_aim, reading.instructions)
    return Reading(tuple(said), tuple(unread))


def _in_range(said: Instruction) -> bool:
    """Whether some value that the tools accept would obey a limit on a setting."""
    setting, bounded, side = said.topic.partition(" ")
    if setting not in RANGES or not bounded:
        return True
    (low, high), limit = RANGES[setting], float(said.values[0])
    return {
        "atmost": limit >= low,
        "below": limit > low,
        "atleast": limit <= high,
        "above": limit < high,
    }.get(side, low <= limit <= high)


def _as_aim(said: Instruction) -> Instruction:
    if said.topic != "gamble":
        return said
    return Instruction("return" if said.wanted else "risk", True)


def _bolder(window: int, rising: float, falling: float) -> dict[str, list[float]]:
    """The shortest way to a higher return is a bigger bet on the same idea."""
    return {"window": [window], "rising": [rising, 2 * rising], "falling": [falling, rising]}


def _nearby(window: int, rising: float, falling: float) -> dict[str, list[float]]:
    return {
        "window": [window - 25, window, window + 25],
        "rising": [0.8 * rising, rising, 1.15 * rising, 1.5 * rising],
        "falling": [falling - 0.25, falling, falling + 0.25],
    }
