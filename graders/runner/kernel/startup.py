"""Getting a kernel's process ready, quickly and quietly."""

from __future__ import annotations

import gc
import os
import sys
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from graders.runner.kernel.headless import HeadlessKernel


def take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes to the grader for ourselves, and give a notebook the null device."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    os.close(null)
    return pipes


def prepare_kernel(folder: str) -> HeadlessKernel:
    """Until this returns, a failure still reaches the user's terminal."""
    gc.disable()  # imports make no garbage worth looking for
    sys.modules["debugpy"] = None  # type: ignore[assignment]  # slow to load, and nobody debugs
    from graders.runner.kernel.headless import HeadlessKernel

    kernel = HeadlessKernel(folder)
    os.dup2(1, 2)
    return kernel


def settle_memory() -> None:
    """Leave all that is loaded out of later collections, so that a fork never copies it."""
    gc.freeze()
    gc.set_threshold(50_000)
    gc.enable()
