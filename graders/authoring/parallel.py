"""Auditing on every core, since each seed stands alone."""

import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from graders.authoring.audit import Audit, audit
from graders.cores import usable_cores
from graders.course.chapters import Chapter

_SEEDS_WORTH_A_PROCESS = 5


def audit_all(chapters: Sequence[Chapter], seeds: int) -> Iterator[Audit]:
    """Each exercise's audit, in order, over seeds 0 to `seeds` - 1."""
    cores = usable_cores()
    size = max(_SEEDS_WORTH_A_PROCESS, -(-seeds // cores))
    shares = [range(start, min(start + size, seeds)) for start in range(0, seeds, size)]
    with ProcessPoolExecutor(cores, mp_context=multiprocessing.get_context("spawn")) as pool:
        try:
            work = [
                [pool.submit(audit, chapter, share) for share in shares] for chapter in chapters
            ]
            for parts in work:
                for audits in zip(*(part.result() for part in parts), strict=True):
                    # Reversed, so that a fault keeps the evidence of its lowest seed.
                    faults = {f: seen for a in reversed(audits) for f, seen in a.faults.items()}
                    yield replace(audits[0], faults=faults)
        finally:
            pool.shutdown(cancel_futures=True)
