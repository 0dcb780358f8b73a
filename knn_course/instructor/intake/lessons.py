"""Know a notebook's lesson by what is in its cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from .notebook import Notebook, tidy

# The shares of a lesson's own lines that make a notebook recognisable, and a copy of the lesson.
_RECOGNISABLE = 0.3
_WHOLE = 0.5

_DEFINED = re.compile(r"^(?:def|class) +(\w+)", re.MULTILINE)
_CHECKED = re.compile(r"""\bcheck\(\s*["'](\w+)""")
_ASSIGNED = re.compile(r"^(\w+) *=", re.MULTILINE)


@dataclass(frozen=True)
class Work:
    """How much of a lesson a notebook holds."""

    answers: int
    whole: bool


class Lessons:
    """The course's lessons, from each one's id and its student notebook."""

    def __init__(self, released: Mapping[str, Notebook]) -> None:
        cells = {lesson: tidy(notebook)["cells"] for lesson, notebook in released.items()}
        self._lines = {lesson: _lines(cells[lesson]) for lesson in cells}
        self._exercises = {lesson: _exercises(cells[lesson]) for lesson in cells}
        self._own_lines = _unshared(self._lines)
        self._own_exercises = _unshared(self._exercises)

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def identify(self, notebook: Notebook, expected: str | None = None) -> str | None:
        """The lesson of a notebook from `read_notebook`, or None if it is none of them.

        A notebook that holds two lessons whole counts as the `expected` one.
        """
        lines = _lines(notebook["cells"])
        names = _names(notebook["cells"], _DEFINED, _CHECKED)
        label = notebook["metadata"].get("knn_course")
        labelled = label.get("lesson") if isinstance(label, dict) else None
        evidence = {}
        for lesson in self:
            text = _share(self._own_lines[lesson], lines)
            exercises = _share(self._own_exercises[lesson], names)
            if lesson == expected and min(text, exercises) >= _WHOLE:
                return lesson
            if exercises or (text >= _RECOGNISABLE and labelled in (None, lesson)):
                evidence[lesson] = (text + exercises, lesson == expected)
        return max(evidence, key=evidence.__getitem__, default=None)

    def work(self, notebook: Notebook, lesson: str) -> Work:
        cells = notebook["cells"]
        edited = [cell for cell in cells if _lines([cell]) - self._lines[lesson]]
        answered = _names(edited, _DEFINED, _ASSIGNED) & self._exercises[lesson]
        return Work(len(answered), _share(self._own_lines[lesson], _lines(cells)) >= _WHOLE)


def _lines(cells: Iterable[dict[str, Any]]) -> set[str]:
    # Without spaces, so that a formatter or another editor changes nothing.
    return {"".join(line.split()) for cell in cells for line in cell["source"].split("\n")} - {""}


def _names(cells: Iterable[dict[str, Any]], *patterns: re.Pattern[str]) -> set[str]:
    """The cells' nbgrader ids, and what the patterns find in their source."""
    names = set()
    for cell in cells:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        if isinstance(grade_id, str):
            names.add(grade_id)
        for pattern in patterns:
            names.update(pattern.findall(cell["source"]))
    return names


def _exercises(cells: list[dict[str, Any]]) -> set[str]:
    answers = [cell for cell in cells if cell["metadata"].get("nbgrader", {}).get("solution")]
    checked = {name for cell in cells for name in _CHECKED.findall(cell["source"])}
    return _names(answers, _DEFINED) | checked


def _unshared(by_lesson: dict[str, set[str]]) -> dict[str, set[str]]:
    seen = Counter(item for items in by_lesson.values() for item in items)
    return {key: {item for item in items if seen[item] == 1} for key, items in by_lesson.items()}


def _share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / max(len(wanted), 1)
