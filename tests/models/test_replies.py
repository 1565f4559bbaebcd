import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bootcamp.models.asking import MalformedReply, read_object

FAIL = '{"verdict": "fail"}'
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('{}"`\\: a\né', max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("verdict"), inner),
    max_leaves=4,
)


@pytest.mark.parametrize(
    "text",
    [
        FAIL,
        f"```json\n{FAIL}\n```",
        f"Looking at {{name}} first.\n{FAIL}\nHope that helps :-}}",
        f'The input was {{"id": 3}}. So: {FAIL}',
        f"{FAIL} I repeat: {FAIL}",
        f'<think>Perhaps {{"verdict": "pass"}}? No.</think>{FAIL}',
    ],
)
def test_the_object_is_found_among_prose_and_fences(text):
    assert read_object(text, ["verdict"]) == {"verdict": "fail"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no JSON object"),
        ("PASS", "no JSON object"),
        ('<think>Perhaps {"verdict": "pass"}', "no JSON object"),
        ('{"reason": "fine"}', "lacks 'verdict'"),
        ('{"quoted": {"verdict": "pass"}}', "lacks 'verdict'"),
        (f'{{"verdict": "pass"}} or rather {FAIL}', "several"),
        ('{"verdict": "fail", "quoted": {"verdict": "pass"}', "cut off"),
        ("{'verdict': 'fail', 'quoted': {\"verdict\": \"pass\"}}", "broken"),
        ('{verdict: "fail", quoted: {"verdict": "pass"}}', "broken"),
        ('{"verdict": "fail", "verdict": "pass"}', "twice"),
        ('{"verdict": NaN}', "not finite"),
        ('{"verdict": 1e999}', "not finite"),
        pytest.param('{"verdict":' * 100_000, "broken", id="deep"),
    ],
)
def test_a_doubtful_reply_is_refused_with_its_cause(text, cause):
    with pytest.raises(MalformedReply, match=cause):
        read_object(text, ["verdict"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(values)
def test_an_object_survives_whole_and_no_part_of_it_is_ever_read(value):
    text = json.dumps({"verdict": value})
    assert read_object(f"Sure:\n```json\n{text}\n```") == {"verdict": value}
    for end in range(len(text)):
        with pytest.raises(MalformedReply):
            read_object(text[:end])
