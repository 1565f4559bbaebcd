"""Fetching a set: all of its files, each as pinned, or nothing."""

import os
import shutil
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

from bootcamp.datasets.cache import cache_folder, folder
from bootcamp.datasets.catalogue import Dataset, dataset
from bootcamp.errors import InputError

DEFAULT_BASE = "https://raw.githubusercontent.com"
_NOTHING_KEPT = "Nothing was kept."


def fetch(name: str) -> Path:
    """A set's folder, downloaded first unless it is already there and intact."""
    if place := folder(name):
        return place
    base, cache = _base(), cache_folder()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        # Beside its final place, so that a finished set arrives in one rename.
        with tempfile.TemporaryDirectory(dir=cache, prefix=".partial-") as scratch:
            staged = Path(scratch) / name
            for path in dataset(name).files:
                _download(base, dataset(name), path, staged)
            _install(staged, cache / name)
    except OSError as error:
        raise InputError(
            f"Could not store {name} in {cache}: {error.strerror or error}. "
            "Set BOOTCAMP_DATA_DIR to a folder that you can write to."
        ) from error
    return cache / name


def _base() -> str:
    base = os.environ.get("BOOTCAMP_DATA_URL") or DEFAULT_BASE
    try:
        parts = urlsplit(base)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("BOOTCAMP_DATA_URL must be an http:// or https:// address.")
    return base.rstrip("/")


def _download(base: str, wanted: Dataset, path: str, staged: Path) -> None:
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")  # it would print every address, password and all
    url, target = f"{base}/{wanted.repository}/{wanted.commit}/{path}", staged / path
    subject = f"{wanted.name}: {path} from {urlsplit(base).netloc.rpartition('@')[2]}"
    try:
        pooch.retrieve(url, f"sha256:{wanted.files[path]}", target.name, target.parent)
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "error")
        raise InputError(f"{subject} gave HTTP {status}. {_NOTHING_KEPT}") from None
    except requests.RequestException as error:
        raise InputError(
            f"{subject} did not arrive ({type(error).__name__}). {_NOTHING_KEPT} "
            "Check the connection, or set BOOTCAMP_DATA_URL to a mirror."
        ) from None
    except ValueError:
        raise InputError(
            f"{subject} is not the published file: its SHA-256 differs. {_NOTHING_KEPT} "
            "A proxy or a sign-in page may have answered in its place."
        ) from None


def _install(staged: Path, place: Path) -> None:
    """Move a set in. In a folder that is already there, only the set's own files are replaced."""
    for file in staged.rglob("*"):
        if file.is_file():
            file.chmod(0o644)  # pooch's are private, and a class may share one cache
    if place.exists():
        shutil.copytree(staged, place, dirs_exist_ok=True, copy_function=os.replace)
    else:
        staged.rename(place)
