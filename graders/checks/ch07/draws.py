"""Inputs for chapter 7's contracts. Each is made of a few names and words, so that they collide."""

from typing import Any

from bootcamp.evals.retrieval import SearchResult
from graders.rules import Draw

Given = tuple[list[str], dict[str, Any], dict[str, str]]

# A careless comparison takes the names of one row for each other.
_NAMES = (
    ("keys", "Keys", "key", "api keys", "keys-2"),
    ("a", "b", "ab", "ba", "A"),
    ("v1/faq.md", "v2/faq.md", "v1/faq.txt", "v1/faq", "faq.md"),
    ("on call", "on_call", "on-call", "call", "on call "),
    ("1", "10", "9", "01", "0"),
    ("c++", "c", "faq (old)", "faq old", "faq*"),
    tuple(f"handbook/on-call/runbooks/{name}" for name in ("a", "a.b", "a-b", "b", "a, b")),
)
_AROUND_A_FIGURE = (
    ("All", "keys expire."),
    ("Retry", "times, then stop; then page the on-call owner!"),
    ("A backup is kept for up to a total of", "weeks."),
    ("The limit is", "%."),
    ("Don't wait: after", "minutes (e.g. at night) a user cannot sign in."),
    ('If the "slow" alert fires in the EU, or in the US, wait', "s and/or add {more} hosts to it"),
    ("No, I refuse to keep", "logs, logs of logs, or café receipts."),
    ("Why must each team that runs a service for paying customers name at least", "owners?"),
    (
        "If the owner of a service is away, and nobody else on the team’s rota — or on that of "
        "the team next to it — has answered the first page, the second page or the call that "
        "follows them, then whoever noticed the fault should wait for no longer than",
        "minutes before going to the head of the department.",
    ),
)
# The words of one row are different terms, though they look alike.
_WORDS = (
    ("log", "login", "blog", "9", "199", "not"),
    ("key", "2.5", "25", "q2", "never", "on-call"),
    ("day", "daily", "no", "café", "cafe", "all"),
    ("refuse", "cannot", "30", "thirty", "user_id", "user"),
)
_GAPS = (" ", " ", ", ", "; ", ": ", " is often in the ", " and ", "\n", "/", " - ")
_ENDS = (". ", ". ", "! ", "? ", ".\n", ".\n\n", "...  ")
_NO_TERMS = ("It is.", "Why?", "...")


def searches(draw: Draw, size: int) -> list[SearchResult]:
    """Searches that share results, relevant names, questions, or everything."""
    names = draw.choice(_NAMES)
    found: list[SearchResult] = []
    for _ in range(size):
        relevant = draw.choices(names, k=draw.choice((0, 1, 1, 1, 2, 2, 3, 5)))
        retrieved = draw.choices(names, k=draw.choice((0, 1, 2, 3, 4, 6)))
        if size < 4 and draw.chance(0.3):
            retrieved[:0] = [f"d{n}" for n in range(draw.choice((5, 10, 20, 40)))]
        search: SearchResult = {"relevant": relevant, "retrieved": retrieved}
        if draw.chance(0.3):
            search = {"question": "Why?", "retrieved": retrieved, "relevant": relevant}
        if found and draw.chance(0.3):
            earlier = draw.choice(found)
            search = earlier | draw.choice(({}, {"relevant": relevant}, {"retrieved": retrieved}))
        found.append(search)
    return found


def searches_and_k(draw: Draw, size: int) -> tuple[list[SearchResult], int]:
    """`k` is often at, or next to, the end of one search's results."""
    found = searches(draw, size)
    if found and draw.chance(0.5):
        return found, max(1, len(draw.choice(found)["retrieved"]) + draw.randint(-3, 1))
    return found, draw.choice((1, 1, 2, 2, 3, 4, 5, 100))


def true_sentence(draw: Draw, size: int) -> tuple[str, str]:
    """A source, and a sentence whose only digits are its figure."""
    before, after = draw.choice(_AROUND_A_FIGURE)
    figure = draw.choice((2, 9, 10, 11, 99, 100)) if draw.chance(0.4) else draw.randint(2, 100)
    return draw.choice(draw.choice(_NAMES)), f"{before} {figure} {after}"


def cited_answer(draw: Draw, size: int) -> Given:
    """An answer that is supported, or that one change has put in doubt.

    Left out, as the text does not settle them: an empty document, a source that names no
    document, and a proper refusal that cites something or says nothing.
    """
    *names, unknown = draw.shuffled(draw.choice(_NAMES))
    words, most = draw.choice(_WORDS), 1 + min(size // 3, 5)
    lines = [draw.sample(words, draw.choice((1, 2, 2, 3, 3, 4))) for _ in range(most + 2)]
    held = {name: draw.choices(lines, k=draw.randint(1, 3)) for name in names[: most + 1]}
    cited = draw.few([*held], most)
    quoted = cited + draw.choices(cited, k=draw.randrange(most))
    said = [draw.few(draw.choice(held[name]), 4) for name in quoted]
    sources = [draw.choice(cited), *draw.choices([*held], k=draw.randrange(3))]
    other, refused = draw.choice([*held]), False
    match draw.randrange(16):
        case 0:
            held[unknown] = held[cited[0]]
            sources = [name for name in held if name not in cited]
        case 1 | 11:
            sources, refused = draw.choice(([], sources)), draw.chance(0.7)
            cited = [] if refused and not sources else draw.choice(([], cited, cited, [unknown]))
        case 2 | 3:
            cited.append(other)
        case 4:
            cited.append(unknown)
        case 5:
            cited.pop()
        case 6:
            said.append(draw.choice(held[other]))
        case 7 | 8:
            said.append([*draw.choice(held[cited[0]]), draw.choice(words)])
        case 9:
            said.append([draw.choice(line) for name in cited[:2] for line in held[name][:2]])
        case 10:
            # Every citation is in use here. The text leaves open whether one may rest on "It is."
            said.append([])
        case 12:
            # A quotation that starts or ends in the middle of a word.
            whole = " ".join(draw.choice(held[cited[0]]))
            said.append([draw.choice((whole[1:], whole[:-1])) or "0"])
        case 13:
            said = [[]] * draw.randrange(3)
    text = _prose(draw, draw.shuffled(said))
    answer = {"text": text, "citations": draw.shuffled(cited), "refused": refused}
    documents = {name: _prose(draw, held[name]) for name in draw.shuffled([*held])}
    return draw.shuffled(sources), answer, documents


def _prose(draw: Draw, lines: list[list[str]]) -> str:
    end = draw.choice(_ENDS)
    case = draw.choice((str, str.capitalize, str.capitalize, str.upper))
    text = end.join(case(draw.choice(_GAPS).join(line)) or draw.choice(_NO_TERMS) for line in lines)
    return text and text + draw.choice((".", ".", "", end))
