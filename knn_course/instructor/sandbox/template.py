"""The process that imports the libraries once and forks a child for each run.

It is handed each child's channel and closes it unread, so no job or result enters its memory.
"""

import gc
import os
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from knn_course.instructor.sandbox import child, scratch
from knn_course.instructor.sandbox.settings import Settings


def fork_on_request(settings: Settings, control: socket.socket) -> None:
    """Serve until `control` closes, as it does when the grader dies."""
    handler = child.load_handler(settings)
    confine = _prepare_confinement(settings)
    scratch.empty(Path(settings.scratch))  # Of the caches that imports leave in HOME.
    gc.freeze()  # A collection in a child would touch, and so copy, every page of objects.
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            pid = os.fork()
            if pid == 0:
                try:
                    control.close()
                    confine()
                    child.serve(handler, channel, settings.scratch)
                except BaseException:
                    traceback.print_exc()
                finally:
                    os._exit(1)
            with suppress(ProcessLookupError):
                os.setpgid(pid, pid)
        try:
            control.recv(1)
        finally:
            with suppress(ProcessLookupError, PermissionError):  # macOS, if it has just ended.
                os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        control.sendall(b".")


def _prepare_confinement(settings: Settings) -> Callable[[], None]:
    if not settings.confined:
        return lambda: None
    from knn_course.instructor.sandbox.confinement import Confinement

    return Confinement(settings).enter


if __name__ == "__main__":
    settings = Settings.from_json(sys.argv[1])
    try:
        fork_on_request(settings, socket.socket(fileno=int(sys.argv[2])))
    finally:
        scratch.remove(Path(settings.scratch))
