"""The sets that can be fetched, as `catalogue.toml` pins them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from bootcamp.errors import InputError


@dataclass(frozen=True, slots=True)
class Dataset:
    """Files from one commit of a public repository. `files` maps each path to its SHA-256."""

    name: str
    repository: str
    commit: str
    credit: str
    files: dict[str, str]

    @property
    def attribution(self) -> str:
        """The line to show wherever the data is used."""
        return f"{self.credit} Source: https://github.com/{self.repository}"


_PINS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
DATASETS = {name: Dataset(name, **pins) for name, pins in _PINS.items()}


def dataset(name: str) -> Dataset:
    """The set of that name."""
    if name not in DATASETS:
        raise InputError(f"There is no data set {name!r}. Choose from: {', '.join(DATASETS)}.")
    return DATASETS[name]
