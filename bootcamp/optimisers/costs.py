"""What each optimiser costs when every trial is a whole run of an agent."""

from dataclasses import dataclass

from bootcamp.optimisers.numbers import require_count, require_number

REPORTED_PER_RUN = round(676 / 5)


@dataclass(frozen=True, slots=True)
class Quote:
    """Dollars from `low` to `high`. None is no limit that the method itself sets."""

    optimiser: str
    when: str
    runs: str
    low: float | None
    high: float | None

    @property
    def price(self) -> str:
        if self.low is None:
            return "open-ended"
        if self.high is None:
            return f"${self.low:,.0f} and up"
        return " to ".join(dict.fromkeys(f"${dollars:,.0f}" for dollars in (self.low, self.high)))


def quotes(per_run: float, *, population: int = 50, generations: int = 10) -> list[Quote]:
    """The four optimisers at their reported sizes, priced at `per_run` dollars a run."""
    require_number("per_run", per_run, 0)
    bred = (
        per_run
        * require_count("population", population)
        * require_count("generations", generations)
    )
    # This one was reported in dollars, not runs, so it is scaled from the reported price of a run.
    context = 5000 * per_run / REPORTED_PER_RUN
    return [
        Quote("hill climbing", "first", "5 to 10", 5 * per_run, 10 * per_run),
        Quote(
            "NSGA-II", "when two goals truly compete", f"{population} × {generations}", bred, bred
        ),
        Quote("context search", "when rewording has run dry", "dozens or more", context, None),
        Quote(
            "keep if better",
            "with a fixed budget and a deterministic reward",
            "no limit",
            None,
            None,
        ),
    ]
