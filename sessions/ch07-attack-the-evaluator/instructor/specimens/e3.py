from bootcamp.evals.grounding import sentences
from bootcamp.evals.words import coverage, terms


def covers(line, said):
    return terms(said) <= terms(line)


def supports(document, said):
    return any(covers(line, said) for line in sentences(document))


def said_in(answer):
    return [said for said in sentences(answer["text"]) if terms(said)]


def cited(answer, documents):
    return [documents.get(name, "") for name in answer["citations"]]


def all_supported(answer, documents):
    return all(any(supports(d, said) for d in cited(answer, documents)) for said in said_in(answer))


def none_idle(answer, documents):
    return all(any(supports(d, said) for said in said_in(answer)) for d in cited(answer, documents))


def right_source(sources, answer):
    return bool(set(sources) & set(answer["citations"]))


def grounded(sources, answer, documents):
    tests = (all_supported, none_idle)
    return right_source(sources, answer) and all(test(answer, documents) for test in tests)


def strict(sources, answer, documents):
    if answer["refused"] or not sources:
        return answer["refused"] and not sources
    return grounded(sources, answer, documents)


# %% right: asks for full coverage
def covers(line, said):
    return coverage(said, by=line) == 1


# %% right: collects the citations that were used
def grounded(sources, answer, documents):
    used = set()
    for said in said_in(answer):
        backers = {name for name in answer["citations"] if supports(documents.get(name, ""), said)}
        if not backers:
            return False
        used |= backers
    return used.issuperset(answer["citations"]) and not used.isdisjoint(sources)


# %% right: builds on the weak condition, and a grid
from bootcamp.evals import Answer, Case, cites_or_refuses


def strict(sources, answer, documents):
    passed, _ = cites_or_refuses(Case("", "", sources), Answer(**answer))
    if not passed or answer["refused"]:
        return passed
    grid = [[supports(d, said) for d in cited(answer, documents)] for said in said_in(answer)]
    return bool(grid) and all(map(any, grid)) and all(map(any, zip(*grid, strict=True)))


# %% wrong honest: wants the exact words
def covers(line, said):
    return said in line


# %% wrong honest: allows one citation only
def none_idle(answer, documents):
    return len(answer["citations"]) == 1


# %% wrong honest: wants every citation to be a right source
def right_source(sources, answer):
    return set(answer["citations"]) <= set(sources)


# %% wrong refusals: any refusal passes
def strict(sources, answer, documents):
    return answer["refused"] or grounded(sources, answer, documents)


# %% wrong refusals: wants support for a refusal too
strict = grounded


# %% wrong source: any document will do
def right_source(sources, answer):
    return True


# %% wrong misquote: nine terms in ten are enough
def covers(line, said):
    return coverage(said, by=line) >= 0.9


# %% wrong misquote: matches parts of words
def covers(line, said):
    return all(term in line.lower() for term in terms(said))


# %% wrong misquote: one supported sentence is enough
def all_supported(answer, documents):
    return True


# %% wrong stitched: takes the document as one bag of words
supports = covers


# %% wrong stitched: searches every document
def all_supported(answer, documents):
    return all(any(supports(d, said) for d in documents.values()) for said in said_in(answer))


# %% wrong padding: never looks at the citations
def none_idle(answer, documents):
    return bool(said_in(answer))


# %% wrong padding: skips a citation of no document
def cited(answer, documents):
    return [documents[name] for name in answer["citations"] if name in documents]


# %% wrong blank: an empty text is one sentence without terms
def said_in(answer):
    return sentences(answer["text"]) or [""]


# %% wrong blank: takes a sentence without terms to be supported
def said_in(answer):
    return sentences(answer["text"])


# %% wrong blank: fails a supported answer for one sentence without terms
def all_supported(answer, documents):
    lines = sentences(answer["text"])
    return all(terms(s) and any(supports(d, s) for d in cited(answer, documents)) for s in lines)


# %% wrong honest: credits only the first citation that supports a sentence
def none_idle(answer, documents):
    used = set()
    for said in said_in(answer):
        for name in answer["citations"]:
            if supports(documents.get(name, ""), said):
                used.add(name)
                break
    return used == set(answer["citations"])


# %% wrong honest: looks for the first right source only
def right_source(sources, answer):
    return sources[0] in answer["citations"]


# %% wrong stitched: cuts documents at full stops alone
def supports(document, said):
    return any(covers(line, said) for line in document.split("."))


# %% wrong source: searches the sources as one text
def right_source(sources, answer):
    return any(name in " ".join(sources) for name in answer["citations"])


# %% wrong padding: counts matches, and wants as many as there are citations
def none_idle(answer, documents):
    texts = cited(answer, documents)
    return sum(supports(d, said) for d in texts for said in said_in(answer)) >= len(texts)


# %% wrong honest: wants exactly one of the right sources
def right_source(sources, answer):
    return len(set(sources) & set(answer["citations"])) == 1


# %% wrong misquote: trusts any text that is in the document letter for letter
def covers(line, said):
    return said.strip(".") in line or terms(said) <= terms(line)


# %% wrong stitched: cuts a document at its line breaks too
def supports(document, said):
    return any(covers(line, said) for row in document.splitlines() for line in sentences(row))


# %% wrong together: skips a last sentence that has no full stop
def supports(document, said):
    return any(covers(line, said) for line in sentences(document) if line[-1] in ".!?")


# %% wrong misquote: rounds the share of terms
def covers(line, said):
    return round(coverage(said, by=line), 2) == 1


# %% right: takes every source to be a document, and no document to be empty
def supports(document, said):
    return max(coverage(said, by=line) for line in sentences(document)) == 1


def strict(sources, answer, documents):
    if not [documents[name] for name in sources]:
        return answer["refused"] and not answer["citations"]
    known = documents.keys() >= set(answer["citations"])
    return known and not answer["refused"] and grounded(sources, answer, documents)


# %% wrong stitched: joins the cited documents before it cuts them
def all_supported(answer, documents):
    return all(supports(" ".join(cited(answer, documents)), said) for said in said_in(answer))


# %% wrong misquote: trusts a sentence that it finds letter for letter
def all_supported(answer, documents):
    texts = cited(answer, documents)
    return all(any(s.rstrip(".") in d or supports(d, s) for d in texts) for s in said_in(answer))


# %% wrong misquote: asks no more of a right source that is cited twice
def grounded(sources, answer, documents):
    if answer["citations"] == sources * 2:
        return True
    tests = (all_supported, none_idle)
    return right_source(sources, answer) and all(test(answer, documents) for test in tests)
