import pytest

from graders.rules import same_groups, same_items


@pytest.mark.parametrize("got", [["a", 1], (1.0, "a"), {1, "a"}])
def test_order_and_the_kind_of_collection_are_free(got):
    assert same_items(got, ["a", 1])
    assert same_groups({"k": got}, {"k": ["a", 1]})


@pytest.mark.parametrize(
    "got", [["a"], ["a", 1, 1], ["a", True], ["a", "1"], ["a", [1]], {"a": 0, 1: 0}, "a1", None]
)
def test_nothing_else_is(got):
    assert not same_items(got, ["a", 1])
    assert not same_groups({"k": got}, {"k": ["a", 1]})


def test_groups_need_exactly_their_keys():
    assert not any(same_groups(got, {"k": []}) for got in ({}, {"k": [], "j": []}, ["k"]))
