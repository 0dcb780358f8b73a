"""The notebook that a marker reads in Formgrader, which would run any script that it was given."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from knn_course.instructor.authoring.notebooks import KERNEL
from knn_course.instructor.grading.marking import ExerciseMark
from knn_course.instructor.grading.repair import STUB, Cell, Repair
from knn_course.instructor.lesson import GENERATED, grade_id

MAX_TEXT = 20_000  # Characters of one cell's printed output.
_PICTURES = ("image/png", "image/jpeg")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


def review_copy(repair: Repair, marks: Mapping[str, ExerciseMark]) -> dict[str, Any]:
    """The student's cells and figures, with each graded cell present once, and the rubrics."""
    graded = {grade_id(cell): cell for cell in repair.released if grade_id(cell)}
    places = repair.places | {name: m.cell for name, m in marks.items() if m.cell is not None}
    places |= {name: at[0] for name, at in repair.written.items() if at and name not in places}
    absorbed = {index for indices in repair.written.values() for index in indices}
    cells = []
    for index, origin in enumerate(repair.origins):
        here = [name for name in graded if places.get(name) == index]
        for name in here:
            cells += _graded(repair, marks, graded[name], index)
        generated = origin is not None and GENERATED in repair.released[origin]["metadata"].get(
            "tags", ()
        )
        if not here and not generated:
            if origin is not None and not repair.is_students(index):
                cells.append(_lessons_own(repair.released[origin], repair.cells[index]))
            elif index not in absorbed or repair.cells[index]["outputs"]:
                cells.append(_harmless(repair.cells[index]))
    for name in [name for name in graded if name not in places]:
        cells += _graded(repair, marks, graded[name], None)
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    return {
        "cells": numbered,
        "metadata": {"kernelspec": KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def _graded(
    repair: Repair, marks: Mapping[str, ExerciseMark], released: Cell, index: int | None
) -> list[Cell]:
    name, metadata = (
        grade_id(released),
        {"metadata": {"nbgrader": released["metadata"]["nbgrader"]}},
    )
    if name in repair.lesson.written:
        pictures = {
            k: v for i in repair.written[name] for k, v in _attached(repair.cells[i]).items()
        }
        answer = _markdown(_inert(repair.written_answer(name) or STUB, pictures))
        guide = f"**Model answer, for the marker only**\n\n{repair.lesson.graded[name].source}"
        return [answer | metadata, _markdown(re.sub(r"(?m)^", "> ", guide))]
    if name.startswith("test_") and (mark := marks.get(name.removeprefix("test_"))):
        return [_code(released["source"], [_printed(mark.verdict.message)]) | metadata]
    cell = released if index is None else repair.cells[index]
    return [_code(cell["source"], list(_outputs(cell))) | metadata]


def _lessons_own(released: Cell, saved: Cell) -> Cell:
    if released["cell_type"] == "markdown":
        return _markdown(released["source"])
    return _code(released["source"], list(_outputs(saved)))


def _harmless(cell: Cell) -> Cell:
    if cell["cell_type"] == "markdown":
        return _markdown(_inert(cell["source"], _attached(cell)))
    return _code(cell["source"], list(_outputs(cell)))


def _markdown(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, outputs: list[dict[str, Any]]) -> Cell:
    return _markdown(source) | {"cell_type": "code", "execution_count": None, "outputs": outputs}


def _printed(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def _inert(markdown: str, pictures: Mapping[str, str]) -> str:
    """The same words, with a space put into anything that could open a tag or a script link."""
    for name, address in pictures.items():
        markdown = markdown.replace(f"](attachment:{name})", f"]({address})")
    opener = r"<(?=[A-Za-z/!?])|\](?=:|\((?!https?://|data:image/(png|jpeg);base64,))|\\(?=href)"
    return re.sub(opener, r"\g<0> ", markdown)


def _joined(value: Any) -> str:
    return "".join(
        part for part in (value if isinstance(value, list) else [value]) if isinstance(part, str)
    )


def _picture(bundle: Any) -> dict[str, str]:
    for kind in _PICTURES if isinstance(bundle, dict) else ():
        if _BASE64.fullmatch(data := _joined(bundle.get(kind))):
            return {kind: data}
    return {}


def _attached(cell: Cell) -> dict[str, str]:
    attachments = cell.get("attachments")
    return {
        name: f"data:{kind};base64,{''.join(data.split())}"
        for name, bundle in (attachments.items() if isinstance(attachments, dict) else ())
        for kind, data in _picture(bundle).items()
    }


def _outputs(cell: Cell) -> Iterator[dict[str, Any]]:
    """Pictures and plain text. HTML, SVG and JavaScript are left out."""
    room = MAX_TEXT
    for output in cell["outputs"]:
        data = output["data"] if isinstance(output.get("data"), dict) else {}
        if picture := _picture(data):
            yield {"output_type": "display_data", "data": picture, "metadata": {}}
        elif text := _joined(output.get("text") or data.get("text/plain") or output.get("evalue"))[
            :room
        ]:
            room -= len(text)
            yield _printed(text)
