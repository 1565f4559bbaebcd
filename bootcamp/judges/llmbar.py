"""Read LLMBar: real model judges ranking pairs in both orders, and its authors' labels.

LLMBar is by Zeng, Yu, Gao, Meng, Goyal and Chen (Princeton NLP), under the MIT licence.
Only verdicts and labels are read: its texts were not screened for a classroom.
"""

import json
from pathlib import Path
from typing import Any

from bootcamp.judges.ranking import Ranking

SUBSETS = {"Natural": "Natural", "Neighbor": "Adversarial/Neighbor"}
JUDGES = ("GPT-4", "ChatGPT", "Falcon")


def read_llmbar(folder: Path) -> dict[tuple[str, str], list[tuple[Ranking, int]]]:
    """For each `(subset, judge)`, every pair's ranking and the output labelled better."""
    return {
        (subset, judge): _read(folder / "Dataset/LLMBar" / place / "evaluators" / judge)
        for subset, place in SUBSETS.items()
        for judge in JUDGES
    }


def _read(folder: Path) -> list[tuple[Ranking, int]]:
    pairs = json.loads((folder / "Vanilla/result.json").read_text(encoding="utf-8"))
    return [(_ranking(pair["results"][0]), pair["label"]) for pair in pairs]


def _ranking(result: dict[str, Any]) -> Ranking:
    # The file has already undone the swap.
    winners = (result[f"swap = {swapped}"]["winner"] for swapped in (False, True))
    return Ranking(*(None if winner is None else int(winner) for winner in winners))
