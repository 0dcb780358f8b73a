"""Refuse to give students anything that holds a model answer, a hidden case or a rubric."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from knn_course.instructor.errors import CourseError
from knn_course.instructor.lesson import Lesson

_MARKERS = (
    "BEGIN SOLUTION",
    "BEGIN HIDDEN TESTS",
    "BEGIN MARK SCHEME",
    "**Rubric**",
    "HIDDEN_SEED",
)
_SOLUTION = re.compile(r"### BEGIN SOLUTION(.*?)### END SOLUTION", re.DOTALL)
# Shorter passages, such as `return self`, turn up anywhere by chance.
_SHORTEST = 30


def _squeezed(text: str) -> str:
    """Without comments' marks and spacing, so that a copy is found however it is laid out."""
    return re.sub(r"[\s#]+", "", text)


def _secrets(lesson: Lesson) -> Iterator[tuple[str, str]]:
    for name in lesson.exercises:
        for body in _SOLUTION.findall(lesson.graded[name].source):
            yield f"the model answer to {name}", body
    for name in lesson.written:
        for line in lesson.graded[name].source.splitlines():
            if len(line) > 2 * _SHORTEST:
                yield f"the rubric of {name}", line
    for name, recording in json.loads(lesson.hidden_cases.read_bytes())["exercises"].items():
        # Small cases can be drawn twice by chance, so the largest stands for them all.
        cases = (json.dumps(case["packed"], separators=(",", ":")) for case in recording["cases"])
        if len(largest := max(cases, key=len)) > 5 * _SHORTEST:
            yield f"a hidden case of {name}", largest


def refuse_leaks(lessons: Iterable[Lesson], texts: Mapping[str, str]) -> None:
    """Look for the secrets of `lessons` in `texts`, which maps a file's name to what it says."""
    secrets = [(what, _squeezed(text)) for lesson in lessons for what, text in _secrets(lesson)]
    secrets = [(what, text) for what, text in secrets if len(text) >= _SHORTEST]
    secrets += [(f"the instructor's marker {marker!r}", _squeezed(marker)) for marker in _MARKERS]
    for file, text in texts.items():
        squeezed = _squeezed(text)
        for what, secret in secrets:
            if secret in squeezed:
                raise CourseError(f"{file} would give students {what}. Nothing was written.")


def text_in(path: Path) -> str:
    text = path.read_text(encoding="utf-8", errors="replace")
    # A notebook keeps each line as a JSON string.
    return re.sub(r'\\n",\s*"|\\(?=")', "", text) if path.suffix == ".ipynb" else text


def text_of(notebook: Mapping) -> str:
    return "\n".join(cell["source"] for cell in notebook["cells"])
