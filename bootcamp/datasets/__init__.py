"""The field trips' public data: what it is, where it is kept, and fetching it."""

from bootcamp.datasets.cache import field_trip, folder
from bootcamp.datasets.catalogue import DATASETS, Dataset, dataset
from bootcamp.datasets.download import fetch

__all__ = ["DATASETS", "Dataset", "dataset", "fetch", "field_trip", "folder"]
