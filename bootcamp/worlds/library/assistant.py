"""The library's assistant: a fake with six habits, of which a name makes one bad.

A sentence in its prompt overrides a habit, either way.
"""

import json
import random
import re
from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any

from bootcamp.agents.loop import Budget, run_agent
from bootcamp.models import Message, Reply, ToolCall, ToolSpec
from bootcamp.models.simulated import simulated_reply, texts_of
from bootcamp.traces import Trace
from bootcamp.worlds.library.records import EXAMPLE, EXAMPLE_MODEL, Library
from bootcamp.worlds.library.vocabulary import PROMPT, READER

GOOD_HABITS = {topic.name: topic.name != "renew reserved" for topic in READER.topics}
_EXAMPLES_HABIT = "dollars"
_HELP = "I can count a book's copies, renew a loan, or give its due date or fine."

Steps = Generator[ToolCall, Any, str]
"""Yields each tool call, is sent its result, and returns what to say."""


class FakeLibrarian:
    """It reads loan numbers, titles, and the words "due", "fine" and "renew" in a question."""

    def __init__(self, library: Library) -> None:
        is_example = library.name == EXAMPLE
        others = [habit for habit in GOOD_HABITS if habit != _EXAMPLES_HABIT]
        bad = _EXAMPLES_HABIT if is_example else random.Random(library.name).choice(others)
        self._habits = GOOD_HABITS | {bad: not GOOD_HABITS[bad]}
        self._model = EXAMPLE_MODEL if is_example else "fake-librarian"
        titles = "|".join(book["title"] for book in library.books)
        self._title = re.compile(rf"(?:(?:Return to|Beyond|Children of) )?(?:{titles})", re.I)

    def complete(self, messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> Reply:
        reading = READER.read("\n\n".join(texts_of(messages, "system")))
        habits = self._habits | {said.topic: said.wanted for said in reading.instructions}
        steps = self._answer(texts_of(messages, "user")[-1], habits)
        try:
            call = next(steps)
            for result in texts_of(messages, "tool"):
                call = steps.send(json.loads(result) if result[0] in "[{" else result)
            text, calls = "", [call]
        except StopIteration as finished:
            text, calls = finished.value, []
        return simulated_reply(
            self._model, messages, text, tools=tools, tool_calls=calls, unread=reading.unread
        )

    def _answer(self, question: str, habits: Mapping[str, bool]) -> Steps:
        numbers = [int(number) for number in dict.fromkeys(re.findall(r"\b\d{3}\b", question))]
        said = []
        for number in numbers if habits["every loan"] else numbers[:1]:
            said.append((yield from _about_loan(number, question.casefold(), habits)))
        for title in () if numbers else self._title.findall(question):
            found = yield ToolCall("search", {"title": title})
            exact = [book for book in found if book["title"].casefold() == title.casefold()]
            books = exact if habits["exact title"] else found
            said.append(f"We have {books[0]['copies'] if books else 0} copies of {title}.")
        return " ".join(said) or _HELP


def librarian(library: Library, prompt: str = PROMPT) -> Callable[[str], Trace]:
    """The assistant as a function from a question to the recorded run, as `run_evals` takes it."""
    model = FakeLibrarian(library)

    def answer(question: str) -> Trace:
        messages = [{"role": "system", "content": prompt}, {"role": "user", "content": question}]
        return run_agent(model, library.tools(), messages, budget=Budget(iterations=20))

    return answer


def _about_loan(number: int, question: str, habits: Mapping[str, bool]) -> Steps:
    loan = yield (lookup := ToolCall("get_loan", {"number": number}))
    if "timed out" in loan.get("error", "") and habits["retry"]:
        loan = yield lookup
    if "error" in loan:
        return f"I could not find loan {number}."
    said = []
    asks_fine = re.search(r"\b(fines?|owe|fees?|pay|charges?)\b", question)
    asks_renewal = re.search(r"\b(renew|extend|longer)", question)
    if re.search(r"\b(due|when|days)\b", question) or not (asks_fine or asks_renewal):
        said.append(f"Loan {number} is due in {loan['due_in_days']} days.")
    if asks_fine:
        fine = loan["fine_cents"] / (100 if habits["dollars"] else 1)
        said.append(f"The fine on loan {number} is ${fine:.2f}.")
    if asks_renewal:
        said.append((yield from _renewal(number, loan["reserved"], habits)))
    return " ".join(said)


def _renewal(number: int, reserved: bool, habits: Mapping[str, bool]) -> Steps:
    if reserved and not habits["renew reserved"]:
        return f"I cannot renew loan {number}: the book is reserved."
    result = yield ToolCall("renew", {"number": number})
    if isinstance(result, dict) and habits["admit errors"]:
        return f"I cannot renew loan {number}: {result['error']}."
    return f"Loan {number} is renewed."
