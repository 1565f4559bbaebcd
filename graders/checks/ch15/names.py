"""Several of the chapter's answers are collections of names, in any order."""

from typing import Any


def same_names(got: Any, expected: list[str]) -> bool:
    """A list, tuple or set that holds each of these names once, and nothing else."""
    if not isinstance(got, list | tuple | set | frozenset):
        return False
    return all(isinstance(name, str) for name in got) and sorted(got) == sorted(expected)
