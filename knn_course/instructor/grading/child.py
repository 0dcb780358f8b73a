"""The only code that runs beside a student's: load a program, call its answer, report back."""

import __future__

import contextlib
import io
import linecache
import random
import sys
import warnings
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from typing import Any
from unittest.mock import MagicMock

import numpy as np

from knn_course.exercises.catalogue import find
from knn_course.exercises.judge.calling import Outcome, attempts, describe
from knn_course.instructor.grading.stand_ins import DisplayOnlyPackages, with_additions

_DISPLAY_ONLY = DisplayOnlyPackages()


def load(
    steps: list[tuple[int, str, list[str]]], given: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Outcome]]:
    """Run a program's steps. Return its namespace, and the error behind each name that failed."""
    namespace = {"__name__": "__main__", "display": print, "get_ipython": MagicMock} | given
    errors: dict[str, Outcome] = {}
    waiting = list(steps)
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        while waiting:
            # A step may need a name from a cell further down, so it gets another turn.
            again = [step for step in waiting if _run(*step, namespace, errors) is NameError]
            waiting = again if len(again) < len(waiting) else []
    return namespace, errors


def _run(
    line: int, code: str, binds: list[str], namespace: dict[str, Any], errors: dict[str, Outcome]
) -> type[BaseException] | None:
    source = "\n" * (line - 1) + code
    filename = f"cell-{hash(source):x}"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    try:
        exec(compile(source, filename, "exec", __future__.annotations.compiler_flag), namespace)
    except BaseException as error:
        outcome = describe(error)
        if isinstance(error, SyntaxError):
            outcome.message = error.msg
            outcome.line = f"line {error.lineno} of its cell: {(error.text or '').strip()}"
        errors.update(dict.fromkeys(binds, outcome))
        return type(error)
    for name in binds:
        errors.pop(name, None)
    return None


def _given(job: dict[str, Any]) -> dict[str, Any]:
    """The model answers that replace the student's earlier ones, which are in `job["replaced"]`."""
    models, _ = load(job["models"], {})
    own = cache(lambda: load(job["replaced"], {})[0])
    code = "\n".join(step[1] for step in job["replaced"])
    return {
        name: with_additions(models[name], lambda name=name: own()[name], code)  # type: ignore[misc]
        for name in job["given"]
    }


def run_job(job: dict[str, Any]) -> Iterator[dict[str, Any] | None]:
    """Yield None once the program is loaded, then one outcome for each set of inputs."""
    random.seed(0)
    np.random.seed(0)
    if _DISPLAY_ONLY not in sys.meta_path:
        sys.meta_path.append(_DISPLAY_ONLY)
    name = job["exercise"]
    namespace, errors = load(job["program"], _given(job))
    yield None
    if name in errors:
        yield from (asdict(errors[name]) for _ in job["inputs"])
    else:
        yield from map(vars, attempts(find(name), namespace.get(name), job["inputs"]))
