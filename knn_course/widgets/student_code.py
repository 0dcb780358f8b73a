"""Let a figure run a student's function, and carry on if that goes wrong."""

from contextlib import redirect_stdout
from copy import deepcopy
from io import StringIO
from typing import Any
from warnings import catch_warnings

import numpy as np

from knn_course.widgets.live_figure import Function

LARGEST_DRAWN = 1e100  # Well short of where a squared distance overflows.


def attempt(
    function: Function | None,
    *args: Any,
    expected: Any,
    name: str,
    usable: Function = lambda result: True,
    agrees: Function | None = None,
) -> tuple[Any, str]:
    """Run a student's ``function(*args)`` for a figure. Return a result and a line of caption.

    `expected` is the reference's result: a number, label or array, or a tuple of them. It stands
    in if `function` is None, raises, or returns something that is not finite, not of the same
    shape and kind, or not `usable`. A wrong result that can be drawn is kept, and pointed out.
    Where right results can differ from `expected`, ``agrees(result)`` says which are right.
    """
    if function is None:
        return expected, ""
    instead = "so the figure uses the course's version."
    with redirect_stdout(StringIO()), catch_warnings(action="ignore"):
        try:
            returned = function(*deepcopy(args))
        except NotImplementedError:
            return expected, f"\nYour {name} is not written yet, {instead}"
        except (Exception, SystemExit) as error:
            return expected, f"\nYour {name} raised {type(error).__name__}, {instead}"
        try:
            result = _read_like(returned, expected)
            drawable = usable(result)
        except Exception:
            drawable = False
    if not drawable:
        return expected, f"\nYour {name} returned something that cannot be drawn, {instead}"
    right = agrees(result) if agrees else _close(result, expected)
    doubt = "" if right else ", which disagrees with the course's version here"
    return result, f"\nDrawn with your {name}{doubt}."


def _read_like(returned: Any, expected: Any) -> Any:
    """Convert `returned` to the shape and kind of `expected`, or raise."""
    if isinstance(expected, tuple):
        return tuple(_read_like(*pair) for pair in zip(returned, expected, strict=True))
    model = np.asarray(expected)
    is_text = model.dtype.kind in "OU"
    result = np.asarray(returned, dtype=str if is_text else float)
    if result.shape != model.shape or not (is_text or (abs(result) < LARGEST_DRAWN).all()):
        raise ValueError("wrong shape, NaN or too large")
    if model.dtype.kind in "iub":
        result = result.astype(model.dtype)
        if not np.array_equal(result, returned):
            raise ValueError("not whole numbers")
    return result[()]


def _close(result: Any, expected: Any) -> bool:
    if isinstance(expected, tuple):
        return all(map(_close, result, expected))
    same = np.array_equal if result.dtype.kind == "U" else np.allclose
    return same(result, expected)
