"""Chapter 13: audit the exam."""

from graders.checks.ch13.balance import balance
from graders.checks.ch13.clusters import clusters
from graders.checks.ch13.constant import constant
from graders.checks.ch13.finding import finding

__all__ = ["balance", "clusters", "constant", "finding"]
