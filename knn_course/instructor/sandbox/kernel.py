"""Linux system calls that Python does not wrap, and whether this system has them."""

import ctypes
import errno
import os
import platform
import sys
from functools import cache
from pathlib import Path

import system_calls

# Python's name for a processor: its name in the system-call tables, and its number in seccomp.
PROCESSORS = {"x86_64": ("x86_64", 0xC000003E), "aarch64": ("arm64", 0xC00000B7)}
SECCOMP_SET_MODE_FILTER = 1
LANDLOCK_CREATE_RULESET_VERSION = 1


@cache
def call_numbers(processor: str) -> dict[str, int]:
    return system_calls.syscalls().load_arch_table(PROCESSORS[processor][0])


@cache
def _libc() -> ctypes.CDLL:
    libc = ctypes.CDLL(None, use_errno=True)
    libc.syscall.restype = ctypes.c_long
    return libc


def syscall(name: str, *arguments: int | bytes | ctypes.Array) -> int:
    """Make a system call. Bytes and arrays go by address, and arguments left out are 0."""
    words = [call_numbers(platform.machine())[name], *arguments, *[0] * (6 - len(arguments))]
    result = _libc().syscall(*(ctypes.c_long(w) if isinstance(w, int) else w for w in words))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def landlock_abi() -> int:
    return syscall("landlock_create_ruleset", 0, 0, LANDLOCK_CREATE_RULESET_VERSION)


def why_unconfinable() -> str | None:
    """Say in plain words why this system cannot confine code, or None if it can."""
    if platform.system() != "Linux":
        return f"confinement needs Linux, and this system is {platform.system()}"
    if platform.machine() not in PROCESSORS or sys.maxsize < 2**32:
        return "confinement needs a 64-bit Python on an x86_64 or aarch64 processor"
    if not Path("/proc/self/maps").exists():
        return "confinement needs /proc, which is not mounted"
    try:
        landlock_abi()
    except OSError as error:
        return (
            f"Landlock is not available ({os.strerror(error.errno or 0)}): it needs Linux 5.13 or "
            "later, `landlock` in the kernel's `lsm=` list, and any container to allow it"
        )
    try:
        syscall("seccomp", SECCOMP_SET_MODE_FILTER)
    except OSError as error:
        # A kernel that has filters gets as far as finding that we passed none.
        if error.errno != errno.EFAULT:
            return f"seccomp filters are not available ({os.strerror(error.errno or 0)})"
    return None
