"""The sandbox as the grader sees it."""

import json
import os
import socket
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import psutil

from knn_course.instructor.sandbox import scratch
from knn_course.instructor.sandbox.kernel import why_unconfinable
from knn_course.instructor.sandbox.launchers import PATIENCE, Forking, Spawning
from knn_course.instructor.sandbox.settings import Limits, SandboxError, Settings
from knn_course.instructor.sandbox.watch import DETAIL_LENGTH, Run, watch


class Sandbox:
    """Runs jobs one at a time, each in a new child process with an empty scratch folder.

    `handler` ("package.module:function") names a generator that takes a job and yields JSON
    values. Its module and those in `preload` are imported once, before confinement, so student
    code can see whatever they hold. Nothing under `secrets` can be read, except a Python
    installation or knn_course's student modules that lie there.
    """

    def __init__(
        self,
        handler: str,
        preload: Iterable[str] = (),
        secrets: Iterable[Path] = (),
        confined: bool = True,
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
    ) -> None:
        if confined and (reason := why_unconfinable()):
            raise SandboxError(f"Student code cannot be confined here: {reason}.")
        hidden = [str(Path(secret).resolve()) for secret in secrets]
        with ExitStack() as cleanup:
            self._scratch = Path(tempfile.mkdtemp(prefix="knn-course-run-")).resolve()
            cleanup.callback(scratch.remove, self._scratch)
            self._settings = Settings(
                handler, list(preload), hidden, confined, str(self._scratch), limits
            )
            self._log = cleanup.enter_context(tempfile.TemporaryFile())
            launcher = Forking if confined or hasattr(os, "fork") else Spawning
            self._launcher = launcher(self._settings, self._log)
            cleanup.callback(self._launcher.close)
            self._start_next_child()
            self._cleanup = cleanup.pop_all()

    def run(self, job: dict[str, Any]) -> Run:
        """Run `handler(job)`. When this returns, the child and its files are gone."""
        line = json.dumps(job).encode() + b"\n"
        if self._log.closed:
            raise SandboxError("The sandbox is closed.")
        try:
            with self._channel:
                run = watch(line, self._channel, self._await_child(), self._settings)
                self._launcher.stop_child()
            scratch.empty(self._scratch)
            self._start_next_child()
        except (OSError, psutil.Error) as error:
            self._log.seek(0)
            log = self._log.read()[-DETAIL_LENGTH:].decode(errors="replace")
            self.close()
            raise SandboxError(f"The sandbox failed: {error}.\n{log}".strip()) from error
        except BaseException:
            self.close()
            raise
        return run

    def close(self) -> None:
        self._cleanup.close()
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _start_next_child(self) -> None:
        """The child gets ready while the grader does other work."""
        self._channel, theirs = socket.socketpair()
        self._channel.settimeout(PATIENCE)
        with theirs:
            self._launcher.start_child(theirs)

    def _await_child(self) -> int:
        """Return its process id, which it sends once confined and before any student code runs."""
        with self._channel.makefile("rb") as lines:
            greeting = lines.readline()
        if not greeting:
            raise ConnectionError("its process ended before it was ready")
        return int(greeting)
