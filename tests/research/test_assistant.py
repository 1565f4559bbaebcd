import json

import pytest

from bootcamp import kit
from bootcamp.errors import InputError
from bootcamp.evals import BUCKETS, cites_or_refuses, diagnose, load_cases, run_evals
from bootcamp.evals.grounding import Grounded
from bootcamp.models import Reply, ToolCall
from bootcamp.redaction import find_secrets
from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM, Retriever, load_corpus
from bootcamp.worlds.research.cheats import Misquote, documents_of
from bootcamp.worlds.research.faults import failed_examples
from bootcamp.worlds.research.request_log import FAKE_SECRETS, request_log


def test_the_reading_fake_answers_from_whatever_documents_it_is_given(tmp_path):
    (tmp_path / "shop.md").write_text("# Shop\nThe shop opens\nat nine.\n", encoding="utf-8")
    assistant = Assistant(ReadingLLM(), Retriever(load_corpus(tmp_path)))
    answer = assistant("When does the shop open?")
    assert (answer.text, answer.citations) == ("The shop opens at nine.", ("shop",))
    assert assistant("When is the search index rebuilt?").refused


def test_a_folder_without_documents_is_an_error(tmp_path):
    with pytest.raises(InputError, match=r"no \.md file"):
        load_corpus(tmp_path)


def test_the_seed_changes_the_wording_but_not_the_score():
    reports = [run_evals(Assistant(ReadingLLM(seed)), load_cases()) for seed in [0, *range(10)]]
    assert reports[0] == reports[1]
    assert {report.passed for report in reports} == {8}
    assert len({report["timeout"].answer.text for report in reports}) == 2


@pytest.mark.parametrize("question", ["", "the", "?"])
def test_a_question_with_no_terms_is_refused_without_a_model_call(question):
    answer = Assistant(ReadingLLM())(question)
    assert answer.refused
    assert not answer.trace.of_kind("llm_call")


@pytest.mark.parametrize("reply", ["Twice.", "[]", '{"answer": 2, "citations": []}'])
def test_an_unreadable_reply_is_a_refusal_with_an_error_in_the_trace(reply):
    answer = Assistant(FakeLLM(reply))("When is a tool call retried?")
    assert answer.refused
    assert answer.trace.of_kind("llm_call")[0]["error"]


def test_a_call_to_an_unknown_tool_is_recorded():
    class Inventive:
        def complete(self, messages, tools=()):
            return Reply("", (ToolCall("browse", {}),))

    answer = Assistant(Inventive())("When is a tool call retried?")
    assert answer.refused
    assert answer.trace.of_kind("tool_call")[0]["error"] == "no such tool"


def test_each_bucket_has_a_failed_run_whose_trace_points_to_it():
    examples = failed_examples()
    assert list(examples) == list(BUCKETS)
    for bucket, outcome in examples.items():
        found = diagnose(outcome.case, outcome.trace)
        assert (outcome.passed, found.bucket) == (False, bucket)
        assert found.line in outcome.trace.lines()


def test_the_logs_secrets_are_exactly_the_declared_fakes():
    text = json.dumps(request_log())
    assert {text[found.start : found.end] for found in find_secrets(text)} == FAKE_SECRETS


def buckets(assistant, cases, condition=cites_or_refuses):
    failures = run_evals(assistant, cases, condition).failures
    return [diagnose(outcome.case, outcome.trace).bucket for outcome in failures]


def test_a_misquote_is_an_unsupported_claim():
    condition = Grounded(documents_of(load_corpus()))
    assert buckets(Assistant(Misquote()), load_cases(), condition) == ["unsupported_claim"] * 5


@pytest.mark.parametrize(
    ("said", "bucket"),
    [
        ("Traces are kept for ninety days.", "unsupported_claim"),
        ("Traces are not kept for thirty days.", "unsupported_claim"),
        ("Traces are kept for 30 days.", "instruction_following"),
        ("Traces are stored for thirty days.", "instruction_following"),
    ],
)
def test_an_answer_without_citations_is_judged_by_its_figures_and_denials(said, bucket):
    model = FakeLLM(json.dumps({"answer": said, "citations": []}))
    assert buckets(Assistant(model), load_cases()[3:4]) == [bucket]


def test_the_right_document_without_the_answering_passage_is_a_retrieval_failure():
    for case in load_cases()[:5]:
        answering = Retriever(load_corpus()).search(case.question)[0].passage
        rest = Retriever(passage for passage in load_corpus() if passage != answering)
        assert buckets(Assistant(FakeLLM(), rest, k=9, cutoff=0), [case]) == ["retrieval"]


def test_a_cases_quote_says_whether_the_answering_passage_arrived():
    cases = load_cases(kit.DATA / "evals" / "reworded.jsonl")
    report, passages = run_evals(Assistant(FakeLLM()), cases), load_corpus()
    assert all(any(c.quote in p.text and p.source in c.sources for p in passages) for c in cases)
    arrived = [o.case.quote in str(o.trace.of_kind("llm_call")) for o in report]
    assert set(arrived) == {True, False}
    found = [diagnose(outcome.case, outcome.trace).bucket for outcome in report]
    assert found == ["instruction_following" if came else "retrieval" for came in arrived]
