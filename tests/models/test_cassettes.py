import json
from pathlib import Path

import pytest
from support.scripted import Scripted

from bootcamp.agents import Tool, run_agent
from bootcamp.errors import InputError
from bootcamp.models import CassetteMiss, Recording, Replay, Reply, ToolCall

ORDERS = {"annika@example.com": 7, "bartek@example.com": 9}
LOOK_UP = Tool("orders", "Count orders.", {"type": "object"}, lambda email, **_: ORDERS[email])
TOOLS = [LOOK_UP.spec]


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
    emails = [f"person{n}@example.com" for n in range(40)]  # one byte of hash would confuse some
    recording = Recording(Scripted(*map(str, range(40))), path)
    for email in emails:
        recording.complete(user(email))
    replay = Replay(path)
    assert [int(replay.complete(user(email)).text) for email in emails] == list(range(40))


def test_a_secret_that_was_never_recorded_is_a_miss(path):
    Recording(Scripted("Used hunter2-one"), path).complete(user("password=hunter2-one"))
    with pytest.raises(CassetteMiss):
        Replay(path).complete(user("password=hunter2-two"))


def test_a_tool_gets_back_the_personal_data_that_the_request_held_in_prose(path):
    call = ToolCall("find", {"first_name": "Zoë", "password": "opensesame"}, "id-1", {"mark": "x"})
    asked = user("I am Zoë, and the word is opensesame.")
    Recording(Scripted(Reply("", (call,))), path).complete(asked)
    assert not [word for word in ("opensesame", '"Zo') if word in path.read_text(encoding="utf-8")]
    assert Replay(path).complete(asked).tool_calls == (call,)


def test_a_cassette_of_version_1_still_plays():
    replay = Replay(Path(__file__).with_name("cassette-1.jsonl"))
    asked = user("I am annika@example.com, password=tr0ub4dor. How many orders?")
    run = run_agent(replay, [LOOK_UP], asked)
    assert (run[2]["result"], run.meta["answer"]) == (7, "7 orders. Never share tr0ub4dor again.")
    with pytest.raises(CassetteMiss):
        replay.complete(
            user("I am bartek@example.com, password=tr0ub4dor. How many orders?"), TOOLS
        )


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


@pytest.mark.parametrize("content", ["notes", json.dumps({"bootcamp_cassette": 3})])
def test_another_kind_of_file_is_neither_played_nor_added_to(tmp_path, content):
    (path := tmp_path / "other").write_text(content, encoding="utf-8")
    for opening in (lambda: Replay(path), lambda: Recording(Scripted(), path)):
        with pytest.raises(InputError, match="is not a"):
            opening()
