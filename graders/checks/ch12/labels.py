"""Labelled samples with known counts, for the exercises on a judge's error rates."""

from graders.rules import Draw


class Samples(Draw):
    def labelled(
        self, good_passed: int, good_failed: int, bad_passed: int, bad_failed: int
    ) -> list[tuple[bool, bool]]:
        """`(good, passed)` pairs with these counts."""
        pairs = [(True, True)] * good_passed + [(True, False)] * good_failed
        return self.shuffled(pairs + [(False, True)] * bad_passed + [(False, False)] * bad_failed)

    def verdicts(self, passed: int, failed: int) -> list[bool]:
        return self.shuffled([True] * passed + [False] * failed)
