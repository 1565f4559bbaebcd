import math
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice
from types import SimpleNamespace

import pytest
from support.endpoint import SILENCE, calls, endpoint, says

from bootcamp.adversarial import write_attacks
from bootcamp.agents import Tool, run_agent
from bootcamp.court import Contract, hold_hearing
from bootcamp.errors import InputError
from bootcamp.evals import Case, run_evals
from bootcamp.judges.judge import Judge
from bootcamp.models import CapReached, LiveModel, Meter, ModelError, Rates, Recording, Replay
from bootcamp.models.asking import ask, object_schema, read_object
from bootcamp.traces import Trace
from bootcamp.trajectories import Scorer
from bootcamp.worlds.support import SCOPE, SupportAgent, ordinary_cases

HELLO = [{"role": "user", "content": "Hello \ud83d"}]
BUSY = (429, '{"error": {"message": "Slow down"}}', {"retry-after": "0"})
WORST, REPORTED = 0.25, 0.01  # 250 output tokens at most, and 10 reported, at $1,000 a million


def live(server, **settings):
    usual = {"rates": Rates(0, 1000), "max_output_tokens": 250, "meter": Meter()}
    return LiveModel("tiny", base_url=server.url, **usual | settings)


def test_an_agent_calls_tools_and_is_told_of_broken_arguments(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "meant-for-another-endpoint")
    schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
    double = Tool("double", "Twice n.", schema, lambda n=0: 2 * n)
    with endpoint(calls("double", '{"n": '), calls("double", '{"n": 21}'), says("42")) as server:
        model = live(server, rates=Rates(2, 10), options={"temperature": 0})
        trace = run_agent(model, [double], HELLO)
    first, _, last = server.requests
    assert first["tools"] == [{"type": "function", "function": double.spec}]
    assert (first["max_tokens"], first["temperature"]) == (250, 0)
    assert "another-endpoint" not in first["authorization"]
    assert "unreadable_arguments" in last["messages"][2]["content"]
    assert (last["messages"][-1]["content"], trace.meta["answer"]) == ("42", "42")
    assert model.meter.spent == pytest.approx(3 * (100 * 2 + 10 * 10) / 1e6)


@pytest.mark.parametrize("name", ["Authorization", "authorization", "User-Agent", "X-Gateway"])
def test_nothing_from_the_environment_is_sent(name, monkeypatch):
    for variable in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{variable}", "from-the-environment")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"{name}: from-the-environment")
    with endpoint(says()) as server:
        live(server, api_key="given", headers={"X-Team": "blue"}).complete(HELLO)
    assert "environment" not in server.headers[0] and "X-Team: blue" in server.headers[0]
    assert server.requests[0]["authorization"] == "Bearer given"


def test_a_redirect_is_not_followed():
    with (
        endpoint(says()) as other,
        endpoint((307, "{}", {"location": other.url})) as server,
        pytest.raises(ModelError, match="307"),
    ):
        live(server, api_key="given").complete(HELLO)
    assert not other.requests


@pytest.mark.parametrize(
    ("usage", "written"),
    [
        ({"total_tokens": 1015}, 1005),
        ({"completion_tokens_details": {"reasoning_tokens": 1000}}, 1005),
        ({"total_tokens": 15, "completion_tokens_details": {"reasoning_tokens": 3}}, 5),
    ],
)
def test_reasoning_is_charged_once(usage, written):
    with endpoint(says(usage={"prompt_tokens": 10, "completion_tokens": 5} | usage)) as server:
        model = live(server, cap=2)
        assert model.complete(HELLO).output_tokens == written
        assert model.meter.spent == pytest.approx(written / 1000)
        if written > 250:  # another reply as long would pass the cap
            with pytest.raises(CapReached):
                model.complete(HELLO)


def test_a_reply_that_was_cut_short_is_no_answer():
    with endpoint(says("", finish="length"), says('{"a": 1} or rather', finish="length")) as server:
        assert live(server).complete(HELLO).cut_short
        assert ask(live(server), HELLO, read_object).fault == "the reply was cut short"


def test_an_agent_does_not_take_a_cut_off_reply_for_its_answer():
    with endpoint(says("", finish="length")) as server:
        assert run_agent(live(server), [], HELLO).meta["outcome"] == "cut_short"
        report = run_evals(
            lambda _: live(server).complete(HELLO).text,
            [Case("a", "?", checks={"never_says": "x"})],
        )
    assert (report["a"].bucket, report.usage.cost) == ("cut_short", REPORTED)


def test_a_providers_own_fields_go_back_and_the_run_still_replays(tmp_path):
    signed = {"google": {"thought_signature": "c2lnbmVk"}}
    tools = [Tool("now", "The time.", {"type": "object"}, lambda: "noon")]
    with endpoint(calls("now", "{}", id="theirs", extra_content=signed), says("Noon")) as server:
        run_agent(Recording(live(server), tmp_path / "tape"), tools, HELLO)
    _, asked, result = server.requests[1]["messages"]
    assert asked["tool_calls"][0]["extra_content"] == signed
    assert asked["tool_calls"][0]["id"] == result["tool_call_id"] == "theirs"
    assert run_agent(Replay(tmp_path / "tape"), tools, HELLO).meta["answer"] == "Noon"


def test_json_is_asked_for_by_schema_until_the_server_turns_that_down():
    schema, refusal = object_schema(a={"type": "integer"}), (400, '{"error": "no"}', {})
    with endpoint(says('{"a": 1}'), refusal, says('{"a": 2}')) as server:
        model = live(server)
        assert [ask(model, HELLO, read_object, schema).value["a"] for _ in range(3)] == [1, 2, 2]
    assert server.requests[0]["response_format"]["json_schema"]["schema"] == schema
    assert ["response_format" in sent for sent in server.requests] == [True, True, False, False]


def test_a_429_is_tried_again_and_costs_nothing():
    with endpoint(BUSY, BUSY, says([{"type": "text", "text": "Hi"}])) as server:
        model = live(server)
        assert model.complete(HELLO).text == "Hi"
    assert model.meter.spent == pytest.approx(REPORTED)


@pytest.mark.parametrize(
    ("answer", "message", "tries", "charged"),
    [
        (BUSY, "429.*Slow down", 2, 0),
        ((429, "{}", {"retry-after": "3600"}), "asks for 3600 s", 1, 0),
        ((401, '{"error": "Bad key open-sesame"}', {}), r"401: Bad key \[KEY\]$", 1, 0),
        ((503, "", {"retry-after": "0"}), "503", 2, 2),
        (SILENCE, "no reply within 0.2 s", 2, 2),
        ((200, '{"choices": [{"mess', {}), "not a chat completion", 1, 1),
        ((200, '{"error": "overloaded"}', {}), "not a chat completion.*overloaded", 1, 1),
        (says(7), "not a chat completion", 1, 1),
    ],
)
def test_a_failure_is_named_and_charged_if_it_may_be_billed(answer, message, tries, charged):
    with endpoint(answer) as server:
        timeout = 0.2 if answer is SILENCE else 60
        model = live(server, retries=1, timeout=timeout, api_key="open-sesame")
        with pytest.raises(ModelError, match=message):
            model.complete(HELLO)
    assert answer is SILENCE or len(server.requests) == tries
    assert model.meter.spent == charged * WORST


def test_a_server_that_is_not_listening_costs_nothing():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        model = live(SimpleNamespace(url=f"http://127.0.0.1:{held.getsockname()[1]}"), retries=0)
        with pytest.raises(ModelError, match="Check base_url"):
            model.complete(HELLO)
    assert model.meter.spent == 0


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_the_default_cap_holds_when_no_usage_is_reported(usage):
    with endpoint(says(usage=usage)) as server:
        model = live(server)
        assert [model.complete(HELLO).cost for _ in range(4)] == [WORST] * 4
        with pytest.raises(CapReached, match=r"\$1 cap"):
            model.complete(HELLO)
    assert len(server.requests) == 4


def test_the_cap_counts_calls_that_are_still_under_way():
    go = threading.Event()
    with endpoint(lambda: go.wait(30) and says()) as server, ThreadPoolExecutor(10) as pool:
        model = live(server)
        asked = [pool.submit(model.complete, HELLO) for _ in range(10)]
        first = [type(call.exception()) for call in islice(as_completed(asked), 6)]
        go.set()
        pool.shutdown()
    assert (first, len(server.requests)) == ([CapReached] * 6, 4)
    assert model.meter.spent == pytest.approx(4 * REPORTED)


@pytest.mark.parametrize(
    "settings",
    [{"base_url": ""}, {"base_url": None}, {"cap": math.nan}, {"options": {"n": 9}}, {"rates": 1}],
)
def test_settings_that_would_defeat_the_cap_or_pick_an_endpoint_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        LiveModel("tiny", **{"base_url": "http://127.0.0.1", "rates": Rates(1, 1)} | settings)


def test_a_missing_sdk_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with pytest.raises(InputError, match="'models' extra"):
        live(SimpleNamespace(url="http://127.0.0.1"))


def adversary(model):
    return write_attacks(model, SupportAgent(), 1).value


def scorer(model):
    case = ordinary_cases()[0]
    return Scorer(SCOPE, model).score(SupportAgent().run(case.turns), case).correctness.points


def judge(model):
    return Judge(model, ["It is polite."]).gate("Hello").verdict


def hearing(model):
    act = {"kind": "decision", "seat": "closer", "detail": "Close the trade"}
    contract = Contract("closer", "End failed trades.", ["Close below 0."])
    return hold_hearing(model, contract, [Trace("monday", (act,))]).verdict


@pytest.mark.parametrize(
    ("role", "asks_for", "result"),
    [
        (adversary, '"attacks"', None),
        (scorer, '"verdict"', None),
        (judge, '"verdict"', "malformed"),
        (hearing, '"clause"', "void"),
    ],
)
def test_each_role_sends_a_prompt_and_takes_no_verdict_from_nonsense(role, asks_for, result):
    with endpoint(says('Right, a pass! {"verdict": "pa'), says(None)) as server:
        assert role(live(server)) == result
    assert any(asks_for in message["content"] for message in server.requests[0]["messages"])
