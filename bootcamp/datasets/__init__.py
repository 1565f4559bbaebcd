"""The course's public data: what it is, where it is kept, and fetching it."""

from bootcamp.datasets.cache import carried_files, field_trip, folder, how_to_fetch
from bootcamp.datasets.catalogue import DATASETS, Dataset, dataset
from bootcamp.datasets.download import fetch

__all__ = [
    "DATASETS",
    "Dataset",
    "carried_files",
    "dataset",
    "fetch",
    "field_trip",
    "folder",
    "how_to_fetch",
]
