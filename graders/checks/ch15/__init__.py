"""Chapter 15: the capped score, the gates, memory, the Pareto front and an unseen period."""

from graders.checks.ch15.capping import capping
from graders.checks.ch15.fronts import fronts
from graders.checks.ch15.gating import gating
from graders.checks.ch15.periods import periods
from graders.checks.ch15.remembering import remembering

__all__ = ["capping", "fronts", "gating", "periods", "remembering"]
