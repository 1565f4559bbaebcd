import json

import pytest
from support.scripted import Scripted

from bootcamp.agents import Tool, run_agent
from bootcamp.errors import InputError
from bootcamp.models import CassetteMiss, Recording, Replay, Reply, ToolCall

ORDERS = {"annika@example.com": 7, "bartek@example.com": 9}
LOOK_UP = Tool("orders", "Count orders.", {"type": "object"}, lambda email, **_: ORDERS[email])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cassettes" / "shop.jsonl"


def user(text):
    return [{"role": "user", "content": text}]


def test_a_redacted_cassette_replays_a_run_whose_tools_need_the_secret(path):
    asked = user("I am annika@example.com, password=tr0ub4dor. How many orders?")
    look_up = ToolCall("orders", {"email": "annika@example.com", "cc": "manager@example.com"})
    model = Scripted(Reply("", (look_up,), cost=0.5), "7 orders. Never share tr0ub4dor again.")
    recorded = run_agent(Recording(model, path), [LOOK_UP], asked)
    saved = path.read_text(encoding="utf-8")
    assert not [secret for secret in ("annika", "manager", "tr0ub4dor") if secret in saved]
    replayed = run_agent(Replay(path), [LOOK_UP], asked)
    assert (replayed.meta, replayed[1]["cost"], replayed[2]["result"]) == (recorded.meta, 0.5, 7)


def test_requests_that_differ_only_in_a_secret_keep_their_own_replies(path):
    recording = Recording(Scripted("7", "9"), path)
    for email in ORDERS:
        recording.complete(user(email))
    assert [Replay(path).complete(user(email)).text for email in ORDERS] == ["7", "9"]


def test_a_replay_does_not_need_the_credentials_that_it_was_recorded_with(path):
    Recording(Scripted("Used hunter2-one"), path).complete(user("password=hunter2-one"))
    assert Replay(path).complete(user("password=hunter2-two")).text == "Used hunter2-two"


def test_repeats_come_in_order_even_after_a_crash_in_mid_line(path):
    Recording(Scripted("heads"), path).complete(user("Toss"))
    path.write_bytes(path.read_bytes() + path.read_bytes()[:40])
    Recording(Scripted("a@example.com"), path, redact=False).complete(user("Toss"))
    replay = Replay(path)
    said = [replay.complete(user("Toss")).text for _ in range(3)]
    assert said == ["heads", "a@example.com", "heads"]


def test_a_changed_prompt_or_tool_is_a_miss(path):
    Recording(Scripted("Hi"), path).complete(user("Hello"))
    with pytest.raises(CassetteMiss, match=r"Hello \[EMAIL_.*record the cassette again"):
        Replay(path).complete(user("Hello annika@example.com"))
    with pytest.raises(CassetteMiss):
        Replay(path).complete(user("Hello"), [LOOK_UP.spec])


@pytest.mark.parametrize("content", ["notes", json.dumps({"bootcamp_cassette": 2})])
def test_another_kind_of_file_is_neither_played_nor_added_to(tmp_path, content):
    (path := tmp_path / "other").write_text(content, encoding="utf-8")
    for opening in (lambda: Replay(path), lambda: Recording(Scripted(), path)):
        with pytest.raises(InputError, match="is not a"):
            opening()
