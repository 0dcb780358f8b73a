"""What grading found in one notebook, kept as JSON beside the marker's copy of it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from knn_course.exercises.judge.verdict import Verdict
from knn_course.instructor.files import write_whole
from knn_course.instructor.grading.marking import ExerciseMark

FILE = "result.json"


@dataclass(frozen=True)
class Result:
    key: str  # Of the submission and the tests. While it is the same, the result stands.
    exercises: dict[str, ExerciseMark] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    has_stray_prose: bool = False
    notes: list[str] = field(default_factory=list)

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE, json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, folder: Path, key: str) -> "Result | None":
        """The saved result, if it is still the right one for `key`."""
        data = json.loads((folder / FILE).read_bytes()) if (folder / FILE).exists() else {}
        if data.get("key") != key or not any(folder.glob("*.ipynb")):
            return None
        marks = {
            name: ExerciseMark(**mark | {"verdict": Verdict(**mark["verdict"])})
            for name, mark in data["exercises"].items()
        }
        return cls(**data | {"exercises": marks})
