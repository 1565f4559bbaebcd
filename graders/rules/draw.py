"""The seeded randomness that inputs are made from."""

import random
from collections.abc import Sequence
from typing import Any, TypeVar

_T = TypeVar("_T")


class Draw(random.Random):
    """A rule's own seeded randomness. Subclass it to name the inputs that a chapter needs."""

    def shuffled(self, items: Sequence[Any]) -> list[Any]:
        """A copy in random order."""
        return self.sample(list(items), len(items))

    def few(self, items: Sequence[_T], most: int) -> list[_T]:
        """From one to `most` of the items. An input that is made of so few has many repeats."""
        return self.sample(items, self.randint(1, min(most, len(items))))

    def chance(self, share: float) -> bool:
        """True this share of the time."""
        return self.random() < share
