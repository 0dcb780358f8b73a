"""A lesson as its source states it: cells, exercises, points, model answers and rubrics."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import jupytext

from knn_course.instructor.errors import CourseError
from knn_course.instructor.grading.program import Program, Step, programs_for, steps_in

GENERATED = "generated"  # Tags the cells that the build adds to every lesson.


def grading_of(cell: dict[str, Any]) -> dict[str, Any]:
    """A cell's nbgrader metadata, whatever state it is in."""
    metadata = cell["metadata"].get("nbgrader")
    return metadata if isinstance(metadata, dict) else {}


def grade_id(cell: dict[str, Any]) -> str:
    return str(grading_of(cell).get("grade_id") or "")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def content_id(source: str) -> str:
    """A cell id that an edit elsewhere leaves alone, and that shows whether the cell was edited."""
    return digest(source)[:8]


@dataclass(frozen=True)
class Lesson:
    root: Path
    name: str

    @property
    def source(self) -> Path:
        return self.root / "solutions" / self.name / f"{self.name}.py"

    @property
    def released(self) -> Path:
        return self.root / "notebooks" / self.name / f"{self.name}.ipynb"

    @property
    def case_module(self) -> Path:
        return self.root / "autograde_tests" / f"lesson{self.name}.py"

    @property
    def hidden_cases(self) -> Path:
        return self.root / "autograde_tests" / "cases" / f"{self.name}.json"

    @cached_property
    def cells(self) -> list[Any]:
        cells = jupytext.read(self.source, fmt="py:percent").cells
        return [cell for cell in cells if GENERATED not in cell.metadata.get("tags", ())]

    @cached_property
    def graded(self) -> dict[str, Any]:
        """The cells that nbgrader knows, by grade id."""
        return {grade_id(cell): cell for cell in self.cells if grade_id(cell)}

    @property
    def title(self) -> str:
        return str(self.cells[0].source.splitlines()[0].lstrip("# "))

    @cached_property
    def exercises(self) -> dict[str, float]:
        """The points of each code exercise, in order."""
        names = [
            name
            for name, cell in self.graded.items()
            if cell.cell_type == "code" and grading_of(cell).get("solution")
        ]
        if untested := [name for name in names if f"test_{name}" not in self.graded]:
            raise CourseError(f"{self.source} has no cell with the grade_id test_{untested[0]}.")
        if whole := [name for name in names if "BEGIN SOLUTION" not in self.graded[name].source]:
            raise CourseError(f"In {self.source}, {whole[0]} has no `### BEGIN SOLUTION` line.")
        return {name: float(grading_of(self.graded[f"test_{name}"])["points"]) for name in names}

    @cached_property
    def written(self) -> dict[str, float]:
        """The points of each written answer. Its cell in the source holds its rubric."""
        return {
            name: float(grading_of(cell)["points"])
            for name, cell in self.graded.items()
            if cell.cell_type == "markdown" and grading_of(cell).get("solution")
        }

    @property
    def code_points(self) -> float:
        return sum(self.exercises.values())

    @property
    def points(self) -> float:
        return self.code_points + sum(self.written.values())

    @cached_property
    def steps(self) -> list[Step]:
        return [step for step in steps_in(self.cells) if not step.is_text]

    @cached_property
    def models(self) -> dict[str, Program]:
        """Each exercise's model answer, with what it depends on."""
        places = {grade_id(cell): index for index, cell in enumerate(self.cells)}
        models = {}
        for name in self.exercises:
            model = next(programs_for(name, self.steps, answer_cell=places[name]), None)
            if model is None:
                raise CourseError(f"The answer cell {name} in {self.source} does not define it.")
            models[name] = model
        return models
