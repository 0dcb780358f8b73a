"""Inputs and results as plain JSON data, the only thing that passes to and from an answer."""

import hashlib
import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from decimal import Decimal
from itertools import islice
from numbers import Integral, Real
from typing import Any

import numpy as np

Plain = Any  # None, bool, int, float, str, or lists and dicts of those
MAX_VALUES = 50_000
MAX_DEPTH = 8
OPAQUE = "<object>"


def pack(value: Any) -> Plain:
    """Describe an input exactly, so that `unpack` can make any number of fresh copies."""
    if isinstance(value, np.ndarray):
        return {"array": value.ravel().tolist(), "shape": value.shape, "dtype": value.dtype.str}
    if hasattr(value, "columns"):
        return {"table": {str(name): value[name].tolist() for name in value.columns}}
    if isinstance(value, list | tuple):
        return [pack(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def unpack(packed: Plain) -> Any:
    if isinstance(packed, list):
        return [unpack(item) for item in packed]
    if not isinstance(packed, dict):
        return packed
    if "table" in packed:
        import pandas as pd  # Slow to import, and few exercises need it.

        return pd.DataFrame(packed["table"])
    return np.array(packed["array"], dtype=packed["dtype"]).reshape(packed["shape"])


def to_plain(result: Any) -> Plain:
    """Reduce a result to nested lists, so that its container type makes no difference."""
    room = MAX_VALUES

    def convert(value: Any, depth: int) -> Plain:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_DEPTH:
            raise OverflowError
        if type(value) is float or value is None or isinstance(value, bool):
            return value
        if type(value) is int and abs(value) < sys.maxsize:
            return value
        if type(value) is list:
            return [convert(item, depth + 1) for item in value]
        if isinstance(value, str):
            return str(value[:200])
        if isinstance(value, Real | Decimal):
            whole = isinstance(value, Integral) and abs(int(value)) < sys.maxsize
            return int(value) if whole else float(value)  # type: ignore[arg-type]
        if hasattr(value, "__array__") and not isinstance(value, type):
            array = np.asarray(value)
            if array.size > room:
                raise OverflowError
            return convert(array.tolist(), depth + 1)
        if isinstance(value, Mapping):
            return {str(key)[:200]: convert(item, depth + 1) for key, item in value.items()}
        if isinstance(value, Iterable) and not isinstance(value, Set):
            return [convert(item, depth + 1) for item in islice(value, MAX_VALUES)]
        return {OPAQUE: type(value).__name__}

    try:
        return convert(result, 0)
    except OverflowError:
        return {OPAQUE: "value far too large"}


def as_array(value: Plain) -> Any:
    """A rectangular value as an array; a ragged one as a list, and a dict as a dict, of arrays."""
    if isinstance(value, dict):
        return {key: as_array(item) for key, item in value.items()}
    try:
        return np.array(value)
    except ValueError:
        return [as_array(item) for item in value]


def same(got: Plain, want: Plain, tolerance: float) -> bool:
    if isinstance(want, list):
        return (
            isinstance(got, list)
            and len(got) == len(want)
            and all(same(g, w, tolerance) for g, w in zip(got, want))
        )
    if isinstance(want, dict):
        return (
            isinstance(got, dict)
            and got.keys() == want.keys()
            and all(same(got[key], want[key], tolerance) for key in want)
        )
    if isinstance(want, int | float) and isinstance(got, int | float):
        if math.isfinite(want):
            return abs(got - want) <= tolerance * (1 + abs(want))
        return got == want or (math.isnan(got) and math.isnan(want))
    return bool(got == want)


def tokens(value: Plain) -> Iterator[Plain]:
    """Every scalar in a value, with brackets to mark its structure."""
    if isinstance(value, list | dict):
        yield "["
        for item in value.values() if isinstance(value, dict) else value:
            yield from tokens(item)
        yield "]"
    else:
        yield value


def fingerprint(value: Plain) -> str:
    """A short hash that two results share when they differ only by rounding."""
    # The odd factor moves round numbers away from the points where rounding tips over.
    words = (
        f"{round(token * 1.0123456789, 7) + 0.0:.5e}" if isinstance(token, int | float) else token
        for token in tokens(value)
    )
    return hashlib.sha256(repr(list(words)).encode()).hexdigest()[:6]
