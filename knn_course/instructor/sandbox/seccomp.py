"""Which system calls confined code may make, as a seccomp filter. Any other call fails."""

import ctypes
import errno
import struct

from knn_course.instructor.sandbox import kernel

# These touch only the caller, or files that Landlock guards. aarch64 lacks the older names.
ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    close dup dup2 dup3 pipe pipe2 ftruncate fsync fdatasync flock fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall alarm getitimer setitimer pause nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    recvfrom shutdown getsockname getpeername
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups exit exit_group
""".split()  # noqa: SIM905

OWN_PID = 0x7F5E1F7F  # Stands for the child's id in a filter that is built before the fork.
ALL_BITS = 0xFFFFFFFF
THREAD = 0x10F00  # CLONE_THREAD, with shared memory, folder, descriptors and signal handlers.
ACCESS_AND_TRUNCATE = 0o1003
# Before ABI 3, Landlock misses O_TRUNC on a file that is not opened for writing.
OPEN_MODES = [0o0, 0o1, 0o2, 0o1001, 0o1002]

# A call, then which argument to test, under which mask, and the values that are allowed.
ALLOWED_IF = {
    "open": (1, ACCESS_AND_TRUNCATE, OPEN_MODES),
    "openat": (2, ACCESS_AND_TRUNCATE, OPEN_MODES),
    "clone": (0, THREAD, [THREAD]),
    "kill": (0, ALL_BITS, [OWN_PID]),
    "tkill": (0, ALL_BITS, [OWN_PID]),
    "tgkill": (0, ALL_BITS, [OWN_PID]),
    "prlimit64": (0, ALL_BITS, [0]),
    # Not MAP_SHARED with MAP_ANONYMOUS: such pages stay in use, uncounted, once unmapped.
    "mmap": (3, 0x21, [0x00, 0x01, 0x20]),
    # Copies, flags and locks. F_SETOWN would have the kernel signal another process.
    "fcntl": (1, ALL_BITS, [*range(8), 1030]),
    # TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    "ioctl": (1, ALL_BITS, [0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451]),
    # asyncio needs a pair of Unix sockets. With no address to send to, they reach only each other.
    "socketpair": (0, ALL_BITS, [1]),
    "sendto": (5, ALL_BITS, [0]),
}

# Classic BPF, from linux/filter.h and linux/seccomp.h.
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
ALLOW, FAIL_WITH, KILL = 0x7FFF0000, 0x00050000, 0x80000000
CALL_NUMBER, PROCESSOR, ARGUMENTS = 0, 4, 16
INSTRUCTION = struct.Struct("=HBBI")


def build_filter(processor: str) -> bytes:
    numbers = kernel.call_numbers(processor)
    program = [
        _op(LOAD, PROCESSOR),
        _op(IF_EQUAL, kernel.PROCESSORS[processor][1], skip_if_true=1),
        _op(RETURN, KILL),
        _op(LOAD, CALL_NUMBER),
    ]
    for name, (argument, mask, values) in ALLOWED_IF.items():
        if name in numbers:
            test = [_op(LOAD, ARGUMENTS + 8 * argument), _op(AND, mask), *_allow_any(values)]
            test.append(_op(RETURN, FAIL_WITH | errno.EPERM))
            program += [_op(IF_EQUAL, numbers[name], skip_if_false=len(test)), *test]
    program += [
        *_allow_any([numbers[name] for name in ALLOWED if name in numbers]),
        # Told that a recent call does not exist, the C library uses the older one.
        _op(IF_AT_LEAST, numbers["clone3"], skip_if_false=1),
        _op(RETURN, FAIL_WITH | errno.ENOSYS),
        _op(RETURN, FAIL_WITH | errno.EPERM),
    ]
    return b"".join(program)


def install_filter(program: bytes, pid: int) -> None:
    code = ctypes.create_string_buffer(
        program.replace(struct.pack("=I", OWN_PID), struct.pack("=I", pid))
    )
    header = struct.pack("HP", len(program) // INSTRUCTION.size, ctypes.addressof(code))
    kernel.syscall("seccomp", kernel.SECCOMP_SET_MODE_FILTER, 0, header)


def _allow_any(values: list[int]) -> list[bytes]:
    *others, last = values
    return [
        *(_op(IF_EQUAL, value, skip_if_true=len(others) - i) for i, value in enumerate(others)),
        _op(IF_EQUAL, last, skip_if_false=1),
        _op(RETURN, ALLOW),
    ]


def _op(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return INSTRUCTION.pack(code, skip_if_true, skip_if_false, value)
