"""Whether a passing answer is the student's own work, or ran or copied the kit's version.

This is decided from the notebook's text, in the grader's process, where no cell can interfere.
"""

from graders.originality.evidence import review_origin

__all__ = ["review_origin"]
