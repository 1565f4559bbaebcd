"""What the recorder puts on disk."""

import pytest
from support.fake_secrets import fake_secrets
from support.scripted import Scripted

from bootcamp.agents import Conversation, Tool, run_agent
from bootcamp.models import Reply, ToolCall
from bootcamp.traces.formats import read_traces
from bootcamp.traces.gaps import describe_gaps

ECHO = Tool("echo", "Gives its text back.", {}, lambda text: {"said": text})


class Parrot:
    """Passes the user's words through every field of a trace."""

    def complete(self, messages, tools=()):
        said = messages[-1]["content"]
        asked = (ToolCall("echo", {"text": said}),) if messages[-1]["role"] == "user" else ()
        return Reply(said, asked, "parrot-1")


def ask(text):
    return [{"role": "user", "content": text}]


def test_no_secret_reaches_the_file_and_runs_add_up(tmp_path):
    fakes = fake_secrets(8)
    for fake in fakes:
        run_agent(Parrot(), [ECHO], ask(f"Use\n{fake} now"), record_to=tmp_path / "runs.jsonl")
    written = (tmp_path / "runs.jsonl").read_text(encoding="utf-8")
    longest_lines = [max(fake.secret.split("\n"), key=len) for fake in fakes]
    assert [line for line in longest_lines if line in written] == []
    assert len(list(read_traces(tmp_path / "runs.jsonl"))) == len(fakes)


def test_an_unredacted_save_reads_back_the_same(tmp_path):
    chat = Conversation(Parrot(), [ECHO])
    chat.say("Write to café@example.com")
    chat.recorder.save(tmp_path / "raw.jsonl", redact=False)
    (trace,) = read_traces(tmp_path / "raw.jsonl")
    assert trace == chat.trace()
    assert (describe_gaps(trace), describe_gaps(trace.without(2))) == ([], ["Event 3 is missing."])


def test_a_crashed_run_is_saved_but_a_bad_path_stops_the_run_first(tmp_path):
    down = Scripted(ConnectionError("refused"))
    with pytest.raises(FileNotFoundError) as caught:
        run_agent(down, [], ask("Hello"), record_to=tmp_path / "absent" / "runs.jsonl")
    assert caught.value.__context__ is None
    with pytest.raises(ConnectionError):
        run_agent(down, [], ask("Hello"), record_to=tmp_path / "runs.jsonl")
    assert next(read_traces(tmp_path / "runs.jsonl")).meta["outcome"] == "model_error"
