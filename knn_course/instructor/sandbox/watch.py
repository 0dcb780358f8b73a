"""The grader's side of a run: collect what the child sends, and hold it to its limits."""

import json
import socket
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from knn_course.instructor.sandbox import scratch
from knn_course.instructor.sandbox.settings import MB, Limits, Settings

TICK = 0.05  # Seconds between two looks at what the child is using.
DETAIL_LENGTH = 4000

CRASHED = "crashed Python"
TOO_SLOW = "ran too long"
TOO_MUCH_MEMORY = "used too much memory"
TOO_MUCH_DISK = "wrote too much to disk"
TOO_MANY_THREADS = "started too many threads"
TOO_MUCH_DATA = "returned too much data"
GARBLED = "sent the grader something it could not read"


@dataclass
class Run:
    """What came of one job. Student code can forge any message, or an early finish."""

    messages: list[Any] = field(default_factory=list)
    stopped: str | None = None  # Completes "Your code ...".
    detail: str = ""  # The traceback, if an exception escaped the handler.


class _Ended(Exception):
    """Its arguments are a Run's `stopped` and, optionally, its `detail`."""


def watch(job: bytes, channel: socket.socket, pid: int, settings: Settings) -> Run:
    """Give a waiting child its job, and follow it until it finishes or has to be stopped."""
    inbox = _Inbox(channel, settings.limits)
    meter = _Meter(pid, settings)
    channel.sendall(job)
    try:
        while True:
            inbox.receive(wait=TICK)
            if meter.is_due():
                # The clock is read first, so a step that ended in time is never charged for more.
                now = meter.read_clock()
                inbox.receive(wait=0)
                meter.check(now, len(inbox.messages))
    except _Ended as end:
        return Run(inbox.messages, *end.args)


class _Inbox:
    def __init__(self, channel: socket.socket, limits: Limits) -> None:
        self.messages: list[Any] = []
        self._channel, self._limits = channel, limits
        self._partial_line = bytearray()
        self._received = 0

    def receive(self, wait: float) -> None:
        self._channel.settimeout(wait)
        try:
            chunk = self._channel.recv(MB // 4)
        except (TimeoutError, BlockingIOError):
            return
        except ConnectionError:
            chunk = b""
        if not chunk:
            raise _Ended(CRASHED)
        for piece in chunk.splitlines(keepends=True):
            self._received += len(piece)
            if self._received > self._limits.output:
                raise _Ended(TOO_MUCH_DATA)
            self._partial_line += piece
            if piece.endswith(b"\n"):
                self._accept(self._partial_line)
                self._partial_line.clear()

    def _accept(self, line: bytearray) -> None:
        try:
            record = json.loads(line.decode())
            if b"\\u" in line:  # Half a surrogate pair parses, but could never be written out.
                json.dumps(record, ensure_ascii=False).encode()
        except RecursionError:
            raise _Ended(TOO_MUCH_DATA) from None
        except ValueError:
            raise _Ended(GARBLED) from None
        match record:
            case {"message": message}:
                full = len(self.messages) == self._limits.messages
                if full or _nests_deeper(message, self._limits.nesting):
                    raise _Ended(TOO_MUCH_DATA)
                self.messages.append(message)
            case {"end": "finished"}:
                raise _Ended(None)
            case {"end": "out of memory"}:
                raise _Ended(TOO_MUCH_MEMORY)
            case {"end": str(traceback)}:
                raise _Ended(CRASHED, traceback[-DETAIL_LENGTH:])
            case _:
                raise _Ended(GARBLED)


def _nests_deeper(value: Any, limit: int) -> bool:
    level = [value] if type(value) in (list, dict) else []
    for _ in range(limit):
        if not level:
            break
        level = [
            inner
            for outer in level
            for inner in (outer.values() if type(outer) is dict else outer)
            if type(inner) in (list, dict)
        ]
    return bool(level)


class _Clock(NamedTuple):
    cpu: float
    wall: float


class _Meter:
    def __init__(self, pid: int, settings: Settings) -> None:
        self._process = psutil.Process(pid)
        self._settings, self._limits = settings, settings.limits
        self._run_start = self._step_start = self._last_look = self.read_clock()
        self._steps_done = 0

    def is_due(self) -> bool:
        return time.monotonic() - self._last_look.wall >= TICK

    def read_clock(self) -> _Clock:
        cpu = 0.0
        with suppress(psutil.NoSuchProcess):  # The channel is about to show that it has ended.
            times = self._process.cpu_times()
            cpu = times.user + times.system
        return _Clock(cpu, time.monotonic())

    def check(self, now: _Clock, steps_done: int) -> None:
        self._last_look = now
        if steps_done > self._steps_done:
            self._steps_done, self._step_start = steps_done, self.read_clock()
        step_limit = self._limits.step if steps_done else self._limits.first_step
        for start, limit in (self._step_start, step_limit), (self._run_start, self._limits.total):
            wall_limit = limit * self._limits.wall_factor
            if now.cpu - start.cpu > limit or now.wall - start.wall > wall_limit:
                raise _Ended(TOO_SLOW)
        if self._settings.confined:
            with suppress(psutil.NoSuchProcess):
                self._check_resources()

    def _check_resources(self) -> None:
        if self._process.status() == psutil.STATUS_ZOMBIE:
            self._process.kill()  # Threads that outlive the main one could not be measured.
        elif self._process.num_threads() > self._limits.threads:
            raise _Ended(TOO_MANY_THREADS)
        elif scratch.is_overfull(Path(self._settings.scratch), self._process.pid, self._limits):
            raise _Ended(TOO_MUCH_DISK)
