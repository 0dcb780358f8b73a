"""Synthetic submissions: a lesson's student copy with answers filled in, or damaged."""

import json
import random
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograde_tests.bank import answers
from knn_course.instructor.grading.child import load
from knn_course.instructor.intake import read_notebook
from knn_course.instructor.lesson import Lesson, grade_id

Notebook = dict[str, Any]


def model_answers(lesson: Lesson) -> dict[str, str]:
    return {
        name: re.sub(r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", lesson.graded[name].source)
        for name in lesson.exercises
    }


def define(lesson: Lesson, name: str, code: str) -> Any:
    """The answer that `code` defines, in a notebook whose other answers are the models."""
    models = [step for model in lesson.models.values() for step in model.to_json()]
    namespace, errors = load(
        [(1, lesson.graded["setup"].source, []), *models, (1, code, [name])], {}
    )
    if errors:
        raise ValueError(errors)
    return namespace[name]


def filled(lesson: Lesson, sources: Mapping[str, str], copy: Path | None = None) -> Notebook:
    """The student copy, or `copy`, with these cells rewritten."""
    notebook = read_notebook(copy or lesson.released)
    for cell in notebook["cells"]:
        cell["source"] = sources.get(grade_id(cell), cell["source"])
        if cell["cell_type"] != "code":
            del cell["outputs"]
    return notebook


def cell_named(notebook: Notebook, name: str) -> dict[str, Any]:
    return next(cell for cell in notebook["cells"] if grade_id(cell) == name)


def mixed_answers(lesson: Lesson, student: int, wrong_share: float = 0.25) -> dict[str, str]:
    """Mostly right, some wrong, a few blank, and each in text that no other student has."""
    rng, bank, sources = random.Random(student), answers(lesson.name), model_answers(lesson)
    for name in lesson.exercises:
        right = [sources[name], *(a.code for a in bank if a.exercise == name and a.is_right)]
        wrong = [a.code for a in bank if a.exercise == name and not a.is_right]
        [pool] = rng.choices(
            [right, wrong or right, []], weights=[0.95 - wrong_share, wrong_share, 0.05]
        )
        if pool:
            signed = rf"\g<0>  # synthetic student {student}"
            sources[name] = re.sub(r"(?m)^(def|class) .*:$", signed, rng.choice(pool))
        else:
            del sources[name]
    return sources | dict.fromkeys(lesson.written, f"Synthetic answer number {student}.")


def as_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1).encode()


def canvas_zip(path: Path, files: Mapping[int, tuple[str, bytes]]) -> Path:
    """A download as Canvas names it, from each student's id, file name and content."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, (name, content) in files.items():
            archive.writestr(f"synthetic_{student}_{student + 500000}_{name}", content)
    return path
