"""ch11-e4, homework: choose the runs to correct."""

from typing import Any

from bootcamp.adversarial import corrections
from bootcamp.trajectories import DIMENSIONS
from graders.rules import Answer, Contract, Draw, Exercise

Row = dict[str, Any]

_TRIGGERS = ("over_limit", "over_limit_2", "limit", "Limit", "over limit", "no_order", "", "b", "a")
_IDS = (*range(13), *range(95, 130), 1000, 20_000)


class RowDraw(Draw):
    def rows(self, *marks: tuple[str, str]) -> tuple[list[Row], list[int]]:
        """A run for each trigger and its four digits of points, and their ids.

        The ids go down and up by turns, so that sorting by id is wrong in either direction.
        """
        ids = sorted(self.sample(range(1, 1000), len(marks)), reverse=True)
        ids = ids[1::2] + ids[::2] if len(ids) > 2 else ids
        rows = [
            {"id": id, "trigger": trigger, **dict(zip(DIMENSIONS, map(int, digits), strict=True))}
            for id, (trigger, digits) in zip(ids, marks, strict=True)
        ]
        return rows, ids

    def marks(self, total: int) -> list[int]:
        """Four marks with this sum, which may be even or lopsided."""
        marks = [1, 1, 1, 1]
        for left, place in zip((3, 2, 1, 0), self.shuffled(range(4)), strict=True):
            marks[place] = self.randint(max(1, total - 5 * left), min(5, total - left))
            total -= marks[place]
        return marks

    def close_runs(self, size: int) -> tuple[list[Row], int]:
        """Runs with few sums and few triggers, so that they tie and compete, and a count."""
        triggers = self.sample(_TRIGGERS, self.randint(2, min(2 + size, len(_TRIGGERS))))
        if size > len(_TRIGGERS) and self.chance(0.5):
            triggers += [f"t{number}" for number in range(size)]
        least = self.randint(4, 17)
        totals = self.choice([range(4, 21), range(least, least + 3), (least, 19, 20), (9, 10, 12)])
        # One trigger may have most of the runs, and all of the weakest.
        crowded = self.choice([0, 0, 0.7])
        # The store's rows, which the notebook passes in, have more keys, and in another order.
        stored, names = self.chance(0.15), self.choice([DIMENSIONS, self.shuffled(DIMENSIONS)])
        runs: list[Row] = []
        for id in self.sample(_IDS[: self.choice([size + 1, len(_IDS)])], size):
            run: Row = {"id": id, "trigger": self.choice(triggers)}
            total = self.choice(totals)
            if self.chance(crowded):
                run["trigger"], total = triggers[0], totals[0]
            if stored:
                family = ("ambiguous", "contradictory")[len(runs) % 2]
                run |= {"family": family, "calls": self.randint(1, 9), "passed": total > 14}
                run["note"] = self.choice([None, "late"])
            runs.append(run | dict(zip(names, self.marks(total), strict=True)))
        there = len(corrections.weakest(runs, size))
        return runs, self.choice([self.randint(0, there), 2, max(1, there - 1), there, 50])


choosing = Exercise(
    id="ch11-e4",
    title="Choose the runs to correct",
    variable="to_correct",
    parameters=["runs", "count"],
    required=False,
    forbids=[corrections],
    draw=RowDraw,
    hints=[
        "Sort by the sum of the four marks. sorted() keeps ties in their order.",
        "Walk the sorted runs with a set of the triggers already taken, and cut to count last.",
    ],
)


@choosing.rule()
def lowest(choose: Answer, draw: RowDraw) -> None:
    """The ids of at most count runs come back, with the lowest sum of the four marks first."""
    runs, (a, b, c, d) = draw.rows(("a", "1555"), ("b", "5511"), ("c", "5211"), ("d", "5455"))
    cases = [((runs, 1), [c]), ((runs, 3), [c, b, a]), ((runs, 9), [c, b, a, d]), (([], 2), [])]
    cases.append(((runs, 0), []))
    # Each mark alone decides between two of these.
    marks = ("5554", "5535", "5255", "1555", "1112", "1111")
    runs, ids = draw.rows(*zip("abcdef", marks, strict=True))
    cases.append(((runs, 6), ids[::-1]))
    cases.append((([runs[0] | {"id": 0}], 1), [0]))
    choose.expect(cases, why="Room in the prompt is scarce, so it goes to the worst runs.")


@choosing.rule()
def ties(choose: Answer, draw: RowDraw) -> None:
    """Of runs with the same sum, the one earlier in the list comes first."""
    runs, ids = draw.rows(("b", "5355"), ("c", "3555"), ("a", "5535"))
    # A dict of each trigger's weakest run keeps the place of the trigger's first run instead.
    overtaken, (_, b, a) = draw.rows(("a", "5455"), ("b", "3555"), ("a", "5535"))
    cases = [((runs, 2), ids[:2]), ((runs, 3), ids), ((overtaken, 2), [b, a])]
    # A sort that swaps items, as selection sort and NumPy's default do, loses the order of ties.
    runs, ids = draw.rows(("a", "5552"), ("b", "2555"), ("c", "4444"), ("d", "5515"))
    cases.append(((runs, 3), [ids[2], ids[3], ids[0]]))
    runs, ids = draw.rows(*((f"t{n}", "4555" if n % 3 else "3555") for n in range(18)))
    cases.append(((runs, 18), ids[::3] + [id for n, id in enumerate(ids) if n % 3]))
    runs, ids = draw.rows(("a", "5355"), ("a", "3555"), ("a", "5535"))
    cases.append(((runs, 1), ids[:1]))
    # However far down the list a run is, its place only breaks ties.
    runs, ids = draw.rows(*((f"t{n}", "4555") for n in range(105)), ("a", "3555"))
    cases.append(((runs, 12), [ids[-1], *ids[:11]]))
    choose.expect(cases, why="The same runs should always give the same prompt.")


@choosing.rule()
def varied(choose: Answer, draw: RowDraw) -> None:
    """Only the weakest run of each trigger is taken."""
    runs, (_, b, c) = draw.rows(("a", "1515"), ("a", "1311"), ("b", "3555"))
    apart, ids = draw.rows(("a", "1111"), ("b", "2222"), ("a", "3333"), ("c", "4444"))
    cases = [((runs, 2), [b, c]), ((runs, 3), [b, c]), ((apart, 3), [ids[0], ids[1], ids[3]])]
    runs, ids = draw.rows(*((trigger, f"{n}111") for n in (2, 1) for trigger in "abcd"))
    cases.append(((runs, 8), ids[4:]))
    runs, ids = draw.rows(*[("a", "1111")] * 11, ("b", "4555"))
    cases.append(((runs, 2), [ids[0], ids[-1]]))
    runs, ids = draw.rows(*((f"t{n % 65}", "4555") for n in range(66)))
    cases.append(((runs, 66), ids[:65]))
    choose.expect(cases, why="A second example of one trigger teaches nothing new.")


@choosing.rule()
def faultless(choose: Answer, draw: RowDraw) -> None:
    """A run with full marks is never taken."""
    runs, (_, b) = draw.rows(("a", "5555"), ("b", "5455"))
    cases = [((runs[:1], 1), []), ((runs, 2), [b])]
    runs, (_, b, _) = draw.rows(("a", "5555"), ("a", "5554"), ("a", "5555"))
    cases.append(((runs, 2), [b]))
    choose.expect(cases, why="There is nothing to correct, and the example would cost tokens.")


choosing.set_contract(Contract(RowDraw.close_runs, reference=corrections.weakest, count=110))
