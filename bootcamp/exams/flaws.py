"""What makes an experiment's evidence unsound: a leak between splits, or a trace with a gap."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from bootcamp.exams.experiments import SPLITS, VERSIONS, Experiment
from bootcamp.traces.gaps import describe_gaps

_MISHAPS = ("crash", "timeout")
_STEPS = ("llm_call", "tool_call")
# A sign between digits, as in 1.5, is part of the question.
_PUNCTUATION = re.compile(r"[.,:](?!\d)|(?<!\d)[,:]|[?!;\"'“”‘’¿¡。、]")


def plain_question(question: str) -> str:
    """A question without what makes no difference: letter case, spacing and punctuation."""
    text = unicodedata.normalize("NFKC", question).casefold()
    return " ".join(_PUNCTUATION.sub(" ", text).split())


def reused(development: Iterable[str], held_out: Iterable[str]) -> list[str]:
    """The held-out questions that are development questions too, or that were asked before."""
    seen, found = set(map(plain_question, development)), []
    for question in held_out:
        if (plain := plain_question(question)) in seen:
            found.append(question)
        seen.add(plain)
    return found


def broken_traces(experiment: Experiment) -> Iterator[str]:
    """A sentence for each trace that lacks steps. A crash excuses one, unless most runs crashed."""
    for split in SPLITS:
        cases, name = experiment.cases(split), split.replace("_", "-")
        for version in VERSIONS:
            finished = [case for case in cases if case[version]["bucket"] not in _MISHAPS]
            if 2 * len(finished) < len(cases):
                cause = next(c[version]["reason"] for c in cases if c not in finished)
                yield f"Most {name} runs {version} the change never finished: {cause:.200}"
            for case in finished:
                events = case[version]["events"]
                has_steps = any(event.get("kind") in _STEPS for event in events)
                for gap in (
                    describe_gaps(events) if has_steps else ["It has no model or tool call."]
                ):
                    yield f"The trace of {name} case {case['id']!r}, {version} the change: {gap}"
