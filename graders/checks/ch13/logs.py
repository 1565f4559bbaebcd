"""Made-up study logs for ch13-e3's rules, and the verdict on each."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from bootcamp.exams.studies import FEWEST_SEEDS
from graders.rules import Draw

Log = list[dict[str, Any]]
# Gains are built to a chosen t statistic. This is the bar that it must pass, by number of seeds.
BAR = {5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306, 10: 2.262}
CLEAR, NOISE, NARROWLY = 6.0, 1.0, 0.015
_SEEDS = (*range(1, 13), 21, 100, 101, 257, 1000, 2024, 20_240_101, 20_240_102)
_LONGEST_PLAN = 10


class Logs(Draw):
    def study(self, t: float, count: int = 5, spread: float = 0.02) -> Log:
        """A hypothesis and then its runs. Baselines vary far more than the gains do.

        Seed 0 is always planned. Seed 1 never is, though it lies between seeds that are.
        """
        seeds = self.shuffled([0, *self.sample(range(2, 100), count - 1)])
        wobble = [n + self.uniform(-0.3, 0.3) for n in self.shuffled(range(count))]
        centre, width = fmean(wobble), _deviation(wobble)
        gains = [spread * ((w - centre) / width + t / count**0.5) for w in wobble]
        levels = self.shuffled([0.3 + 0.5 * n / count for n in range(count)])
        runs = map(self.run, seeds, gains, levels)
        return [{"kind": "hypothesis", "seeds": seeds}, *self.shuffled(list(runs))]

    def gaining(self, points: Sequence[int]) -> Log:
        """A sound study with just these gains, in hundredths."""
        runs = [
            {"kind": "run", "seed": seed, "baseline": 0.5, "candidate": (50 + gain) / 100}
            for seed, gain in enumerate(self.shuffled(points))
        ]
        return [{"kind": "hypothesis", "seeds": list(range(len(runs)))}, *runs]

    def run(self, seed: int, gain: float, level: float = 0.5) -> dict[str, Any]:
        baseline = round(level + self.uniform(0, 0.03), 2)
        scores = {"baseline": baseline, "candidate": round(baseline + gain, 6)}
        return {"kind": "run", "seed": seed, **scores}

    def mixed(self, size: int) -> Log:
        """A study on the edge of being supported, among runs that must not count.

        One in three has a single reason to be refused.
        """
        fault = self.choice(["few", "early", "early", "missing", "missing", "no plan", *[""] * 12])
        count = self.choice([4, 4, 4, 3, 1] if fault == "few" else [5, 5, 5, 5, 6, 6, 7, 8, 9, 10])
        pool = self.sample(_SEEDS, count + 2)
        if self.chance(0.5):
            pool[self.choice([0, 0, -1])] = 0
        seeds, strays = pool[:count], pool[count:]
        gains = self._edge(count) if count in BAR else [9.0] * count
        # Powers of two keep equal gains equal as floats, whatever their baselines.
        unit = self.choice([1 / 64, 1 / 64, 1 / 64, 2**-12, 2**-18])
        levels = self.choice([(24, 25, 28, 32), (32,), (22, 30, 38)])

        def run(seed: int, gain: float) -> dict[str, Any]:
            old = (self.choice(levels) if any(gains) else 22 + pool.index(seed)) / 64
            if any(gains) and self.chance(0.15):
                # Scores run from 0 to 1, and one of this run's is at an end.
                old = self.choice([max(0, -gain * unit), min(1, 1 - gain * unit)])
            return {"kind": "run", "seed": seed, "baseline": old, "candidate": old + gain * unit}

        runs = [run(*pair) for pair in zip(seeds, gains, strict=True)]
        before: Log = []
        if fault in ("early", "missing"):
            taken = runs.pop(self.choice([0, 0, -1, self.randrange(count)]))
            if fault == "early":
                before.append(taken)
                runs += [taken] * self.chance(0.7)
        runs = self.shuffled(runs) if self.chance(0.7) else runs
        if not fault and self.chance(0.4):
            runs.append(run(seeds[gains.index(min(gains, key=abs))], self.choice([-20, 2])))
        for _ in range(self.randint(0, min(size, 5)) if size < 40 else 20):
            gain = self.choice([-20, 0, 2, *gains[:2], max(gains)])
            if self.chance(0.5):
                at = self.randrange(len(runs))
                runs.insert(self.randint(at + 1, len(runs)), run(runs[at]["seed"], gain))
            else:
                side = before if fault == "early" else self.choice([before, runs])
                side.insert(self.randint(0, len(side)), run(self.choice(strays), gain))
        repeats = self.choices(seeds, k=self.choice([0, 0, 1, 2]) + (fault == "few"))
        plan = [{"kind": "hypothesis", "seeds": self.shuffled((seeds + repeats)[:_LONGEST_PLAN])}]
        log = before + plan * (fault != "no plan") + runs
        if self.chance(0.15):
            others = {"claim": "a hypothesis", "note": None}
            return [others | dict(reversed(entry.items())) for entry in log]
        return log

    def _edge(self, count: int) -> list[float]:
        """Gains with ties, zeros and outliers, whose low end is mostly just off zero."""
        if self.chance(0.04):
            return [0] * count
        wobble = [0, 1, *self.choices(self.choice([(0, 1, 2, 3), (1, 1, 2, 9), (-8, 1, 2)]), k=8)]
        wobble = self.shuffled(wobble[:count])
        error = _deviation(wobble) / count**0.5
        # The margin is wider than the gap between the starter's table and an exact t.
        side, grain = self.choice([-1, 1, 1]), self.choice([1, 1, 1, 256])
        shift = (BAR[count] + side * 0.005) * error - fmean(wobble)
        shift = side * math.ceil(side * shift * grain) / grain
        sign = -1 if self.chance(0.06) else 1
        return [sign * (gain + shift) for gain in wobble]


def verdict(log: Log) -> str:
    """What `weigh` says of a log that the exercise allows, without the wait for SciPy."""
    firsts = {entry.get("seed"): at for at, entry in reversed(list(enumerate(log)))}
    seeds = set(log[firsts[None]]["seeds"]) if None in firsts else set()
    if len(seeds) < FEWEST_SEEDS or any(firsts.get(seed, -1) < firsts[None] for seed in seeds):
        return "refused"
    gains = [log[firsts[seed]]["candidate"] - log[firsts[seed]]["baseline"] for seed in seeds]
    clear = fmean(gains) * len(gains) ** 0.5 > BAR[len(gains)] * _deviation(gains)
    return "supported" if clear else "not supported"


def _deviation(values: Sequence[float]) -> float:
    """The sample's standard deviation. `stdev` works in fractions, and is far slower."""
    return math.dist(values, [fmean(values)] * len(values)) / math.sqrt(len(values) - 1)
