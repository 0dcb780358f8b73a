"""Two synthetic lessons, and downloads made from them."""

import copy
import io
import json
import zipfile

from knn_course.instructor.intake import Lessons, file_download, find_submissions

LESSON, OTHER = "02_penguins", "03_scaling"
PDF = b"%PDF-1.7 synthetic"


def cell(source, kind="code", **nbgrader):
    return {"cell_type": kind, "source": source, "metadata": {"nbgrader": nbgrader}, "outputs": []}


def released(lesson, exercises):
    cells = [cell("from knn_course import check\nimport numpy as np")]
    for name in exercises:
        cells += [
            cell(f"## About {name}\nWhy {lesson} needs {name}.", "markdown"),
            cell(f"def {name}(X):\n    raise NotImplementedError", grade_id=name, solution=True),
            cell(f'check("{name}", {name})', grade_id=f"test_{name}", grade=True),
        ]
    cells.append(cell("Hand this notebook in.", "markdown"))
    return {"nbformat": 4, "metadata": {"knn_course": {"lesson": lesson}}, "cells": cells}


RELEASED = {
    LESSON: released(LESSON, ["vote_probabilities", "fit", "predict"]),
    OTHER: released(OTHER, ["standardize", "manhattan_distances"]),
}
LESSONS = Lessons(RELEASED)


def answered(answer="1", lesson=LESSON):
    notebook = copy.deepcopy(RELEASED[lesson])
    for one in notebook["cells"]:
        one["source"] = one["source"].replace("raise NotImplementedError", f"return {answer!r}")
    return notebook


def work(answer="1", lesson=LESSON):
    return json.dumps(answered(answer, lesson)).encode()


UNTOUCHED = json.dumps(RELEASED[LESSON]).encode()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def write_folder(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def found_in(submitted):
    return {one.student_id: one for one in find_submissions(submitted, LESSON, LESSONS)[0]}


def take_in(tmp_path, files, **options):
    """File a zip of `files`. Returns submissions by student and causes by skipped file."""
    (tmp_path / "download.zip").write_bytes(zipped(files))
    submitted = tmp_path / "submitted"
    skipped = file_download(tmp_path / "download.zip", submitted, LESSON, LESSONS, **options)
    return found_in(submitted), {one.file: one.cause for one in skipped}
