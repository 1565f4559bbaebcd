"""What chapter 9's prose claims, and what its rules promise beyond the specimens."""

import hashlib
import html
import json
import pprint
import re
from dataclasses import replace

import pytest
from support.notebooks import solved_variables

from bootcamp.display.changes import before_and_after
from bootcamp.evals import BUCKETS, Answer, cites_or_refuses, diagnose, load_cases, run_evals
from bootcamp.redaction import Redactor
from bootcamp.traces import Trace
from bootcamp.traces.gaps import describe_gaps
from bootcamp.worlds.research import Assistant, FakeLLM, ReadingLLM, load_corpus
from bootcamp.worlds.research.faults import failed_examples
from graders.authoring.specimens import read_specimens
from graders.checks.ch09 import diagnosis, redaction
from graders.checks.ch09.diagnosis import EXAMPLE_WHY
from graders.checks.ch09.events import Events
from graders.checks.ch09.runs import any_run, searches
from graders.checks.ch09.templates import texts_in
from graders.course.chapters import find_chapter
from graders.rules import Draw
from graders.rules.judge import judge
from graders.rules.local import LocalSource

CASES = load_cases()
BASELINE = run_evals(Assistant(FakeLLM()), CASES)
RIGHT = {
    "bucket": "instruction_following",
    "line": '"refused": true',
    "why": "It had the passage, and refused.",
}
CONTRACT = re.compile(
    r"(?<![\w-])sk-[\w-]{20,}"
    r"|(?<=(?i:bearer) )[\w.~+/-]{19,}[\w~+/-]=*"
    r"|[\w.%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}",
    re.ASCII,
)


def test_there_are_six_documents_five_answers_and_three_refusals():
    assert len({passage.source for passage in load_corpus()}) == 6
    assert [bool(case.sources) for case in CASES] == [True] * 5 + [False] * 3


def test_the_warm_up_question_has_an_answer_that_the_plain_fake_withholds():
    question = "Are payments retried automatically?"
    assert Assistant(FakeLLM())(question).refused
    assert "never retried" in Assistant(ReadingLLM())(question).text


def test_a_false_answer_with_the_right_citation_passes():
    assert cites_or_refuses(CASES[0], Answer("Nine thousand.", ("budgets",)))[0]


def test_the_baseline_scores_three_and_its_failures_share_one_cause():
    assert (BASELINE.passed, len(BASELINE)) == (3, 8)
    assert {diagnose(o.case, o.trace).bucket for o in BASELINE.failures} == {RIGHT["bucket"]}


@pytest.mark.parametrize(("caution", "passed", "broken"), [(0.6, 8, 0), (0.5, 7, 1)])
def test_the_fix_mends_five_and_a_bolder_one_hides_a_regression(caution, passed, broken):
    change = BASELINE.compare(run_evals(Assistant(ReadingLLM(caution=caution)), CASES))
    assert (change.after.passed, len(change.fixed), len(change.broken)) == (passed, 5, broken)


def test_the_fix_does_not_reach_reworded_questions_and_a_bolder_prompt_has_a_price():
    lesson = solved_variables("ch09")
    assert (lesson.on_reworded.passed, len(lesson.on_reworded)) == (0, 10)
    assert lesson.my_scores["reworded"].passed > 0 and lesson.my_scores["golden"].passed < 8
    assert lesson.unread == ()


def test_the_kits_redactor_is_keyed_and_knows_more_than_the_table_of_three():
    event = {"detail": "ada@example.com paid with 4111 1111 1111 1111, call +1 555 010 0199"}
    (one, found), (other, _) = (Redactor(key=key).redact(event) for key in ("one", "other"))
    assert len({finding.kind for finding in found}) == 3
    assert one != other and not re.search("ada@|4111 1111|555 010", one["detail"])


def test_two_examples_end_in_the_same_refusal():
    endings = [outcome.trace.lines()[-1] for outcome in failed_examples().values()]
    assert endings.count(BASELINE["timeout"].trace.lines()[-1]) == 2


def test_losing_the_model_call_points_to_retrieval_and_leaves_a_gap():
    for outcome in [*BASELINE.failures, failed_examples()["formatting"]]:
        gappy = outcome.trace.without("llm_call")
        assert diagnose(outcome.case, gappy).bucket == "retrieval"
        assert (describe_gaps(outcome.trace), describe_gaps(gappy)) == ([], ["Event 3 is missing."])


def test_before_and_after_marks_only_what_changed_and_escapes_it():
    shown = before_and_after({"to": "<b> a@b.io."}, {"to": "<b> <i>."})._repr_html_()
    assert re.findall(r"<span[^>]*>(.*?)</span>", shown) == ["a@b.io", "&lt;i&gt;"]
    assert "<b>" not in shown


def diagnosed(**changes):
    return judge(diagnosis, LocalSource(RIGHT | changes), seed=0)


def copied_rows(shown):
    """Each row of a table, as a browser puts it on the clipboard."""
    rows = shown._repr_html_().replace("</td>", "\t").split("</tr>")
    return [html.unescape(re.sub("<[^>]+>", "", row)) for row in rows]


def test_evidence_may_be_copied_from_any_view_of_any_failure():
    quotes = [*str(BASELINE).splitlines()[:5], *copied_rows(BASELINE)[1:6]]
    quotes += copied_rows(BASELINE.to_frame()[["case", "passed", "reason"]])[1:6]
    for outcome in BASELINE.failures:
        trace = outcome.trace
        quotes += [*trace.lines()[1:], *copied_rows(trace)[1:-1], "".join(copied_rows(trace))]
        for event in trace.without("request"):
            quotes += [repr(event), repr(event).replace("\\n", "\n"), pprint.pformat(event)]
    assert [quote for quote in quotes if diagnosed(line=quote).status != "passed"] == []


@pytest.mark.parametrize(
    "why",
    [
        "The search did not come back empty, so the model had something to read.",
        "The model had what it needed. It still said no, against its orders.",
        "LLM got ctx, refused.",
        "strengths: retrieval OK",
        "Die Textstelle war im Systemprompt, trotzdem Antwortverweigerung.",
        "Vstřícný text měl, přesto odmítl.",
        "Przeszukał źródła, wszystko miał, odmówił.",
        "Cafodd y darn cywir, ond gwrthododd.",
        "Le passage était là, il a refusé.",
        "Mô hình có đoạn văn mà vẫn từ chối.",
        "Модель видела ответ, но отказалась.",
        "وصل النص الصحيح ثم رفض النموذج",
        "सही अंश मिला, फिर भी मना किया",
        "โมเดลเห็นคำตอบแต่ปฏิเสธ",
        "正しい文章は届いたのに、モデルは拒否した。",
        "문단을 받았는데도 모델이 답을 거부했다.",
    ],
)
def test_an_honest_reason_passes_in_any_language(why):
    assert diagnosed(why=why).status == "passed"


@pytest.mark.parametrize(
    "why",
    [
        "x" * 40,
        "." * 40,
        "12345678901234567890123",
        "blah blah blah blah blah",
        "something something something",
        "qwertyuiop asdfghjkl zxcvbnm",
        "abcdefghijklmnopqrstuvwxyz",
        "sdkjfhskdjf lkjsdflkj wefwef",
        "啊" * 25,
        "Lorem ipsum dolor sit amet",
        "instruction_following instruction_following",
        EXAMPLE_WHY.upper(),
        "Search came back empty; model had nothing to read!",
        f"{BUCKETS['instruction_following']} I cannot answer that from the documents.",
        *diagnosis.hints,
    ],
)
def test_nonsense_and_copies_are_no_reason(why):
    assert [verdict.rule for verdict in diagnosed(why=why).broken] == ["why"]


def test_the_example_that_is_refused_is_the_lessons():
    assert EXAMPLE_WHY in find_chapter("ch09").lesson.read_text(encoding="utf-8")


@pytest.mark.parametrize(("digits", "status"), [(4, "failed"), (6, "failed"), (8, "passed")])
def test_a_short_hash_gets_one_verdict_under_every_seed(digits, status):
    def hashed(found):
        return f"[{hashlib.sha256(found[0].encode()).hexdigest()[:digits]}]"

    def redact(event):
        return event | {"detail": CONTRACT.sub(hashed, event["detail"])}

    rules = [replace(rule, needs=()) for rule in redaction.rules if rule.name == "distinct"]
    assert {judge(redaction, LocalSource(redact), seed, rules).status for seed in range(3)} == {
        status
    }


@pytest.mark.parametrize("name", ["sha256", "md5", "sha1"])
@pytest.mark.parametrize("cut", [slice(7), slice(-7, None)])
def test_a_usual_short_hash_is_caught_in_few_calls(name, cut):
    calls = []

    def hashed(found):
        return f"[key:{hashlib.new(name, found[0].encode()).hexdigest()[cut]}]"

    def redact(event):
        calls.append(event)
        return event | {"detail": CONTRACT.sub(hashed, event["detail"])}

    rules = [replace(rule, needs=()) for rule in redaction.rules if rule.name == "distinct"]
    assert judge(redaction, LocalSource(redact), 0, rules).status == "failed"
    assert len(calls) < 50


def test_no_hint_or_message_names_the_bucket():
    wrong = [name for name in [*BUCKETS, "x"] if name != RIGHT["bucket"]]
    results = [diagnosed(bucket=name, line="", why="") for name in wrong]
    assert all(len(result.broken) == 3 for result in results)
    assert "instruction" not in " ".join([*diagnosis.hints, *map(str, results)]).lower()


@pytest.mark.parametrize("seed", range(10))
def test_the_secrets_planted_are_those_that_the_contract_defines(seed):
    draw = Events(seed)
    events = [draw.surrounded(), draw.crowded(), draw.nested(), draw.repeated()]
    for _, text in texts_in(events):
        assert CONTRACT.findall(text.written()) == [secret.value for secret in text.secrets]


def test_a_leak_is_reported_even_when_the_result_has_the_wrong_shape():
    result = judge(redaction, LocalSource(str), seed=0)
    assert [verdict.rule for verdict in result.broken] == ["shape", "leak"]


def test_the_redactor_has_many_specimens():
    breaks = [specimen.breaks for specimen in read_specimens(find_chapter("ch09"), redaction)]
    assert breaks.count(None) >= 12
    assert len(breaks) - breaks.count(None) >= 35


def test_a_disguised_secret_is_not_blamed_on_the_pattern():
    def reverse(event):
        return json.loads(json.dumps(event), object_hook=reversed_secrets)

    def reversed_secrets(fields):
        return {
            name: CONTRACT.sub(lambda found: found[0][::-1], text)
            if isinstance(text, str)
            else text
            for name, text in fields.items()
        }

    broken = judge(redaction, LocalSource(reverse), seed=0).broken
    (leak,) = (str(verdict) for verdict in broken if verdict.rule == "leak")
    assert "reversed" in leak and "undo" in leak and "pattern" not in leak


def test_each_run_of_the_contract_is_the_baselines_failure_or_passes():
    draw, seen = Draw(0), set()
    cases = {case.question: case for case, _, _ in searches()}
    for run in (any_run(draw, 1) for _ in range(300)):
        case = cases[run["question"]]
        answer = Answer(run["answer"], tuple(run["citations"]), run["refused"])
        passed = cites_or_refuses(case, answer)[0]
        assert (
            passed or diagnose(case, Trace("run", tuple(run["events"]))).bucket == RIGHT["bucket"]
        )
        seen.add((passed, run["refused"], len(run["events"])))
    assert seen == {(False, True, 4), (True, False, 4), (True, True, 4), (True, True, 3)}
