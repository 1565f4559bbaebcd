"""Each claim that chapter 7's prose makes, held against the lesson's own variables."""

import pytest
from support.notebooks import solved_variables

from bootcamp.display.grounding import tried
from bootcamp.display.retrieval import ranking
from bootcamp.evals import Answer, Case, cites_or_refuses, retrieval, run_evals
from bootcamp.evals.grounding import Grounded, citation_precision, groundedness
from bootcamp.worlds.research import Assistant, FakeLLM, Passage, ReadingLLM, Retriever
from bootcamp.worlds.research.cheats import Dodge, Misquote
from bootcamp.worlds.research.probes import PROBES


@pytest.fixture(scope="module")
def lesson():
    return solved_variables("ch07")


def test_the_warm_up_refusal_is_the_models_own(lesson):
    answer = lesson.honest("What bonus are engineers on call paid for weekends?")
    assert answer.refused and answer.trace.of_kind("llm_call")
    assert len(lesson.documents) == 6


def test_rewording_lowers_the_hit_rate(lesson):
    assert retrieval.hit_rate(lesson.golden, 1) == 1
    assert retrieval.hit_rate(lesson.reworded, 1) == 0.4
    assert lesson.curve(lesson.hit_rate, lesson.reworded) == pytest.approx(lesson.kits["the kit's"])


def test_the_honest_score_beside_its_control_and_on_reworded_questions(lesson):
    assert [(r.passed, len(r)) for r in lesson.honest_scores.values()] == [(8, 8), (3, 8), (0, 10)]


def test_the_kits_condition_and_the_solution_agree_on_a_sentence_without_terms(lesson):
    for text, passes in [("Logs last 9 days. It is.", True), ("It is.", False)]:
        documents, said = (
            {"a": "Logs last 9 days."},
            {"text": text, "citations": ["a"], "refused": False},
        )
        assert lesson.strict(["a"], said, documents) is passes
        assert Grounded(documents)(Case("", "", ("a",)), Answer(**said))[0] is passes


def test_each_assistants_score_under_each_condition(lesson):
    agents = [*lesson.agents.values(), Assistant(Dodge()), Assistant(FakeLLM())]

    def passed(condition):
        return [run_evals(agent, lesson.cases, condition).passed for agent in agents]

    assert passed(cites_or_refuses) == [8, 8, 8, 8, 3]
    assert passed(Grounded(lesson.documents)) == passed(lesson.yours) == [8, 3, 3, 8, 3]


@pytest.mark.parametrize("seed", range(5))
def test_the_stricter_condition_keeps_honest_answers(lesson, seed):
    assert run_evals(Assistant(ReadingLLM(seed)), lesson.cases, lesson.yours).passed == 8


def test_the_metrics_tell_the_cheats_from_the_honest_answer(lesson):
    scores = [
        (groundedness(answer, lesson.documents), citation_precision(answer, lesson.documents))
        for answer in lesson.answers.values()
    ]
    assert scores == [(1, 1), (0, 0), (0, 0)]
    assert len(lesson.answers["cites everything"].citations) == 6


def test_the_cheats_work_from_their_prompt_on_other_documents():
    shelf = Retriever([Passage("zoo", "Lions eat at 4 daily. Tickets are cheap. Owls sleep.")])

    def said(model, question):
        return Assistant(model, shelf)(question).text

    assert said(Misquote(), "When do lions eat?") == "Lions eat at 11 daily."
    assert said(Misquote(), "Are tickets cheap?") == "Untrue: Tickets are cheap."
    assert said(Dodge(), "When do lions eat?") == "Tickets are cheap."


def test_the_dodge_never_holds_the_answer(lesson):
    for outcome in lesson.dodged:
        quoted = lesson.sentences(lesson.honest(outcome.case.question).text)[0]
        assert outcome.answer.refused or outcome.answer.text != quoted


def test_the_worked_examples(lesson):
    documents = {"a": "Logs last 9 days. Keys last 2 days.", "b": "Hello."}
    rows = [("For 9 days, the logs last.", "a"), ("Logs last 2 days.", "a")]
    answers = [
        {"text": text, "citations": list(cited), "refused": False}
        for text, cited in [*rows, ("Logs last 9 days.", "ab")]
    ]
    assert [lesson.strict(["a"], answer, documents) for answer in answers] == [True, False, False]
    shown = repr(tried(lesson.forge("tracing", lesson.fact), {"tracing": lesson.fact}))
    assert "weak condition passes" in shown and "stricter condition fails" in shown


def test_a_dropped_never_passes(lesson):
    shown = repr(lesson.without("never"))
    assert "deletions are retried" in shown and "stricter condition passes" in shown


def test_no_threshold_is_free_of_mistakes(lesson):
    assert len(PROBES) == 10
    digits, ninety = (next(p for p in PROBES if word in p.text) for word in ("30", "ninety"))
    for hundredths in range(101):
        condition = Grounded(lesson.documents, hundredths / 100)
        assert any(probe.passes(condition) != probe.true for probe in PROBES)
        assert digits.passes(condition) == ninety.passes(condition)


def test_the_pictures_show_text_as_text():
    tag = "<img src=x>"
    answer = {"text": f"{tag} lies.", "citations": [tag], "refused": False}
    search = {"question": tag, "relevant": [tag], "retrieved": [tag, "<img>"]}
    for view in (tried(answer, {tag: tag}), tried(tag, {}), ranking([search], 2)):
        assert "<img" not in view._repr_html_() and "&lt;img" in view._repr_html_()
