"""The few lines that end a grading run: what was done, and what needs the instructor."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from knn_course.instructor.intake import Skipped
from knn_course.instructor.records.standings import Standing

LISTED = 8


def summary(
    lesson: str,
    standings: Sequence[Standing],
    skipped: Sequence[Skipped],
    warnings: Sequence[str],
    newly_graded: int,
    reports: Path,
) -> list[str]:
    with_results = [one for one in standings if one.result]
    lines = [f"{lesson}: {newly_graded} graded now, {len(with_results) - newly_graded} unchanged."]
    unreadable = {o.student_id: o.notes[0] for o in standings if o.status == "unreadable"}
    lines += _listed("Unreadable, so without a score", list(map(": ".join, unreadable.items())))
    others = [file for file in skipped if file.unreadable_student not in unreadable]
    lines += _listed("Files not graded", [f"{file.file}: {file.cause}" for file in others])
    lines += _listed(
        "Nothing handed in", [o.student_id for o in standings if o.status == "missing"]
    )
    lines += _listed("To check", warnings)
    if noted := sum(bool(one.notes) for one in with_results):
        lines.append(f"With a repair or lateness recorded in the note column: {noted}.")
    if unmarked := sum(one.status == "needs_marking" for one in with_results):
        lines.append(
            f"To mark in Formgrader: {unmarked}. Then run `knn-course grade {lesson}` again."
        )
    lines.append(f"See grades.csv, report.html and feedback.zip in {os.path.relpath(reports)}.")
    # File names come from students, and control characters in them could drive the terminal.
    return [re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line) for line in lines]


def _listed(heading: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield f"{heading} ({len(items)}):"
        yield from (f"  {item}" for item in items[:LISTED])
    if len(items) > LISTED:
        yield f"  and {len(items) - LISTED} more, listed in report.html"
