from collections import Counter, OrderedDict, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graders.answers import plain
from graders.rules import close, first_difference, identical, same

KEYS = st.text(max_size=3) | st.sampled_from(["$", "items"]) | st.integers() | st.booleans()
PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sets(st.integers()),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner),
    max_leaves=10,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(PLAIN)
def test_types_and_order_cross_intact(value):
    assert identical(plain.loads(plain.dumps(value)), value)
    assert identical(copy := plain.unpack(packed := plain.pack(value)), value)
    assert plain.is_unchanged(copy, packed)


def test_an_input_that_repeats_a_record_arrives_as_separate_ones():
    first, second = rows = plain.unpack(packed := plain.pack([{"n": [1]}] * 2))
    first["n"].append(object())
    assert second == {"n": [1]}
    assert not plain.is_unchanged(rows, packed)


@pytest.mark.parametrize(
    ("value", "equivalent"),
    [
        (np.float64(0.5), 0.5),
        (range(100, 103), [100, 101, 102]),
        ([Fraction(1, 4), Decimal("2")], [0.25, 2.0]),
        (np.bool_(True), True),
        (np.arange(4).reshape(2, 2), [[0, 1], [2, 3]]),
        ({np.int64(1): np.str_("a")}, {1: "a"}),
        (pd.Series([3, 4], index=[7, 2]), [3, 4]),
        (pd.Series({"a": 1}), {"a": 1}),
        (pd.DataFrame({"a": [1], "b": ["x"]}), [{"a": 1, "b": "x"}]),
        (OrderedDict(b=1, a=2), {"b": 1, "a": 2}),
        (Counter("aa"), {"a": 2}),
        (namedtuple("Pair", "a b")(1, 2), (1, 2)),
    ],
)
def test_library_values_count_as_their_plain_equivalents(value, equivalent):
    assert identical(plain.loads(plain.dumps(value)), equivalent)
    assert identical(plain.unpack(plain.pack([value])), [equivalent])


def test_what_is_not_plain_is_named():
    loop = []
    loop.append(loop)
    for value, said in [(object(), "object"), (iter([]), "list_iterator"), (loop, "itself")]:
        with pytest.raises(plain.NotPlain, match=said):
            plain.dumps(value)


@pytest.mark.parametrize(
    "text", ["", "{", '{"$": "eval"}', '{"$": "set", "items": [[]]}', "[" * 10**5, None]
)
def test_malformed_text_is_refused(text):
    with pytest.raises(plain.NotPlain):
        plain.loads(text)


def test_same_forgives_form_but_not_substance():
    assert same({"a": (1, 2.0), "b": 0.1 + 0.2}, {"b": 0.3, "a": [1.0, 2]})
    assert not same(True, 1)
    assert not same([1], [1, 1])
    assert not identical({"a": 1, "b": 2}, {"b": 2, "a": 1})
    assert first_difference({"a": [1, {"b": 2}]}, {"a": [1, {"b": 3}]}) == ("a", 1, "b")


def test_close_forgives_rounding_to_two_places_and_no_more():
    assert all(close(round(exact, 2), exact) for exact in (1 / 3, 0.125, -4.375, 250 / 3))
    assert close(None, None)
    assert not any(close(a, b) for a, b in [(0.3, 1 / 3), (83, 250 / 3), (None, 0), (True, 1)])
