"""Mistakes that any exercise invites, recognised from how wrong results relate to right ones.

A relation is reported only when it holds on every wrong result, and on enough different values
that chance is no explanation.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from knn_course.exercises.judge.exercise import Trial
from knn_course.exercises.judge.plain import OPAQUE

ENOUGH_VALUES = 5


def always(trials: list[Trial], holds: Callable[[Trial], Any]) -> bool:
    """Whether `holds` is true of every trial. A result too odd to test does not count."""
    try:
        with np.errstate(all="ignore"):
            return bool(trials) and all(holds(trial) for trial in trials)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return False


def close(a: Any, b: Any, tolerance: float = 1e-8) -> bool:
    """Same shape and, for numbers, the same values up to rounding."""
    a, b = np.asarray(a), np.asarray(b)
    if a.shape != b.shape:
        return False
    if a.dtype.kind in "biuf" and b.dtype.kind in "biuf":
        return bool(np.allclose(a, b, rtol=tolerance, atol=tolerance, equal_nan=True))
    return bool(np.array_equal(a, b))


def _first_table(trial: Trial) -> Any:
    return next((x for x in trial.inputs.values() if np.ndim(x) == 2), None)


def _is_rounded(trial: Trial) -> bool:
    return any(close(trial.got, np.round(trial.want, places), 1e-12) for places in range(9))


def _per_column(trial: Trial) -> bool:
    rows, columns = _first_table(trial).shape
    return (trial.want.shape, trial.got.shape) == ((rows,), (columns,))


def _per_row(trial: Trial) -> bool:
    rows, columns = _first_table(trial).shape
    return (trial.want.shape, trial.got.shape) == ((columns,), (rows,))


_AXES: dict[str, Callable[[Trial], Any]] = {
    "{It} has one value for each column, not for each row. Which axis do you work along?": (
        _per_column
    ),
    "{It} has one value for each row, not for each column. Which axis do you work along?": _per_row,
}

_FORM: dict[str, Callable[[Trial], Any]] = {
    "{It} is a dictionary or a set. Return the values themselves, in order.": lambda t: (
        isinstance(t.got, dict) and t.got.get(OPAQUE, "set") == "set"
    ),
    "{It} is a function or a method, not a value. Are the round brackets that call it missing?": (
        lambda t: "function" in str(t.got[OPAQUE]) or "method" in str(t.got[OPAQUE])
    ),
    "{It} is text where a number was expected. Keep each value's own type.": lambda t: (
        t.got.dtype.kind == "U" and t.want.dtype.kind in "iuf"
    ),
    "{It} has the right values but an extra axis of length 1 around them.": lambda t: (
        t.got.ndim > t.want.ndim and close(t.got.squeeze(), t.want.squeeze())
    ),
    "{It} has the right values but loses an axis when that axis has length 1.": lambda t: (
        t.got.ndim < t.want.ndim and close(t.got.squeeze(), t.want.squeeze())
    ),
    "{It} has the right values, flattened into one dimension.": lambda t: (
        t.want.ndim > 1 and close(t.got, t.want.ravel())
    ),
    "{It} is a single value where an array was expected. Does a sum, mean or norm run over "
    "everything, with no `axis`?": lambda t: t.got.ndim == 0 < t.want.ndim,
    "{It} is an array where a single value was expected. Is a last step missing that combines "
    "or picks from them?": lambda t: t.want.ndim == 0 < t.got.ndim,
    "{It} has more axes than expected. Is a step missing that adds up along one of them?": (
        lambda t: t.got.ndim > t.want.ndim and t.got.shape[: t.want.ndim] == t.want.shape
    ),
    "{It} contains NaN (not a number). That comes from 0/0, infinity/infinity, the root of a "
    "negative number, or a missing value.": lambda t: (
        np.isnan(t.got).any() and not np.isnan(t.want).any()
    ),
    "{It} contains infinity, which usually comes from dividing by zero.": lambda t: (
        np.isinf(t.got).any() and not np.isinf(t.want).any()
    ),
}

_VALUES: dict[str, Callable[[Trial], Any]] = {
    "{It} is transposed: its rows should be its columns.": lambda t: (
        t.want.ndim == 2 and close(t.got.T, t.want)
    ),
    "{It} covers only the first item. Is `return` inside a loop?": lambda t: (
        close(t.got, t.want[0]) or close(t.got, t.want[:1])
    ),
    "{It} covers only the last item. Does a loop overwrite its result instead of collecting it?": (
        lambda t: close(t.got, t.want[-1]) or close(t.got, t.want[-1:])
    ),
    "{It} leaves out the last item. Check where your range or slice ends.": lambda t: close(
        t.got, t.want[:-1]
    ),
    "{It} leaves out the first item. Positions start at 0.": lambda t: close(t.got, t.want[1:]),
    "{It} has one item too many. Check where your range or slice ends.": lambda t: close(
        t.got[:-1], t.want
    ),
    "{It} has lost its fractions. Is it stored in an array of integers, or divided with `//`?": (
        lambda t: close(t.got, np.trunc(t.want)) or close(t.got, np.floor(t.want))
    ),
    "{It} is rounded. Return the full values, and round only when you print.": _is_rounded,
    "{It} is very close, but not exact. Do you add a small constant, or use 32-bit floats?": (
        lambda t: t.want.dtype.kind == "f" and close(t.got, t.want, 1e-5)
    ),
    "{It} is the square of the right value. Is a step missing at the end?": lambda t: close(
        t.got, t.want**2
    ),
    "{It} is the square root of the right value. Is there one step too many?": lambda t: close(
        t.got, np.sqrt(t.want)
    ),
    "{It} has the opposite sign. Is a subtraction the wrong way round?": lambda t: close(
        t.got, -t.want
    ),
    "{It} is 1 divided by the right value. Is a division upside down?": lambda t: close(
        t.got, 1 / t.want
    ),
    "{It} is 1 minus the right value: you are measuring the opposite.": lambda t: close(
        t.got, 1 - t.want
    ),
    "{It} has lost its minus signs.": lambda t: close(t.got, abs(t.want)),
    "{It} is a percentage. Return a fraction of 1.": lambda t: close(t.got, 100 * t.want),
    "{It} is divided by its own total, which was not asked for.": lambda t: (
        t.want.ndim and close(t.got, t.want / t.want.sum())
    ),
    "{It} has the right values in reverse order.": lambda t: close(t.got, t.want[::-1]),
    "{It} has the right values, but sorted. Keep each one in its own position.": lambda t: close(
        t.got, np.sort(t.want)
    ),
    "{It} has the right values in the wrong order.": lambda t: (
        t.got.shape == t.want.shape and close(np.sort(t.got, None), np.sort(t.want, None))
    ),
}


def _constant_gap(trials: list[Trial]) -> str | None:
    if not always(
        trials, lambda t: t.got.shape == t.want.shape and np.isfinite(t.got - t.want).all()
    ):
        return None
    got = np.concatenate([t.got.ravel() for t in trials]).astype(float)
    want = np.concatenate([t.want.ravel() for t in trials]).astype(float)
    largest = np.argmax(abs(want))
    gap, factor = got[largest] - want[largest], got[largest] / want[largest]
    if close(got, want + gap):
        return f"{{It}} is {abs(gap):g} too {'large' if gap > 0 else 'small'}."
    if factor and close(got, want * factor):
        return f"{{It}} is {factor:g} times the right value. Check your constants."
    return None


def general_slip(trials: list[Trial], subject: str) -> str | None:
    """The slip that explains all these wrong results, as a sentence about `subject`."""
    wanted = [t.want for t in trials if isinstance(t.want, np.ndarray)]
    values, results = {v for want in wanted for v in want.flat}, {want.tobytes() for want in wanted}
    enough = len(results) > 1 and max(len(values), len(results)) >= ENOUGH_VALUES
    # On a square table, a result along the wrong axis looks like any other wrong result.
    misshapen = not always(trials, lambda t: t.got.shape == t.want.shape)
    # Where each right result holds one item, "the first item" is all of it, and says nothing.
    enough &= not always(trials, lambda t: close(t.got.squeeze(), t.want.squeeze(), 1e-12))
    relations = (_VALUES if enough else {}) | (_AXES if misshapen else {}) | _FORM
    says = next((says for says, holds in relations.items() if always(trials, holds)), None)
    says = says or (_constant_gap(trials) if enough else None)
    return says and says.format(It=subject)
