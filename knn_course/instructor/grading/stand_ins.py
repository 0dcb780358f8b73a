"""What takes the place of a student's wrong earlier class, and of packages that only Colab has."""

import importlib.abc
import importlib.machinery
import inspect
from collections.abc import Callable
from typing import Any
from unittest.mock import MagicMock

# They draw pictures or mount drives, so no result depends on them.
DISPLAY_ONLY = ("altair", "google", "plotly", "seaborn")


class DisplayOnlyPackages(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Last in `sys.meta_path`, it lets such a package be imported and called, to no effect."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> Any:
        if name.partition(".")[0] in DISPLAY_ONLY:
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def exec_module(self, module: Any) -> None:
        def anything(name: str) -> MagicMock:
            if name.startswith("__"):
                raise AttributeError(name)
            return MagicMock()

        module.__getattr__ = anything


def with_additions(model: Any, own: Callable[[], Any], own_code: str) -> Any:
    """The model class, plus the methods and fitted attributes that the student's `own()` adds.

    Their class is loaded only if one of those is asked for, so its other faults cost nothing.
    """
    if not isinstance(model, type):
        return model

    class StandIn(model):
        def fit(self, *data: Any, **named: Any) -> Any:
            self._fitted_on = data, named
            return super().fit(*data, **named)

        def __getattr__(self, name: str) -> Any:
            if name.startswith("__") or name not in own_code:
                return object.__getattribute__(self, name)  # Raises the usual error.
            theirs = own()
            if hasattr(theirs, name):
                added = inspect.getattr_static(theirs, name)
                return added.__get__(self, type(self)) if hasattr(added, "__get__") else added
            twin = object.__new__(theirs)
            vars(twin).update(vars(self))
            if "_fitted_on" in vars(self):
                twin.fit(*self._fitted_on[0], **self._fitted_on[1])
            return getattr(twin, name)

    return StandIn
