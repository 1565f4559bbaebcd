"""Error bars for evals. SciPy loads only when a function needs it."""

from bootcamp.stats.estimates import Estimate
from bootcamp.stats.intervals import clustered_error, mean_interval, standard_error, wilson
from bootcamp.stats.paired import Difference, mcnemar, paired_t, unpaired_gain

__all__ = [
    "Difference",
    "Estimate",
    "clustered_error",
    "mcnemar",
    "mean_interval",
    "paired_t",
    "standard_error",
    "unpaired_gain",
    "wilson",
]
