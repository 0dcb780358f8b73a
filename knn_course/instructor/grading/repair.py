"""Work out which of a student's cells are which of the lesson's, whatever was done to them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from knn_course.instructor.lesson import Lesson, content_id, grade_id

Cell = dict[str, Any]
STUB = "YOUR ANSWER HERE"


def _text(cell: Cell) -> str:
    return " ".join(cell["source"].split())


def _id(cell: Cell) -> str:
    return str(cell.get("id", cell["metadata"].get("id")))  # Colab keeps it in the metadata.


def _is_untouched(cell: Cell) -> bool:
    """Whether this is a lesson's own cell, even from a release that has been reworded since."""
    return _id(cell).startswith(content_id(cell["source"]))


@dataclass
class Repair:
    """A student's `cells`, set against the `released` ones."""

    lesson: Lesson
    released: Sequence[Cell]
    cells: Sequence[Cell]

    @cached_property
    def origins(self) -> list[int | None]:
        """For each cell, its position in the released lesson, or None if the student added it."""
        texts = Counter(map(_text, self.released))
        by_name = {grade_id(cell): i for i, cell in enumerate(self.released) if grade_id(cell)}
        by_id = {cell["id"]: i for i, cell in enumerate(self.released)}
        by_text = {_text(c): i for i, c in enumerate(self.released) if texts[_text(c)] == 1}

        def origin(cell: Cell) -> int | None:
            clues = by_name.get(grade_id(cell)), by_id.get(_id(cell)), by_text.get(_text(cell))
            return next((clue for clue in clues if clue is not None), None)

        origins = [origin(cell) for cell in self.cells]
        for name in self.lesson.exercises:
            if name in by_name and by_name[name] not in origins:
                defines = re.compile(rf"(?m)^(?:(?:def|class) +{name}\b|{name} *=)").search
                unplaced = (i for i, known in enumerate(origins) if known is None)
                found = next((i for i in unplaced if defines(self.cells[i]["source"])), None)
                if found is not None:
                    origins[found] = by_name[name]
        return origins

    @cached_property
    def copies(self) -> dict[str, list[int]]:
        """Where each graded cell is in the student's notebook: in one place, if all is well."""
        copies = defaultdict(list)
        for index, origin in enumerate(self.origins):
            if origin is not None and grade_id(self.released[origin]):
                copies[grade_id(self.released[origin])].append(index)
        return dict(copies)

    @property
    def places(self) -> dict[str, int]:
        return {name: indices[0] for name, indices in self.copies.items()}

    def is_students(self, index: int) -> bool:
        """Whether the student added or edited this cell."""
        origin, text = self.origins[index], _text(self.cells[index])
        if origin is None:
            return text not in ("", STUB) and not _is_untouched(self.cells[index])
        return text not in ("", STUB, _text(self.released[origin]))

    @cached_property
    def written(self) -> dict[str, list[int]]:
        """The cells of each written answer: its own, an edited question, and new ones beside."""
        written = {}
        for position, cell in enumerate(self.released):
            if grade_id(cell) in self.lesson.written:
                question = position if grade_id(self.released[position - 1]) else position - 1
                beside, indices = False, []
                for index, origin in enumerate(self.origins):
                    if origin is not None or _is_untouched(self.cells[index]):
                        beside = origin in (question, position)
                    if beside and self.is_students(index):
                        indices.append(index)
                written[grade_id(cell)] = indices
        return written

    def written_answer(self, name: str) -> str:
        parts = (
            self.cells[i]["source"].replace(STUB, "").strip() for i in self.written.get(name, [])
        )
        return "\n\n".join(dict.fromkeys(parts))

    @property
    def has_stray_prose(self) -> bool:
        """Whether a marker should look round the notebook before calling an answer blank."""
        claimed = {index for indices in self.written.values() for index in indices}
        return any(
            cell["cell_type"] != "code" and index not in claimed and self.is_students(index)
            for index, cell in enumerate(self.cells)
        )

    def notes(self) -> Iterator[str]:
        graded = {grade_id(cell): cell for cell in self.released if grade_id(cell)}
        found = {name: self.copies.get(name, []) for name in graded}
        faults: dict[str, list[str]] = defaultdict(list)
        for name, indices in found.items():
            cells = [self.cells[index] for index in indices]
            answer = self.written.get(name, [])
            if not cells and not answer:
                faults["Missing, and restored"].append(name)
            if len(cells) > 1:
                faults["Copied"].append(name)
            if any(grade_id(cell) != name for cell in cells) or (answer and not cells):
                faults["Recognised without its metadata"].append(name)
            if any(cell["cell_type"] != graded[name]["cell_type"] for cell in cells):
                faults["Changed to another cell type"].append(name)
            if name.startswith("test_") and any(map(self.is_students, indices)):
                faults["Edited, and restored"].append(name)
            if cells and set(answer) - set(indices):
                faults["Read together with the cells beside it"].append(name)
        yield from (f"{fault}: {', '.join(names)}." for fault, names in faults.items())
        if (order := [indices[0] for indices in found.values() if indices]) != sorted(order):
            yield "Cells were moved."
        if self.has_stray_prose and not all(self.written.values()):
            yield "A written answer is blank, but there is text elsewhere in the notebook."
