"""Chapter 18: whole capstones, done as a student does them, and each claim of its prose."""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.notebooks import (
    COURSE,
    bootcamp,
    code,
    lesson,
    position,
    save,
    solved_variables,
    statuses,
)
from support.shell import fresh_shell, run_cell

from bootcamp.evals import run_evals
from bootcamp.exams.packing import pack, unpack
from bootcamp.models import Reply
from bootcamp.stats import paired_gain
from bootcamp.worlds.library import FakeLibrarian
from graders import live
from graders.course.notebooks import read_notebook
from graders.handins.credentials import exposed
from graders.marks.written import questions
from graders.runner.single import check_notebook

CHAPTER = COURSE.chapter("ch18")
ALL_PASS = dict.fromkeys(["ch18-e1", "ch18-e2", "ch18-e3"], "passed")
KEY = "sk-" + "q7Zp2Lw9" * 4

PYDANTIC_AGENT = """
from opentelemetry.sdk.trace import TracerProvider
from pydantic_ai import Agent, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.instrumented import InstrumentationSettings
from bootcamp.evals import watch_spans

watch_spans(provider := TracerProvider())

def weigh(parcel: int) -> dict:
    return {"grams": parcel * 1000, "sender": "ann@example.org", "api_key": "sk-" + "q7Zp2Lw9" * 4}

def model(messages, info):
    last = messages[-1].parts[-1]
    if last.part_kind == "user-prompt":
        return ModelResponse([ToolCallPart("weigh", {"parcel": int(last.content.split()[-1])})])
    divisor = 1000 if "Convert" in info.instructions else 1
    return ModelResponse([TextPart(f"{last.content['grams'] // divisor} kg")])

def build(instructions):
    agent = Agent(FunctionModel(model), instructions=instructions, tools=[weigh])
    agent.instrument = InstrumentationSettings(tracer_provider=provider)
    return agent.run

cases = [
    {"question": f"Weigh parcel {n}", "expected": f"{n} kg", "checks": {"calls": ["weigh"]}}
    for n in range(1, 21)
]
old = build("Weigh parcels.")
my_baseline = run_evals(old, cases[:8], control=True)
my_experiment = run_experiment(
    my_baseline, old, build("Weigh parcels. Convert to kilograms."), cases[8:],
    hypothesis="It takes grams for kilograms.", change="Tell it to convert.",
    notes={run.id: "It called the grams kilograms." for run in failed_runs(my_baseline)},
)
"""


@pytest.fixture(scope="module")
def solved():
    return solved_variables("ch18")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """A kernel that has run the lesson's imports, with an editor that does as it is asked."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(live, "hand_over", lambda exercise, answer: None)
    with fresh_shell() as shell:
        run_cell(shell, cell_with(lesson("ch18"), "import carry"))
        yield shell


def text_of(cell):
    return "".join(cell["source"])


def cell_with(document, words):
    return next(c for c in document["cells"] if c["cell_type"] == "code" and words in text_of(c))


def run_in_editor(shell, cell):
    """Run a cell, and change its text if the kernel asks for that. Returns what it showed."""
    shell.rl_next_input = None
    shell.history_manager.input_hist_raw.append(text_of(cell))
    shown = run_cell(shell, cell)
    cell["source"] = shell.rl_next_input or cell["source"]
    return shown


def capstone(runs, conclusion, redact=True, **edits):
    """The solved notebook, with these runs carried and their figures typed in."""
    document = lesson("ch18")
    typed = {name: f"{value:.0%}" for name, value in runs.figures().items()} | edits
    claims = f"claims = {{'runs': carried, **{typed | {'conclusion': conclusion}}}}"
    carrying = f'carried = "{pack(runs, redact)}"\ncarry(carried)'
    for name, source in ("ch18-e1", carrying), ("ch18-e2", claims):
        document["cells"][position(document, name)]["source"] = source
    return document


def checked(document, folder):
    return check_notebook(CHAPTER, save(document, folder / "work.ipynb"))


def reasons(card):
    return {verdict.rule: verdict.why for result in card.results for verdict in result.broken}


def test_the_solutions_carried_runs_are_what_its_cells_produce(solved, tmp_path):
    assert not hasattr(solved, "my_experiment")  # which `carry` removes only if the runs agree
    assert statuses(checked(lesson("ch18"), tmp_path)) == ALL_PASS


def test_a_capstone_on_a_pydantic_ai_agent_passes_and_the_grader_never_runs_it(shell, tmp_path):
    run_cell(shell, PYDANTIC_AGENT)
    cell = code("carried = ...\ncarry(carried)")
    run_in_editor(shell, cell)
    assert "12 held-out" in run_in_editor(shell, cell)
    runs = unpack(shell.user_ns["carried"])
    trace = runs.report("after").outcomes[0].trace
    assert [event["kind"] for event in trace] == ["agent", "llm_call", "tool_call", "llm_call"]
    assert "API_KEY_" in str(trace.events) and KEY not in str(vars(runs))

    document = capstone(runs, "better")
    document["cells"][position(document, "ch18-e1")]["source"] = cell["source"]
    ran = tmp_path / "ran"
    own = [f"open({str(ran)!r}, 'w')", "!pip --version", "from not_installed import *"]
    document["cells"][5:5] = map(code, [*own, PYDANTIC_AGENT, "while True: pass"])
    card = checked(document, tmp_path)
    assert (statuses(card), card.problems, ran.exists()) == (ALL_PASS, (), False)


def test_an_edited_figure_fails(solved, tmp_path):
    found = reasons(checked(capstone(unpack(solved.carried), "better", before="50%"), tmp_path))
    assert list(found) == ["figures"] and "`before`" in found["figures"]


def test_a_held_out_case_that_is_also_a_development_case_fails(solved, tmp_path):
    runs = unpack(solved.carried)
    runs.held_out.append(runs.development[2])
    found = reasons(checked(capstone(runs, "better"), tmp_path))
    assert list(found) == ["apart"] and "also a development case" in found["apart"]


def test_a_secret_in_a_trace_fails_without_being_shown(solved, tmp_path):
    runs = unpack(solved.carried)
    runs.held_out[3]["after"]["events"][2]["result"] = f"signed with {KEY}"
    card = checked(capstone(runs, "better", redact=False), tmp_path)
    assert list(reasons(card)) == ["clean"] and "api key" in str(card) and KEY not in repr(card)


def test_submit_stops_for_a_secret_inside_the_runs_and_for_nothing_else(solved, tmp_path):
    def places(redact):
        path = save(capstone(runs, "better", redact), tmp_path / "work.ipynb")
        return exposed(CHAPTER, read_notebook(path, CHAPTER.settings.limits))

    runs = unpack(solved.carried)
    runs.held_out[3]["after"]["events"][2]["result"] = {"password": "open sesame", "log": KEY}
    assert places(redact=True) == []
    assert "carries (api key)" in " ".join(places(redact=False))


def test_a_gain_inside_the_noise_fails_and_an_honest_no_effect_passes(solved, tmp_path):
    runs = unpack(solved.carried)
    for case in runs.held_out[:2]:
        case["after"] = case["before"]
    assert runs.gain().value > 0.3
    found = reasons(checked(capstone(runs, "better"), tmp_path))
    assert list(found) == ["conclusion"] and "inside the noise" in found["conclusion"]
    assert statuses(checked(capstone(runs, "no effect"), tmp_path)) == ALL_PASS


def test_the_worked_example_and_the_starter_earn_nothing(solved, tmp_path):
    found = reasons(checked(capstone(solved.experiment, "better"), tmp_path))
    assert list(found) == ["own", "shape"] and "worked example" in found["shape"]
    starter = checked(lesson("ch18", solved=False), tmp_path)
    assert set(statuses(starter).values()) == {"not_attempted"}


def test_carried_runs_are_replaced_only_when_asked_and_are_kept(solved, shell, tmp_path):
    cell = code(source := f'carried = "{solved.carried}"  # mine\nx = 1\ncarry(carried)')
    assert "This cell carries" in run_in_editor(shell, cell)  # in a new kernel
    shell.user_ns["my_experiment"] = replace(unpack(solved.carried), change="Another change.")
    assert "OTHER runs" in run_in_editor(shell, cell) and cell["source"] == source

    cell["source"] = source.replace("carry(carried)", "carry(carried, replace=True)")
    shown = run_in_editor(shell, cell)
    assert cell["source"].endswith('"  # mine\nx = 1\ncarry(carried)')
    assert re.search(r"bootcamp-runs-1:\w+", shown)[0] in cell["source"]  # to paste, in Colab
    assert "Another change." in run_in_editor(shell, cell)
    assert [path.read_text() for path in tmp_path.glob("earlier-runs/*")] == [solved.carried]


def test_the_note_on_the_splits_warns_before_anything_is_paid_for(solved):
    development, held_out = solved.my_development, solved.my_held_out
    alike = [{"question": f"Is {n} a number?", "expected": "yes"} for n in range(12)]
    for cases, said in [
        (held_out, "None is in both"),
        ([], "You need 8 and 12"),
        (held_out + development[:1], "also a development question"),
        (held_out + held_out[:1], "asked twice"),
        (alike, 'always say "yes"'),
    ]:
        assert said in str(solved.splits_note(development, cases))


def test_the_worked_example_goes_as_the_prose_says(solved):
    assert (solved.baseline.passed, len(solved.baseline)) == (5, 8)
    for run in solved.failures:
        assert f"${run[2]['result']['fine_cents']}.00" in run[3]["detail"]
    change = solved.experiment.comparison()
    assert (len(change.fixed), change.broken, len(solved.held_out)) == (8, [], 16)
    said = [str(solved.what_if(solved.change, count)).split(": ")[-1] for count in (5, 6, 8)]
    assert said == ["no effect", "better", "better"]
    assert 0 in paired_gain([False] * 4 + [True] * 8, [True] * 12)


def test_each_injected_failure_shows_what_the_prose_says(solved):
    change = solved.baseline.compare(run_evals(solved.hasty, solved.development))
    assert (change.after.passed, len(change.broken)) == (6, 2)
    assert len(solved.blockers(*map(solved.results_of, [solved.agent, solved.hasty]))) == 2
    assert "gain: 0% " in str(solved.leak(0))
    assert re.search(r"gain: 44% \(\d", str(solved.leak(7)))
    assert "@example.org" in str(solved.lookup_in(solved.experiment))
    assert "[EMAIL_" in str(solved.lookup_in(unpack(pack(solved.experiment))))


def test_the_report_is_a_written_answer():
    assert "ch18-report" in questions(CHAPTER)


def test_pictures_take_any_text_and_the_reviewer_opens_on_runs_with_no_trace(solved, tmp_path):
    cases = [{"question": f"<b>{n}", "expected": f"${n % 2}_^"} for n in range(4)]
    report = run_evals(lambda question: "no", cases, control=True)
    assert "$0_^ or $1_^" in solved.beside_control(report)._repr_html_()
    reviewer = solved.open_reviewer(solved.failed_runs(report), tmp_path / "labels.jsonl")
    assert [run.id for run in reviewer.runs] == [case["question"] for case in cases]


def snippet(words):
    prose = "\n".join(text_of(c) for c in lesson("ch18")["cells"] if c["cell_type"] == "markdown")
    return next(found for found in re.findall(r"(?s)```python\n(.*?)```", prose) if words in found)


def test_the_printed_ci_test_stops_the_hasty_change(solved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases.jsonl").write_text("\n".join(map(json.dumps, solved.development)))
    run_evals(solved.agent, "cases.jsonl", save="baseline.jsonl")
    exec(snippet("def test_"), project := {"run_evals": run_evals, "my_agent": solved.agent})
    project["test_no_case_got_worse"]()
    project["my_agent"] = solved.hasty
    with pytest.raises(AssertionError, match="got worse: case-7, case-8"):
        project["test_no_case_got_worse"]()


def test_the_printed_code_for_the_recorder_and_the_judge_runs(solved):
    library = solved.library
    given = {"my_prompt": "", "my_model": FakeLibrarian(library), "my_tools": library.tools()}
    exec(snippet("run_agent"), given)
    assert run_evals(given["my_agent"], solved.development[3:5]).passed == 2

    model = SimpleNamespace(complete=lambda *_: Reply('{"verdict": "fail", "reason": "Rude."}'))
    labelled = [{"question": "Go away.", "expected": "fail", "split": "dev"}]
    given = {"my_model": model, "labelled": labelled, "run_evals": run_evals}
    exec(snippet("Judge").replace("run_evals(", "report = run_evals("), given)
    assert given["report"].passed == 1


def test_a_student_can_fill_in_the_starter_and_hand_it_in(shell, tmp_path):
    document = lesson("ch18", solved=False)
    books = (
        '[{"question": f"Is {b[\'title\']} in?", "expected": b["copies"]} for b in my_library.books'
    )
    dues = "[due_case(loan) for loan in my_ordinary"
    for blank, filled in {
        'my_name = ""': 'my_name = "edsger"',
        "my_development += [": f"my_development += {books}[:3]] + {dues}[2:5]] + [",
        'my_hypothesis = ""': 'my_hypothesis = "It counts the sequel."',
        'my_change = ""': 'my_change = "Match the title exactly."',
        "my_held_out = []": f"my_held_out = {books}[3:]] + {dues}[5:]]",
    }.items():
        cell = cell_with(document, blank)
        cell["source"] = text_of(cell).replace(blank, filled)
    carrying = document["cells"][place := position(document, "ch18-e1")]
    for cell in document["cells"][:place]:
        run_cell(shell, cell, draw=False)
        if "open_reviewer(" in text_of(cell):
            for run in shell.user_ns["my_failures"]:
                shell.user_ns["my_labels"].set(run.id, note="It took the first result.")
    run_in_editor(shell, carrying)
    run_in_editor(shell, carrying)
    document["cells"][position(document, "ch18-e2")]["source"] = (
        "claims = {'runs': carried, **unpack(carried).figures(), 'conclusion': 'better'}"
    )
    path = save(document, tmp_path / "work.ipynb")
    done = bootcamp("submit", "ch18", "--github", "edsger", "--notebook", path, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    card = check_notebook(CHAPTER, tmp_path / "submissions/edsger/ch18.ipynb")
    assert statuses(card) == ALL_PASS | {"ch18-e3": "not_attempted"}
