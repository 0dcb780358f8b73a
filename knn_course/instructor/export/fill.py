"""Write the marks into their column, and say what the instructor should check."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import CourseError
from .layout import Column, Layout, choose_column, read_layout
from .matching import Mark, Match, match_rows
from .sheet import Row, Sheet, number

_EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Filled:
    """The heading of the column used, how many marks went into it, and lines to print."""

    column: str
    count: int
    lines: list[str]


def fill_gradebook(
    into: Path, to: Path, lesson: str, marks: Sequence[Mark], column: str | None = None
) -> Filled:
    """Write `to`: a copy of the gradebook `into` with the lesson's column filled."""
    sheet = Sheet(into)
    if to.exists() and to.samefile(into):
        raise CourseError(f"{to} is the gradebook being read. Give --to another name.")
    if to.exists() and to.suffix.lower() not in (".csv", into.suffix.lower()):
        raise CourseError(f"{to} exists and is not an earlier export. Give --to another name.")
    layout = read_layout(sheet)
    if not layout.students:
        raise CourseError(f"{into} has no students' ids or names below its column titles.")
    target = choose_column(sheet, layout, lesson, column)
    matches = match_rows(sheet, layout, marks)
    point = _decimal_point(sheet, layout)

    count, lines = 0, _scale_warnings(target, marks)
    for match in matches:
        mark, row = match.mark, match.row
        was = row[target.index] if row else ""
        if mark.score is None or not math.isfinite(mark.score):
            outcome = f'Left as "{was}"' if was else "Left blank"
            lines.append(f"{outcome}: {_who(mark)}: {mark.why_blank or 'no score'}")
        elif row is None:
            doubt = f" ({match.doubt})" if match.doubt else ""
            lines.append(f"No row for {_who(mark)}, who scored {_plain(mark.score)}{doubt}")
        elif was.casefold() in _EXCUSED:
            lines.append(f"Left excused: {_who(mark)}, who scored {_plain(mark.score)}")
        else:
            count += 1
            if number(was) != (score := float(_plain(mark.score))):
                sheet.put(row, target.index, _plain(score).replace(".", point))
                if number(was) is not None:
                    lines.append(f"Changed from {was} to {_plain(score)}: {_who(mark)}")
    _write(sheet, to)
    return Filled(target.heading, count, lines + _row_warnings(layout, matches, count))


def _decimal_point(sheet: Sheet, layout: Layout) -> str:
    """The file's own. With no decimals to go by, semicolons mean that Excel uses a comma."""
    columns = [column.index for column in layout.assignments]
    columns += [i for i in range(len(sheet.titles)) if i not in layout.identity]
    cells = (row[column] for column in columns for row in sheet.body)
    points = (match[1] for cell in cells if (match := re.fullmatch(r"\d+([.,])\d+", cell)))
    return next(points, "," if sheet.delimiter == ";" else ".")


def _scale_warnings(target: Column, marks: Sequence[Mark]) -> list[str]:
    if re.search(r"\b(?:percentage|letter)[)\]]", target.heading, re.IGNORECASE):
        return [f'"{target.heading}" does not show points, but points were written into it.']
    return [
        f'"{target.title}" is out of {_plain(target.points)} in the LMS, but the lesson is out of '
        f"{_plain(maximum)}. The scores were not rescaled."
        for maximum in sorted({mark.max_score for mark in marks})
        if target.points is not None and not math.isclose(maximum, target.points, abs_tol=0.005)
    ]


def _row_warnings(layout: Layout, matches: list[Match], count: int) -> list[str]:
    lines = []
    if named := sum(bool(match.row and match.by_name) for match in matches):
        lines.append(f"Matched by name, as this file lacks the download's ids: {named}")
    taken = {match.row.line for match in matches if match.row}
    if matches and not taken:
        lines.append(
            "No student matched a row. Export this assignment's gradebook with ids and names."
        )
    unmatched = (row for row in layout.students if row.line not in taken)
    return lines + [f"No work for row {row.line}: {_label(row, layout)}" for row in unmatched]


def _label(row: Row, layout: Layout) -> str:
    cells = [row[column] for column in layout.identity if row[column]]
    return " ".join(", ".join(cells[:4]).split())


def _who(mark: Mark) -> str:
    return f"{mark.name} ({mark.student_id})" if mark.name else mark.student_id


def _plain(score: float) -> str:
    return f"{score:z.4f}".rstrip("0").rstrip(".")


def _write(sheet: Sheet, to: Path) -> None:
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        to.write_bytes(sheet.to_bytes())
    except OSError as error:
        raise CourseError(f"{to} cannot be written: {error.strerror}.") from error
