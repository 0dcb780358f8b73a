"""The handler that the sandbox tests run, and their way of calling it."""

HANDLER = "tests.instructor.sandbox_handler:run_steps"
PRELUDE = """
import ctypes, fcntl, mmap, os, resource, signal, socket, stat, sys, threading, time
from pathlib import Path
from knn_course.instructor.sandbox.kernel import syscall
"""
REFUSED = "PermissionError"


def run_steps(job):
    """Yield each step's `result`, or the name of the OSError that it raised."""
    namespace = dict(job["names"])
    exec(PRELUDE, namespace)
    for step in job["steps"]:
        try:
            exec(step, namespace)
            yield namespace.pop("result", None)
        except OSError as error:
            yield type(error).__name__


def run(box, *steps, **names):
    names = {name: v if isinstance(v, int) else str(v) for name, v in names.items()}
    return box.run({"steps": steps, "names": names})


def outcome(box, step, **names):
    finished = run(box, step, **names)
    assert finished.stopped is None, finished.detail
    return finished.messages[0]
