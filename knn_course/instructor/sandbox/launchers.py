"""Two ways for the grader to start and stop a child: from a template, or afresh."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from knn_course.instructor.sandbox.settings import Settings

PATIENCE = 300  # Seconds to wait for our own code, which is slow only on an overloaded machine.
NEEDED_TO_START_PYTHON = ("LD_LIBRARY_PATH", "SYSTEMROOT")
THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Forking:
    """Asks a template process for each child."""

    def __init__(self, settings: Settings, log: IO[bytes]) -> None:
        self._control, theirs = socket.socketpair()
        self._control.settimeout(PATIENCE)
        with theirs:
            self._template = _start_python("template", settings, theirs, log)

    def start_child(self, channel: socket.socket) -> None:
        socket.send_fds(self._control, [b"."], [channel.fileno()])

    def stop_child(self) -> None:
        self._control.sendall(b".")
        if not self._control.recv(1):
            raise ConnectionError("its template process ended")

    def close(self) -> None:
        # Closing alone would go unnoticed if a fork of the grader held a copy of the socket.
        with self._control, suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        with suppress(subprocess.TimeoutExpired):
            self._template.wait(timeout=1)
        self._template.kill()
        self._template.wait()


class Spawning:
    """Starts a new interpreter for each child, where there is no fork. It cannot confine."""

    def __init__(self, settings: Settings, log: IO[bytes]) -> None:
        self._settings, self._log = settings, log

    def start_child(self, channel: socket.socket) -> None:
        self._child = _start_python("child", self._settings, channel, self._log)

    def stop_child(self) -> None:
        self._child.kill()
        self._child.wait()

    close = stop_child


def _start_python(
    module: str, settings: Settings, link: socket.socket, log: IO[bytes]
) -> subprocess.Popen:
    link.set_inheritable(True)
    arguments = [f"{__package__}.{module}", settings.to_json(), str(link.fileno())]
    windows = sys.platform == "win32"
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *arguments],
        cwd=settings.scratch,
        env=_environment(settings.scratch),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=log,
        close_fds=not windows,
        pass_fds=[] if windows else [link.fileno()],
        start_new_session=True,  # Away from the instructor's terminal.
    )


def _environment(scratch: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in NEEDED_TO_START_PYTHON if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR"), scratch),
        **dict.fromkeys(THREAD_COUNTS, "1"),
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "Agg",
        "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then needs no new process.
        "MALLOC_ARENA_MAX": "1",  # Else each thread reserves 64 MB of the memory limit.
    }
