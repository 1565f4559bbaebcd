"""All the layers of confinement, in the order that they must go on."""

import os
import signal
import sys
from pathlib import Path

from graders.runner.sandbox import file_modes, landlock, libc, privileges, seccomp, semaphores

assert sys.platform == "linux"


class Sandbox:
    """Made in the parent, where a missing feature can still be reported; entered in the fork.

    `disposable` says that the machine holds one student's work and is then thrown away.
    """

    def __init__(
        self, readable: list[str], memory: int, disk: int, newest_abi: int, disposable: bool = False
    ) -> None:
        self.readable, self.memory, self.disk = readable, memory, disk
        self.abi = min(landlock.abi(), newest_abi)
        self.has_landlock = self.abi >= landlock.OLDEST_ABI
        if not self.has_landlock and not (disposable and os.geteuid() == 0):
            raise OSError("this kernel has no Landlock, or one older than Linux 5.19's")
        self.filter = seccomp.main_filter()

    def enter(self, scratch: Path) -> None:
        """Confine this process for good. Other threads would stay free, so there must be none."""
        os.environ["HOME"] = str(scratch)
        semaphores.keep_private()
        privileges.set_limits(self.memory, self.disk)
        if self.has_landlock:
            privileges.drop()
            landlock.restrict(self.abi, self.readable, [str(scratch), os.devnull])
        else:
            file_modes.restrict(self.readable, scratch)
        libc.prctl(libc.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)  # a change of user clears it
        if self.abi < landlock.SIGNAL_SCOPE_ABI:
            seccomp.load(seccomp.signal_filter(os.getpid()))
        seccomp.load(self.filter)
