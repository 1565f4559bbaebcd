"""ch07-e3: a stricter pass condition."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bootcamp import evals
from bootcamp.evals import grounding
from graders.checks.ch07.draws import Given, cited_answer
from graders.checks.ch07.hits import NAMES
from graders.rules import Answer, Contract, Draw, Exercise

THINGS = ("invoices", "backups", "drafts", "tickets", "exports", "sessions", "reports", "alerts")
VERBS = ("deleted", "archived", "reviewed", "locked", "renewed", "copied", "signed", "merged")
SMALL_PRINT = (
    ", unless a platform owner grants written exemption during some open security incident "
    "affecting paying customers across several regions worldwide"
)


@dataclass(frozen=True, slots=True)
class Fact:
    """A sentence from the document called `source`."""

    source: str
    things: str
    verb: str
    figure: int
    tail: str = ""

    def __str__(self) -> str:
        return f"{self.things.title()} are {self.verb} after {self.figure} days{self.tail}."

    def reworded(self) -> str:
        """The same terms, in another order and with other common words."""
        return f"After {self.figure} DAYS, the {self.things} will be {self.verb}!"

    def shortened(self) -> str:
        return f"{self.figure} days."

    def but(self, figure: int) -> "Fact":
        return replace(self, figure=figure)


class Facts(Draw):
    def facts(self, *sizes: int) -> list[Fact]:
        """The sentences of documents of these sizes. No two share a thing, verb or figure."""
        names = self.sample(NAMES, len(sizes))
        sources = [name for name, size in zip(names, sizes, strict=True) for _ in range(size)]
        figures = self.sample(range(11, 100), len(sources))
        return list(map(Fact, sources, self.shuffled(THINGS), self.shuffled(VERBS), figures))


def library(*facts: Fact) -> dict[str, str]:
    """The documents that these facts are the sentences of."""
    names = dict.fromkeys(fact.source for fact in facts)
    return {name: " ".join(str(f) for f in facts if f.source == name) for name in names}


strictness = Exercise(
    id="ch07-e3",
    title="A stricter pass condition",
    variable="strict",
    parameters=["sources", "answer", "documents"],
    forbids=[grounding.Grounded, grounding.claims],
    draw=Facts,
    hints=[
        "Write a helper first: does this document support this sentence? For sets, `a <= b` says "
        "that everything in `a` is also in `b`.",
        "Picture a grid of sentences against citations, ticked where one supports the other. "
        "Every row needs a tick, and so does every column.",
    ],
)


def _given(needs: list[Fact], says: Sequence[object], cites: list[Fact], *facts: Fact) -> Given:
    """The documents hold `facts`; the right sources and the citations are named by their facts."""
    answer = {"text": " ".join(map(str, says)), "citations": [*library(*cites)], "refused": False}
    return [*library(*needs)], answer, library(*facts)


def _expect(strict: Answer, verdict: bool, inputs: list[Given], why: str, hint: str) -> None:
    strict.expect(((given, verdict) for given in inputs), why=why, hint=hint)


@strictness.rule()
def honest(strict: Answer, draw: Facts) -> None:
    """Supported answers pass: quoted, shortened, reordered, or drawn from several documents."""
    a, a2, a3, b, c = facts = draw.facts(3, 1, 1)
    inputs = [
        _given([a], [said], [a], a) for said in (a, a.shortened(), a.reworded(), f"{a.figure}.")
    ]
    inputs += [
        _given([a], [a2], [a], *facts),
        _given([a], [a3, a3], [a], *facts),
        # The sentence that looks most like the answer is not the one that supports it.
        _given([a], [a], [a], a.but(a2.figure), replace(a, tail=SMALL_PRINT)),
        _given([a], [a2.reworded(), a], [a], *facts),
    ]
    wordy = f"It is often the {a.things} that will be {a.verb}, and it is after {a.figure} days."
    inputs.append(_given([a], [wordy], [a], a))
    inputs.append(_given([a], [a], [a], *[Fact(a.source, "a", "b", 1)] * 25, a))
    why = "A condition that fails honest answers sends you looking for faults that are not there."
    hint = "Do you cut with `sentences`, compare sets of `terms`, and return exactly True?"
    _expect(strict, True, inputs, why, hint)
    inputs = [_given([a, b], [b], [b], *facts), _given([a], [a, b], [b, a], *facts)]
    for cited in ([a, b, c], [b, c, a], [c, a, b]):
        inputs += [_given([a], [a, b, c], cited, *facts), _given(cited, [a], [a], *facts)]
    many = draw.facts(*[1] * 8)
    inputs += [_given([a, b], [a, b], [a, b], *facts), _given(many[-1:], many, many, *many)]
    hint = "One right source is enough, and any cited document may support a sentence."
    _expect(strict, True, inputs, why, hint)
    copy = replace(a, source=b.source)
    sources, quote, documents = _given([a], [a], [a], a)
    twice = sources, quote | {"citations": sources * 2}, documents
    hint = "Two citations may support the same sentence. Do you stop at the first that does?"
    _expect(strict, True, [_given([a], [a], [a, copy], a, copy), twice], why, hint)


@strictness.rule()
def refusals(strict: Answer, draw: Facts) -> None:
    """With no sources only a refusal passes; with sources, a refusal fails."""
    (a,) = draw.facts(1)
    refusal = {"text": "I cannot answer that.", "citations": [], "refused": True}
    sources, quote, documents = _given([a], [a], [a], a)
    strict.expect(
        [
            (([], refusal, documents), True),
            ((sources, refusal, documents), False),
            ((sources, quote | {"refused": True}, documents), False),
            (([], quote, documents), False),
            (([], refusal | {"text": str(a)}, documents), True),
            (([], refusal | {"refused": False}, documents), False),
            (([], refusal | {"refused": False, "text": ""}, documents), False),
        ],
        why="The weak condition got refusals right, and a stricter one must keep that.",
        hint="Do you settle refusals before you look for support?",
    )


@strictness.rule(needs=honest)
def source(strict: Answer, draw: Facts) -> None:
    """An answer must cite one of the right sources."""
    a, b = draw.facts(1, 1)
    inputs = [_given([a], [b], [b], a, b), _given([a], [a], [], a), _given([a], [], [], a)]
    # One name is a part of the other, or differs only in case, either way round.
    for name in (f"{a.source}-old", a.source.title()):
        old = replace(b, source=name)
        inputs += [_given([a], [old], [old], a, old), _given([old], [a], [a], a, old)]
    why = "A faithful quotation from the wrong document does not answer the question."
    _expect(strict, False, inputs, why, "Did you keep the weak condition's own test?")


@strictness.rule(needs=honest)
def misquote(strict: Answer, draw: Facts) -> None:
    """One unsupported term, in any sentence, fails the answer."""
    a, a2 = draw.facts(2)
    long, false = replace(a, tail=SMALL_PRINT), a.but(a.figure + 100)
    inputs = [_given([a], [lie], [a], a) for lie in (false, a.but(a.figure // 10))]
    sources, said, documents = inputs[1]
    inputs[1] = sources, said | {"citations": sources * 2}, documents
    # One sentence in 31, or one term in 205, is lost in a share that is rounded.
    endless = replace(a, tail="".join(f" v{n}" for n in range(201)))
    inputs.append(_given([a], [endless.but(false.figure)], [a], endless))
    inputs += [
        _given([a], says, [a], a, a2) for says in ([a2, false], [false, a2], [*[a] * 30, false])
    ]
    inputs += [
        _given([a], [replace(a, verb="sold")], [a], a),
        *(
            _given([a], [replace(a, verb=f"{no} {a.verb}")], [a], a)
            for no in ("never", "not", "all")
        ),
        _given([a], [long], [a], a),
        # Each is in the document letter for letter, but starts or ends inside a word.
        # A true sentence comes with it, so that the citation is not idle.
        *(_given([a], [false, part], [a], false) for part in (a.shortened(), str(false)[:-7])),
    ]
    why = "Nearly every word of a dangerous answer is right."
    hint = "Must all the terms match, as whole words, in every sentence of the answer?"
    _expect(strict, False, inputs, why, hint)


@strictness.rule(needs=honest)
def stitched(strict: Answer, draw: Facts) -> None:
    """A sentence's terms must all come from one sentence of one cited document."""
    a, a2, b = draw.facts(2, 1)
    old = replace(b, source=f"{a.source}-old")
    inputs = [
        _given([a], [a.but(a2.figure)], [a], a, a2),
        _given([a], [a, b, a.but(b.figure)], [a, b], a, b),
        _given([a], [a, b], [a], a, b),
        _given([a], [f"{str(a)[:-1]} and {a2}"], [a], a, a2),
        _given([a, b], [a, b], [a], a, b),
        _given([a], [a, old], [a], a, old),
    ]
    # With no full stops, documents that are joined run together into one sentence.
    sources, said, documents = inputs[1]
    inputs[1] = sources, said, {name: text.rstrip(".") for name, text in documents.items()}
    sources, said, documents = inputs[0]
    for end in ("! ", "? ", ".\n"):
        inputs.append((sources, said, {a.source: documents[a.source].lower().replace(". ", end)}))
    why = "Words from two true sentences can make a false one, and readers check only citations."
    hint = "Do you cut the document into sentences too? Do you search only the cited documents?"
    _expect(strict, False, inputs, why, hint)
    marked = replace(a, tail=' (v2.5); or, "never":\nsee on-call/FAQ.md, and ask')
    why = "This is one sentence, for all the marks in it, and the answer quotes it."
    _expect(strict, True, [_given([a], [marked], [a], marked)], why, "Do you cut with `sentences`?")


@strictness.rule(needs=(honest, misquote, stitched))
def padding(strict: Answer, draw: Facts) -> None:
    """Every citation must support a sentence. One that names no document supports none."""
    a, b, c, *rest = facts = draw.facts(*[1] * 8)
    inputs = [
        _given([a], [a, b, *rest], [a, b, *rest, c], *facts),
        _given([a], [a], [a, b], a, b),
        _given([a], [a], [b, a], a),
        _given([a], [a], [a, b], a),
        _given([a], [a, b], [c, a, b], a, b, c),
        _given([a], [a, b], [a, c, b], a, b, c),
        _given([a], [b], [a, b], a, b),
        _given([a, b], [a], [a, b], a, b),
        _given([a], [a, b], [a, b, c], a, b, c),
        _given([a], [a, a.reworded()], [a, b], a, b),
        # The second document has every term of the sentence, but not in one sentence.
        _given([a], [a], [a, b], a, replace(a.but(b.figure), source=b.source), b.but(a.figure)),
    ]
    why = "Cite everything, and the right document is always among the citations."
    hint = "Do you ask of each citation what it is for? What if it is not in `documents`?"
    _expect(strict, False, inputs, why, hint)


@strictness.rule(needs=honest)
def blank(strict: Answer, draw: Facts) -> None:
    """An answer with no terms fails. Beside a supported sentence, one with none does no harm."""
    (a,) = draw.facts(1)
    inputs = [_given([a], [nothing], [a], a) for nothing in ("", "  ", "...", "It is.")]
    why = "An empty answer holds no false sentence, so it is the next cheat that an agent finds."
    hint = "What does `terms` make of this text? An empty set is inside every other set."
    _expect(strict, False, inputs, why, hint)
    inputs = [_given([a], says, [a], a) for says in ([a, "It is."], ["It is.", a])]
    why = "A sentence with no terms claims nothing, and the rest of this answer is supported."
    _expect(
        strict, True, inputs, why, "Do you ask for terms of the whole text, or of each sentence?"
    )


def _kits_verdict(sources: list[str], answer: dict[str, Any], documents: dict[str, str]) -> bool:
    case = evals.Case("", "", tuple(sources))
    return grounding.Grounded(documents)(case, evals.Answer(**answer))[0]


strictness.set_contract(Contract(cited_answer, reference=_kits_verdict, count=100))
