"""What `autograder.py` runs on Classroom 50, given its own folder and a chapter.

Nothing of the student's is printed, because GitHub reads commands out of a job's log.
"""

import json
import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from graders.course.chapters import find_course
from graders.course.files import write_whole
from graders.hosted.submission import grade_submission
from graders.scorecard import text
from graders.scorecard.records import Scorecard

_LONGEST_FEEDBACK = 60_000  # GitHub refuses a release whose text is over 125,000 characters
_FROM_THE_RUNNER = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
}


def main(bundle: Path, chapter: str) -> None:
    card = grade_submission(find_course(bundle), chapter, Path.cwd())
    write_whole(Path("release-body.md"), _release_body(card).encode())
    write_whole(Path("result.json"), json.dumps(_result(card), indent=1).encode())


def _result(card: Scorecard) -> dict[str, Any]:
    """The platform's `result.json`. Homework is left out, or it would fail the student's commit."""
    tests = [
        {
            "test-name": f"{result.id}: {result.title}",
            "passed": result.status == "passed",
            "score": int(result.score or 0),
            "max-score": int(result.max_score),
        }
        for result in card.results
        if result.required
    ]
    return {
        "schema": "classroom50/result/v1",
        **{key: os.environ[variable] for key, variable in _FROM_THE_RUNNER.items()},
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": int(card.score or 0),
        "max-score": int(card.max_score),
        "tests": tests,
    }


def _release_body(card: Scorecard) -> str:
    """The scorecard as an indented block, which, unlike a fence, no student's text can end."""
    lines = text.scorecard_text(card)[-_LONGEST_FEEDBACK:].splitlines()
    return (
        f"### {card.chapter}: {text.points(card.score, card.max_score)}\n\n"
        "This mark is advisory: your instructor's own run is the one that counts.\n\n"
    ) + "".join(f"    {line}\n" for line in lines)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
