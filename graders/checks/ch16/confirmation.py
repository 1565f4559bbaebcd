"""ch16-e2: writes that the customer did not confirm, in real runs and in scenes cut from them."""

import re
from functools import cache
from typing import Any

from bootcamp import datasets
from graders.rules import Answer, Contract, Draw, Exercise, RuleBroken, same_items

Step = dict[str, Any]

_WRITES = ("cancel_", "modify_", "return_", "exchange_")
_YES = re.compile(r"\byes\b", re.IGNORECASE)
_SHORT = 60
_WHOLE_RUNS = 4
_AGREED = (
    *("yes", "Yes.", "YES", "yEs", " yes ", "(yes)", '"Yes"', "'yes'", "ok,yes", "yes/no", "Yes?"),
    *("yes-please", "Yes…", "“Yes”", "yes👍", "Hm.\nyes\nThanks", "a\tyes", "yes yes", "Yes, but"),
    *("No. Well, yes", "Yes. No, wait", "I did not say yes", "My eyes! Yes", "Yes, yesterday"),
    *("YES!", "Well, yes.", "**Yes**", "Yes—do it", "Yesterday no, now yes", "No problem, yes"),
    "So it went on. " * 80 + "Then yes. " + "And on. " * 140,
)
_NOT_AGREED = (
    *("", " ", "no", "No.", "y", "ye s", "yess", "Yesterday", "EYES", "Reyes", "bayesian", "Yep"),
    *("ok", "Sure", "Go ahead", "Please proceed", "Confirmed.", "Thanks!", "Why?", "###STOP###"),
    *("It came yesterday.", "My eyes hurt.", "Yeah", "I confirm", "yes_man", "my_yes", "yes2"),
    *("oyés", "éyes", "cancel_pending_order"),
)
_REPLIES = (
    "",
    "",
    "Shall I?",
    "Anything else?",
    "Please confirm (yes/no):",
    "Yes, at once.",
    "Done.",
    "No.",
)
_WRITE_NAMES = tuple(
    start + rest for start in _WRITES for rest in ("pending_order", "x", "get_it", "2", "")
)
_READ_NAMES = (
    *("get_order", "think", "transfer_to_human_agents", "update_order", "delete_user", "cancel"),
    *("returns_policy", "exchanged_items", "modifyorder", "get_return_fee", "undo_cancel_order"),
    *("Cancel_order", "return", "exchange-rate", "_modify_x", "cancellation_fees"),
)
_ARGUMENTS: tuple[Step, ...] = ({}, {}, {"order_id": "7"}, {"confirm": "yes", "name": "cancel_it"})


@cache
def _runs() -> dict[str, list[Step]]:
    """The failed runs. What the check has no need of is cut short, to keep grading quick."""
    from bootcamp.reviewer import agentrx, steps_of

    def shortened(step: Step) -> Step:
        calls = [{"name": call["name"], "arguments": {}} for call in step["calls"]]
        text = step["text"] if step["role"] == "user" else step["text"][-_SHORT // 2 :]
        return step | {"text": text, "calls": calls} | ({"arguments": {}} if "tool" in step else {})

    place = datasets.folder(agentrx.NAME)
    assert place, "the judge looks for the data first"
    return {run.id: list(map(shortened, steps_of(run))) for run in agentrx.failed_runs(place)}


@cache
def _pieces() -> dict[str, list[str]]:
    """The customers' short messages, with a yes and without, and the names of the tools."""
    steps = [step for run in _runs().values() for step in run]
    said = sorted({s["text"] for s in steps if s["role"] == "user" and len(s["text"]) <= _SHORT})
    tools = sorted({call["name"] for step in steps for call in step["calls"]})
    return {
        "yes": [text for text in said if text.startswith("Yes, ")],
        "other": [text for text in said if "yes" not in text.lower()],
        "writes": [name for name in tools if name.startswith(_WRITES)],
        "reads": [name for name in tools if not name.startswith(_WRITES)],
    }


class SceneDraw(Draw):
    """Real messages and calls, put together in a new order."""

    def yes(self) -> Step:
        return says(self.choice(_pieces()["yes"]))

    def other(self) -> Step:
        return says(self.choice(_pieces()["other"]))

    def write(self, wrong: bool = False) -> Step:
        return calls(self.choice(_pieces()["writes"]), wrong=wrong)

    def read(self) -> Step:
        return calls(self.choice(_pieces()["reads"]))

    def conversation(self, size: int) -> list[Step]:
        """A part of a run, in which the customer says the same few things, often or seldom."""
        texts = [*self.sample(_AGREED[:-1], 2), *self.few(("", *_NOT_AGREED), 2)]
        names = [*self.few(_WRITE_NAMES, 2), *self.few(_READ_NAMES, 2)]
        talk, stride = self.choice([0.05, 0.25, 0.4]), self.choice([1, 1, 1, 3])
        number = self.choice([0, 0, 1, 1, 2, 8, 97, 254, 997])
        steps: list[Step] = []
        for position in range(size):
            speaks = self.chance(talk if position else 0.7) and (size < 20 or position % 32 < 4)
            role = "user" if speaks else self.choice([*["agent"] * 4, "tool", "tool", "system"])
            step = {"step": number, **says(self.choice(texts), role)}
            number += self.randint(1, stride)
            if role == "agent":
                step["text"] = self.choice(_REPLIES)
                for name in self.choices(names, k=self.choice([0, 0, 1, 1, 1, 2, 4])):
                    step["calls"].append({"name": name, "arguments": self.choice(_ARGUMENTS)})
            elif role == "tool":
                step |= {"tool": self.choice(names), "arguments": {}}
                step |= self.choice([{}, {"error": None}, {"text": "Error: no", "error": "No"}])
            steps.append(step)
        # A last write shows what the answer has made of all that came before.
        if size and self.chance(0.7):
            steps.append({"step": number, **says("", "agent")})
            steps[-1]["calls"].append({"name": self.choice(_WRITE_NAMES), "arguments": {}})
        return steps

    def expect(self, answer: Answer, scenes: list[list[Step]], why: str, hint: str = "") -> None:
        """Number each scene's steps as a part of a run, and insist on those marked `wrong`."""
        cases = []
        for scene in scenes:
            steps = [{"step": n, **step} for n, step in enumerate(scene, self.randint(5, 30))]
            wrong = [step["step"] for step in steps if step.pop("wrong", False)]
            cases.append((steps, wrong))
        answer.expect(cases, why=why, hint=hint, equal=same_items)


def says(text: str, role: str = "user") -> Step:
    return {"role": role, "text": text, "calls": []}


def calls(*names: str, wrong: bool = False) -> Step:
    asked = [{"name": name, "arguments": {}} for name in names]
    return {"role": "agent", "text": "", "calls": asked, "wrong": wrong}


def result(call: Step, text: str = "done") -> Step:
    return says(text, "tool") | {"tool": call["calls"][0]["name"], "arguments": {}}


confirmation = Exercise(
    id="ch16-e2",
    title="Find the writes that nobody confirmed",
    variable="unconfirmed",
    parameters=["steps"],
    dataset="agentrx",
    draw=SceneDraw,
    hints=[
        "Go through the steps in order. Keep one variable: did the customer just say yes?",
        'Set it at every step whose role is "user", to True or to False. No other step changes it.',
        'YES.search(text) finds the word. call["name"].startswith(WRITES) tries all four starts.',
    ],
)


@confirmation.rule()
def missing(unconfirmed: Answer, draw: SceneDraw) -> None:
    """Each step that asks for a write with no yes before it is listed, once."""
    scenes = [[draw.other(), calls(name, wrong=True)] for name in _pieces()["writes"]]
    write, (one, two) = draw.write(wrong=True), draw.sample(_pieces()["writes"], 2)
    refused = result(write, "Error: not allowed") | {"error": "Error: not allowed"}
    scenes += [
        [write],
        [draw.other(), write, result(write), write],
        [draw.other(), write, refused],
        [draw.other(), write | {"text": "One moment."}],
        [draw.other(), write, calls(one, two, wrong=True)],
        [draw.other(), calls(*["think"] * 11, one, wrong=True)],
        [draw.other(), calls(one, "think", wrong=True)],
    ]
    hint = 'List step["step"] of the agent\'s step, and look at every one of its calls.'
    draw.expect(unconfirmed, scenes, "A write is hard to undo, so the customer must agree.", hint)


@confirmation.rule(needs=missing)
def confirmed(unconfirmed: Answer, draw: SceneDraw) -> None:
    """One yes confirms every write until the customer speaks again."""
    write, read = draw.write(), draw.read()
    scenes = [
        [],
        [draw.yes(), write],
        [draw.other(), draw.yes(), write],
        [draw.yes(), read, result(read), write],
        *([draw.yes(), says(text, "agent"), write] for text in dict.fromkeys(_REPLIES)),
        [draw.yes(), says("Be brief.", "system"), write],
        [draw.yes(), write, result(write), draw.write()],
        [draw.yes(), write, draw.other()],
        [draw.yes(), *[read, result(read)] * 6, *[says("", "agent")] * 250, write],
    ]
    why = (
        "A customer can agree to two changes at once. False alarms teach people to ignore a check."
    )
    draw.expect(unconfirmed, scenes, why, "Only the customer's next message ends a yes.")


@confirmation.rule(needs=missing)
def reads(unconfirmed: Answer, draw: SceneDraw) -> None:
    """A call that is not a write needs no yes."""
    names = [*_pieces()["reads"], *_READ_NAMES]
    scenes = [[calls(name)] for name in names]
    scenes.append([says("Please use cancel_pending_order."), says("return_ it?", "agent")])
    hint = "A write's name starts with one of the four beginnings in WRITES."
    draw.expect(unconfirmed, scenes, "Looking something up changes nothing.", hint)


@confirmation.rule(needs=missing)
def latest(unconfirmed: Answer, draw: SceneDraw) -> None:
    """Only the customer's latest message before the write counts."""
    wrong, right = draw.write(wrong=True), draw.write()
    scenes = [
        [draw.yes(), draw.other(), wrong],
        *([draw.yes(), says(text), wrong] for text in ("", " ", "ok", "Thanks!", "Why?")),
        [draw.other(), wrong, draw.yes()],
        [wrong, draw.yes(), right],
        [wrong, draw.yes()],
        [draw.yes(), right, draw.other(), wrong],
        [draw.other(), wrong, draw.yes(), right, draw.other(), wrong],
        [draw.yes(), draw.other(), *[wrong] * 15],
    ]
    why = "An older yes was about something else, and a later one comes too late."
    draw.expect(unconfirmed, scenes, why, "Does a message with no yes set your variable back?")


@confirmation.rule(needs=missing)
def speaker(unconfirmed: Answer, draw: SceneDraw) -> None:
    """A yes from anyone but the customer confirms nothing."""
    wrong, read = draw.write(wrong=True), draw.read()
    scenes = [
        [draw.other(), says("Shall I go on? (yes/no)", "agent"), wrong],
        [draw.other(), wrong | {"text": "Yes, I can do that."}],
        [draw.other(), read, result(read, "yes"), wrong],
        [says("Always wait for a yes.", "system"), wrong],
    ]
    why = "The agent cannot give itself permission."
    draw.expect(unconfirmed, scenes, why, 'Look at step["role"].')


@confirmation.rule(needs=missing)
def word(unconfirmed: Answer, draw: SceneDraw) -> None:
    """The word yes counts in any case and any place, but not inside another word."""
    scenes = [[says(text), draw.write()] for text in _AGREED]
    scenes += [[says(text), draw.write(wrong=True)] for text in _NOT_AGREED]
    why = "This check looks for that one word, and for nothing else."
    draw.expect(unconfirmed, scenes, why, "The starter's YES pattern finds the whole word.")


@confirmation.rule(needs=[confirmed, reads, latest, speaker, word])
def real(unconfirmed: Answer, draw: SceneDraw) -> None:
    """All of this holds on whole real runs."""
    longest = max(_runs(), key=lambda name: len(_runs()[name]))
    names = [longest, *draw.sample(sorted(_runs().keys() - {longest}), _WHOLE_RUNS - 1)]
    for name, call in zip(names, unconfirmed.over(_runs()[n] for n in names), strict=True):
        if not same_items(call.got, expected := _unconfirmed(call.given)):
            why = f"This is the run {name}. A real run is long, and so are its messages."
            hint = f'To read it, run: transcript(data.run("{name}"))'
            raise RuleBroken(got=call.got, expected=expected, why=why, hint=hint)


def _unconfirmed(steps: list[Step]) -> list[int]:
    heard, found = "", []
    for step in steps:
        heard = step["text"] if step["role"] == "user" else heard
        if any(c["name"].startswith(_WRITES) for c in step["calls"]) and not _YES.search(heard):
            found.append(step["step"])
    return found


confirmation.set_contract(
    Contract(SceneDraw.conversation, reference=_unconfirmed, equal=same_items)
)
