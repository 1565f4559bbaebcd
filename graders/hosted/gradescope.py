"""What `run_autograder` runs on Gradescope, given the /autograder folder and a chapter."""

import json
import sys
from pathlib import Path
from typing import Any

from graders.course.chapters import find_course
from graders.course.files import write_whole
from graders.hosted.submission import grade_submission
from graders.scorecard import text
from graders.scorecard.records import Result, Scorecard


def main(root: Path, chapter: str) -> None:
    output = root / "results" / "results.json"
    output.unlink(missing_ok=True)
    card = grade_submission(find_course(root / "source"), chapter, root / "submission")
    write_whole(output, json.dumps(_results(card), indent=1).encode())


def _results(card: Scorecard) -> dict[str, Any]:
    summary = f"{card.chapter}: {text.points(card.score, card.max_score)}"
    return {
        "score": card.score,
        "output": "\n".join([summary, *(problem.message for problem in card.problems)]),
        "output_format": "text",  # the default here would render a student's text as HTML
        "tests": [_test(result) for result in card.results],
    }


def _test(result: Result) -> dict[str, Any]:
    """Homework has a status and no score, which Gradescope shows but does not count."""
    marks = {"score": result.score, "max_score": result.max_score} if result.required else {}
    status = {"status": "passed" if result.status == "passed" else "failed"}
    return {
        "name": f"{result.id}: {result.title}" + ("" if result.required else " (homework)"),
        **marks,
        **({} if result.doubt else status),
        "output": text.result_text(result),
        "output_format": "text",
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
