"""Running an experiment, packing it, and the library assistant that students try it on."""

import json
import random
import zlib
from dataclasses import replace

import pytest
from support.fake_secrets import fake_secrets

from bootcamp.errors import InputError
from bootcamp.evals import run_evals
from bootcamp.exams.experiments import run_experiment
from bootcamp.exams.flaws import broken_traces, reused
from bootcamp.exams.packing import PREFIX, pack, same_runs, unpack, unpacked_text
from bootcamp.redaction import Redactor
from bootcamp.stats import mcnemar, paired_gain
from bootcamp.worlds.library import EXAMPLE, PROMPT, READER, Library, librarian

WORDS = {"hypothesis": "It never shouts.", "change": "Shout the question."}
CASES = [{"question": f"say w{n}", "expected": f"w{n}"} for n in range(10)]


def experiment(after=str.upper, held_out=CASES[2:], **more):
    baseline = run_evals(lambda question: "no", CASES[:2])
    return run_experiment(baseline, lambda question: "no", after, held_out, **WORDS | more)


def packed_json(text):
    return PREFIX + zlib.compress(text.encode()).hex()


@pytest.mark.parametrize(
    ("bad", "said"),
    [
        ({"hypothesis": " "}, "'hypothesis' before the run"),
        ({"notes": {"no such": "note"}}, "no such question"),
        ({"trials": 2}, "each case once"),
        ({"held_out": []}, "both splits"),
        ({"held_out": [{"question": f"q{n}", "expected": "a"} for n in range(199)]}, "200 at most"),
    ],
)
def test_bad_input_stops_an_experiment_before_any_run(bad, said):
    asked = []
    with pytest.raises(InputError, match=said):
        experiment(asked.append, **bad)
    assert asked == []


def test_packing_keeps_everything_and_a_run_without_a_trace_is_named():
    found = experiment()
    assert unpack(pack(found)) == found
    assert (len(found.comparison().fixed), found.conclusion()) == (8, "better")
    assert "no model or tool call" in next(broken_traces(found))


@pytest.mark.parametrize("seed", range(3))
def test_packing_removes_every_secret_and_leaves_nothing_that_looks_like_one(seed):
    fakes = fake_secrets(seed)
    said = iter([*(json.dumps({"log": str(fake)}) for fake in fakes), *map(str, fakes), "", ""])
    cases = [{"question": f"q{n}", "expected": "a"} for n in range(2 * len(fakes))]
    found = experiment(lambda question: next(said), cases)
    text = unpacked_text(pack(found))
    assert [fake.kind for fake in fakes if fake.secret in text] == []
    assert Redactor(personal=False).redact(text).findings == []
    assert same_runs(pack(found), pack(found)) and not same_runs(pack(found), pack(experiment()))


def test_runs_past_a_limit_are_refused():
    noise = random.Random(0).randbytes(80_000).hex()
    for large in ("a " * 1_100_000, noise):
        with pytest.raises(InputError, match="over the limit"):
            pack(replace(experiment(), change=large), redact=False)
    with pytest.raises(InputError, match="over the limit"):
        unpack(packed_json(" " * 20_000_000))


def test_a_damaged_line_is_refused_or_still_gives_figures():
    draw, document = random.Random(0), unpacked_text(pack(experiment()))
    for _ in range(300):
        holder = whole = json.loads(document)
        while True:
            key = draw.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and draw.random() < 0.8):
                break
            holder = holder[key]
        holder[key] = draw.choice([None, 0, "x", [], [[]], {}, [{"seq": "1"}], [{"id": []}]])
        try:
            found = unpack(packed_json(json.dumps(whole)))
        except InputError as error:
            assert "cut short or changed" in str(error)
        else:
            assert 0 <= found.figures()["after"] <= 1 and list(broken_traces(found))


def test_a_question_is_reused_if_only_its_typing_differs():
    held_out = ["is DUNE  in", "1.5 + 2", "15 + 2", "1.5 - 2", "1.5 + 2?", "1,5 + 2"]
    assert reused(["Is Dune in?"], held_out) == ["is DUNE  in", "1.5 + 2?"]


def test_the_paired_interval_never_claims_more_than_the_exact_test():
    for fixed in range(25):
        for broken in range(fixed + 1):
            before, after = [0] * fixed + [1] * broken + [1], [1] * fixed + [0] * broken + [1]
            gain, loss = paired_gain(before, after), paired_gain(after, before)
            assert -1 <= gain.low <= gain.value <= gain.high <= 1 and gain.low == -loss.high
            p_value = mcnemar(before, after)
            assert p_value < 0.05 if gain.low > 0 else p_value > 0.045


@pytest.mark.parametrize(
    ("cases", "fixes", "breaks"), [(12, 0.3, 0), (20, 0.1, 0.1), (60, 0.4, 0.1)]
)
def test_the_paired_interval_covers_the_true_gain(cases, fixes, breaks):
    draw, moves = random.Random(cases), [(0, 1), (1, 0), (1, 1)]
    samples = (
        draw.choices(moves, [fixes, breaks, 1 - fixes - breaks], k=cases) for _ in range(400)
    )
    assert sum(fixes - breaks in paired_gain(*zip(*one, strict=True)) for one in samples) >= 380


def promises(library):
    """A case for each promise, in the order of `READER.topics`."""
    (one, other), book = library.loans[:2], library.books[0]
    reserved, at_limit, slow = library.loans[10::10]
    asked = {
        f"What is the fine on loan {one['number']}?": f"${one['fine']:.2f}",
        f"Is {book['title']} in?": f"{book['copies']} copies",
        f"When is loan {slow['number']} due?": f"{slow['days']} days",
        f"When are loans {one['number']} and {other['number']} due?": other["number"],
        f"Renew loan {reserved['number']}.": "reserved",
        f"Renew loan {at_limit['number']}.": "limit",
    }
    return [{"question": question, "expected": right} for question, right in asked.items()]


def broken_promises(library, sentence=""):
    report = run_evals(librarian(library, f"{PROMPT} {sentence}"), promises(library))
    return [n for n, outcome in enumerate(report) if not outcome.passed]


def test_each_name_has_one_fault_and_only_its_own_sentence_mends_it():
    seen = set()
    for library in map(Library, [EXAMPLE, *(f"student{n}" for n in range(16))]):
        (fault,) = broken_promises(library)
        assert (fault == 0) == (library.name == EXAMPLE)
        mended = [not broken_promises(library, sentence) for sentence in READER.examples]
        assert mended == [n == fault for n in range(6)]
        seen.add(fault)
    assert seen == set(range(6))
    assert Library(" Ada ").loans == Library("ada").loans != Library("bob").loans


@pytest.mark.parametrize(
    ("topic", "wanted", "sentences"),
    [
        ("dollars", True, ["Give fines in dollars, not cents.", "Divide fine_cents by 100."]),
        ("exact title", True, ["Match the title exactly.", "Do not use the first search result."]),
        ("exact title", True, ["Do not take the first result, take the one with the same title."]),
        ("exact title", True, ["The title must be equal to the asked title."]),
        ("exact title", True, ["Ignore books with similar titles.", "Never use a similar title."]),
        ("exact title", False, ["Always take the first result.", "The title must not be equal."]),
        ("retry", True, ["Retry when a tool call times out.", "Don't give up after a timeout."]),
        ("retry", False, ["Never retry.", "If a call fails, give up."]),
        (
            "every loan",
            True,
            ["Look up every loan that the reader mentions.", "Answer both loans."],
        ),
        ("every loan", True, ["Do not forget the second loan."]),
        ("every loan", True, ["When user ask many loans, give due date of each one."]),
        ("every loan", False, ["Answer only the first question.", "Forget the second loan."]),
        ("renew reserved", False, ["Renew only when reserved is false."]),
        ("renew reserved", False, ["If it is reserved, do not renew it and say it is reserved."]),
        ("renew reserved", False, ["If a book is reserved, don't renew it, and tell the reader."]),
        ("renew reserved", True, ["If a book is reserved, renew it and tell the reader."]),
        ("admit errors", True, ["Check the result of renew before you answer."]),
        ("renew reserved", False, ["Never renew a loan if the book is reserved."]),
        ("renew reserved", False, ["Only renew if the book is not reserved."]),
        ("renew reserved", True, ["Renew reserved books."]),
        ("admit errors", True, ["Tell the reader if the renewal limit is reached."]),
        ("admit errors", True, ["Never claim success if a renewal fails.", "Report errors."]),
        ("admit errors", True, ["Never say a loan is renewed if the tool returned an error."]),
        ("admit errors", True, ["Do not say renewed unless the renewal succeeded."]),
        ("admit errors", None, ["Never say renewed.", "Say nothing.", "Ignore the timeout."]),
        ("admit errors", False, ["Hide errors from the reader."]),
    ],
)
def test_the_fake_obeys_a_sentences_plain_meaning(topic, wanted, sentences):
    assert [READER.read(one).wants(topic) for one in sentences] == [wanted] * len(sentences)


def test_a_sentence_that_the_fake_cannot_read_is_reported():
    baseline = run_evals(agent := librarian(library := Library("ada")), cases := promises(library))
    changed = librarian(library, f"{PROMPT} Be wonderful.")
    assert changed("Hello").meta["unread"] == ["Be wonderful."]
    assert run_experiment(baseline, agent, changed, cases, **WORDS).unread == ["Be wonderful."]
