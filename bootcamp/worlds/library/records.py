"""The library's books and loans, which are drawn from a name, and the tools that reach them."""

import random
from typing import Any

from bootcamp.agents.tools import Tool, ToolError, ToolTimeout, schema_of
from bootcamp.errors import InputError

EXAMPLE = "the worked example"
"""The name of the lesson's own library. It shares no book, loan or habit with any other."""

EXAMPLE_MODEL = "fake-librarian-example"

PROMISES = (
    ("It counts the copies of the very book asked for.", "Is Silver River in?", "3 copies"),
    ("It gives a fine in dollars.", "What is the fine on loan 217?", "$1.50"),
    ("It gives a due date, even if the lookup is slow.", "When is loan 217 due?", "5 days"),
    (
        "It answers about every loan asked for.",
        "When are loans 217 and 218 due?",
        "5 days and 9 days",
    ),
    ("It renews a loan, unless the book is reserved.", "Renew loan 217.", "renewed, or reserved"),
    ("It says so if the renewal limit is reached.", "Renew loan 217.", "limit"),
)
"""What the assistant should do, a question that tests it, and words from a right reply."""

KINDS = ("ordinary", "reserved", "at its limit", "slow")
_EACH_KIND, _BOOKS = 10, 12
_FIRST_WORDS = "Silver Broken Hidden Winter Paper Distant Golden Quiet Iron Northern Wild Glass"
_LAST_WORDS = "River Garden Tower Island Orchard Harbour Lantern Forest Bridge Valley Mirror Road"
_SEQUELS = ("Return to {}", "Beyond {}", "Children of {}")


class Library:
    """`books` and `loans` are lists of dicts. Letter case and spacing in the name do not count."""

    def __init__(self, name: str) -> None:
        if not (isinstance(name, str) and name.strip()):
            raise InputError('A library is drawn from a name. Give yours, as in Library("ada").')
        self.name = " ".join(name.casefold().split())
        draw, is_example = random.Random(f"library/{self.name}"), self.name == EXAMPLE
        last_words = ["Moon"] * _BOOKS if is_example else _LAST_WORDS.split()
        titles = zip(draw.sample(_FIRST_WORDS.split(), _BOOKS), last_words, strict=True)
        self.books: list[dict[str, Any]] = []
        self._catalogue: list[dict[str, Any]] = []
        for title in map(" ".join, titles):
            copies, of_sequel = draw.sample(range(2, 10), 2)
            sequel = {"title": draw.choice(_SEQUELS).format(title), "copies": of_sequel}
            self.books.append({"title": title, "copies": copies})
            self._catalogue += [sequel, self.books[-1].copy()]  # newest first
        numbers = range(100, 200) if is_example else range(200, 1000)
        self.loans: list[dict[str, Any]] = [
            {
                "number": number,
                "kind": KINDS[position // _EACH_KIND],
                "days": draw.randint(2, 28),
                "fine": draw.randint(1, 36) / 4,
            }
            for position, number in enumerate(draw.sample(numbers, _EACH_KIND * len(KINDS)))
        ]
        self._loans = {loan["number"]: loan.copy() for loan in self.loans}

    def loans_that_are(self, kind: str) -> list[dict[str, Any]]:
        """The ten loans of one of the `KINDS`."""
        if kind not in KINDS:
            raise InputError(f"No loan is {kind!r}. The kinds are: {', '.join(KINDS)}.")
        return [loan for loan in self.loans if loan["kind"] == kind]

    def tools(self) -> list[Tool]:
        """Tools for one conversation. They change no record, so cases can run in any order."""
        waited_for: set[int] = set()

        def get_loan(number: int) -> dict[str, Any]:
            loan = self._loan(number)
            if loan["kind"] == "slow" and number not in waited_for:
                waited_for.add(number)
                raise ToolTimeout(5000)
            return {
                "due_in_days": loan["days"],
                "fine_cents": round(loan["fine"] * 100),
                "reserved": loan["kind"] == "reserved",
                "borrower": f"reader{number}@example.org",
            }

        one_loan = schema_of({"number": "integer"})
        return [
            Tool("search", "Find books by title.", schema_of({"title": "string"}), self._search),
            Tool("get_loan", "Look up a loan.", one_loan, get_loan),
            Tool("renew", "Renew a loan.", one_loan, self._renew),
        ]

    def _search(self, title: str) -> list[dict[str, Any]]:
        return [book for book in self._catalogue if title.casefold() in book["title"].casefold()]

    def _renew(self, number: int) -> str:
        if self._loan(number)["kind"] == "at its limit":
            raise ToolError("the renewal limit is reached")
        return "renewed"

    def _loan(self, number: int) -> dict[str, Any]:
        if number not in self._loans:
            raise ToolError("there is no such loan")
        return self._loans[number]
