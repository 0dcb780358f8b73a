"""Puts Landlock, seccomp and resource limits together. Linux only."""

import ctypes
import math
import multiprocessing
import os
import platform
import resource
import signal
import threading

import psutil

from knn_course.instructor.sandbox import landlock, seccomp
from knn_course.instructor.sandbox.kernel import syscall
from knn_course.instructor.sandbox.settings import Settings

PR_SET_PDEATHSIG, PR_SET_NO_NEW_PRIVS = 1, 38
CAPABILITY_VERSION = 0x20080522
CAP_DAC_READ_SEARCH = 1 << 2


class Confinement:
    """Prepared once in the template, so that each child has only a few system calls to make."""

    def __init__(self, settings: Settings) -> None:
        limits = settings.limits
        self._template_pid = os.getpid()
        self._file_rules = landlock.FileRules(settings)
        self._filter = seccomp.build_filter(platform.machine())
        wanted = {
            resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory,
            resource.RLIMIT_FSIZE: limits.disk,
            resource.RLIMIT_NOFILE: limits.open_files,
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: math.ceil(2 * limits.total),  # Should the grader be suspended.
        }
        self._rlimits = {kind: _within_own_limit(kind, value) for kind, value in wanted.items()}
        _drop_capabilities()
        syscall("prctl", PR_SET_NO_NEW_PRIVS, 1)
        # ThreadPool takes a lock in /dev/shm. With only one process, a thread lock does as well.
        multiprocessing.get_context().Lock = threading.Lock  # type: ignore[method-assign,assignment]

    def enter(self) -> None:
        """Confine this process, for good."""
        syscall("prctl", PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self._template_pid:
            raise ProcessLookupError("the template ended before its child could be tied to it")
        for kind, value in self._rlimits.items():
            resource.setrlimit(kind, (value, value))
        self._file_rules.enforce()
        seccomp.install_filter(self._filter, os.getpid())


def _within_own_limit(kind: int, value: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return value if hard == resource.RLIM_INFINITY else min(value, hard)


def _drop_capabilities() -> None:
    """Root keeps one, to import from a Python that another user owns. Landlock still binds it."""
    header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION, 0)
    held = (ctypes.c_uint32 * 6)()
    syscall("capget", header, held)
    kept = held[0] & CAP_DAC_READ_SEARCH
    syscall("capset", header, (ctypes.c_uint32 * 6)(kept, kept))
