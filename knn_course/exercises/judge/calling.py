"""Call an answer and report what it did. Nothing here knows the right result."""

import dis
import io
import linecache
import sys
import time
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from knn_course.exercises.judge.exercise import Exercise
from knn_course.exercises.judge.plain import Plain, pack, to_plain, unpack

LOOP_SECONDS = 1.5
TEXT_LIMIT = 400
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "pandas", "sklearn", "knn_course"}


@dataclass
class Outcome:
    value: Plain = None
    error: str = ""  # The exception's type.
    message: str = ""
    line: str = ""  # The student's own line, where an error or a stop happened.
    function: str = ""  # The student's function that holds that line.
    stopped: str = ""  # Completes "Your code ...".
    delegated_to: str = ""
    printed: str = ""
    changed: list[str] = field(default_factory=list)  # Arguments.
    called: list[str] = field(default_factory=list)  # The student's functions and classes.
    read: list[str] = field(default_factory=list)  # Arrays and tables from the notebook.

    @property
    def returned(self) -> bool:
        return not (self.error or self.stopped)


class _Endless(BaseException):
    """Not an Exception, so that an ordinary `except Exception` lets it through."""


class _FirstLines(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, TEXT_LIMIT - self.tell())])
        return len(text)


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__", "__main__"))


def _is_students(module: str) -> bool:
    return module.partition(".")[0] not in _LIBRARIES


@lru_cache(maxsize=256)
def _global_names(code: CodeType) -> set[str]:
    return {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}


class _Watcher:
    """A trace function that notes whose code runs, and ends a loop that would never end."""

    def __init__(self, forbidden: tuple[str, ...]) -> None:
        self.forbidden = forbidden
        self.delegated_to = ""
        self.called: set[str] = set()
        self.read: set[str] = set()
        self._harmless: set[str] = set()  # Modules that are neither the student's nor forbidden.
        self._lines = 0
        self._deadline = 0.0

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Any:
        if frame.f_globals.get("__name__") in self._harmless:  # pandas makes thousands of calls.
            return None
        module = _module(frame)
        if _is_students(module):
            self.called.add(frame.f_code.co_qualname.partition(".")[0])
            for name in _global_names(frame.f_code):
                value = frame.f_globals.get(name)
                if hasattr(type(value), "shape") and getattr(value, "shape", None):
                    self.read.add(name)
            return self.on_line
        if self.delegated_to or not module.startswith(self.forbidden):
            self._harmless.add(module)
        else:
            callers = (_module(caller) for caller, _ in traceback.walk_stack(frame))
            if not any("importlib" in caller for caller in callers):  # Importing is not using.
                self.delegated_to = module.partition(".")[0]
        return None

    def on_line(self, frame: FrameType, event: str, arg: Any) -> Any:
        self._lines += 1
        if self._lines % 1000 == 0:
            self._deadline = self._deadline or time.process_time() + LOOP_SECONDS
            if time.process_time() > self._deadline:
                raise _Endless
        return self.on_line


def describe(error: BaseException) -> Outcome:
    """An exception, placed at the last line of the student's that it passed through."""
    outcome = Outcome(error=type(error).__name__, message=str(error)[:TEXT_LIMIT])
    if isinstance(error, _Endless | KeyboardInterrupt):
        outcome = Outcome(stopped="ran too long")
    for frame, number in traceback.walk_tb(error.__traceback__):
        if _is_students(_module(frame)):
            code = frame.f_code
            text = linecache.getline(code.co_filename, number or 0).strip()[:TEXT_LIMIT]
            outcome.line = f"line {number} of its cell: {text}" if text else f"line {number}"
            outcome.function = code.co_qualname.partition(".")[0]
    return outcome


def attempt(exercise: Exercise, answer: Any, packed: dict[str, Plain]) -> Outcome:
    inputs = {name: unpack(value) for name, value in packed.items()}
    before = {name: repr(pack(value)) for name, value in inputs.items()}
    watcher, printed, tracing = _Watcher(exercise.forbidden), _FirstLines(), sys.gettrace()
    # Under nbgrader, anything on stderr would cost a right answer its points.
    with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        sys.settrace(watcher.on_call)
        try:
            outcome = Outcome(value=to_plain(exercise.call(answer, **inputs)))
        except BaseException as error:
            outcome = describe(error)
        finally:
            sys.settrace(tracing)
    outcome.changed = [name for name in inputs if repr(pack(inputs[name])) != before[name]]
    outcome.delegated_to, outcome.printed = watcher.delegated_to, printed.getvalue()
    outcome.called, outcome.read = sorted(watcher.called), sorted(watcher.read)
    return outcome


def attempts(
    exercise: Exercise, answer: Any, inputs: Iterable[dict[str, Plain]]
) -> Iterator[Outcome]:
    """One outcome for each set of inputs, up to and including the first that had to be stopped."""
    for packed in inputs:
        outcome = attempt(exercise, answer, packed)
        yield outcome
        if outcome.stopped:
            return
