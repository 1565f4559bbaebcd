"""How much work can run at once."""

import os


def usable_cores() -> int:
    """The cores that this process may use, which in a container can be few of the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1
