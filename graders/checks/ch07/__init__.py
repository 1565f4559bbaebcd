"""Chapter 7: attack the evaluator."""

from graders.checks.ch07.forgery import forgery
from graders.checks.ch07.hits import hits
from graders.checks.ch07.ranks import ranks
from graders.checks.ch07.strictness import strictness

__all__ = ["forgery", "hits", "ranks", "strictness"]
