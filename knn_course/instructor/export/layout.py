"""Tell a gradebook's assignment columns from those that say who a row is."""

import re
from dataclasses import dataclass

from ..errors import CourseError
from .sheet import Row, Sheet, is_id_title, number

_POINTS = r"(?P<points>\d+(?:[.,]\d+)?)"
# How each LMS heads an assignment's column. Blackboard's totals are worth "up to" some points.
_HEADINGS = {
    "Blackboard": rf"(?P<title>.+?) *\[(?![^\]]*up to)[^\[\]\d]*{_POINTS}[^\[\]]*\](?: *\|\w+)?",
    "Brightspace": rf"(?P<title>.+) Points Grade(?: *<[^\d>]*{_POINTS}.*>)?",
    "Canvas": r"(?P<title>.+) \(\d+\)",
    "Moodle gradebook": r"(?P<title>[^:]+: .+) \(\D+\)",
}
NAME_TITLE = re.compile(
    r"student|section|group|(?:first|last|full|given|family|sur|student)?[ _]?name", re.IGNORECASE
)
_PARTICIPANT = re.compile(r"(\D{2,}?) ?(\d+)")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    title: str
    points: float | None = None


@dataclass(frozen=True)
class Layout:
    lms: str
    assignments: list[Column]
    identity: list[int]
    students: list[Row]


def read_layout(sheet: Sheet) -> Layout:
    lms, assignments = _assignments(sheet)
    first = min((column.index for column in assignments), default=len(sheet.titles))
    identity = [i for i, title in enumerate(sheet.titles) if i < first or names_students(title)]
    students = [row for row in sheet.body if any(row[i] for i in identity)]
    if lms == "Canvas":
        # Canvas's rows of points and posting policies have a label at most, and no id.
        ids = [i for i in identity if is_id_title(sheet.titles[i])] or identity[1:] or identity
        students = [row for row in students if any(row[i] for i in ids)]
        extra = [row for row in sheet.body if not any(row[i] for i in ids)]
        assignments = [_with_points(column, extra) for column in assignments]
    return Layout(lms, assignments, identity, students)


def names_students(title: str) -> bool:
    return is_id_title(title) or bool(NAME_TITLE.fullmatch(title))


def participant_id(cell: str) -> str:
    """The number in Moodle's `Participant 123`, in any language."""
    match = _PARTICIPANT.fullmatch(cell)
    return match[2] if match else cell


def choose_column(sheet: Sheet, layout: Layout, lesson: str, asked: str | None) -> Column:
    columns = layout.assignments
    taken = {column.index for column in columns}
    others = [Column(i, text, text) for i, text in enumerate(sheet.titles) if i not in taken]
    if asked is None:
        # A column that the instructor added by hand lacks the LMS's style of heading.
        added = [column for column in others if _is_exactly(column, lesson)]
        found = _for_lesson(columns + added, lesson)
        trouble = f"{'Several columns' if found else 'No column'} could be {lesson}."
    else:
        wanted = asked.strip().casefold()
        found = [c for c in columns + others if c.heading.casefold() == wanted]
        found = found or [c for c in columns if c.title.casefold() == wanted]
        trouble = f'{"Several columns are" if found else "No column is"} called "{asked}".'
    if len(found) == 1:
        if names_students(found[0].heading):
            raise CourseError(f'"{found[0].heading}" says who the students are; it takes no marks.')
        return found[0]
    if not columns:
        raise CourseError(
            f"{trouble} Create the assignment in the LMS and export the gradebook again, "
            f"or name a column with --column. The columns are: {', '.join(sheet.titles)}"
        )
    choices = "".join(f'\n  --column "{column.heading}"' for column in found or columns)
    raise CourseError(f"{trouble} Choose one:{choices}")


def _assignments(sheet: Sheet) -> tuple[str, list[Column]]:
    headed = {lms: _headed(sheet, pattern) for lms, pattern in _HEADINGS.items()}
    lms = max(headed, key=lambda name: len(headed[name]))
    if headed[lms]:
        return lms, headed[lms]
    if grade := _worksheet_grade(sheet):
        return "Moodle", [grade]
    return "", [
        Column(index, title, title)
        for index, title in enumerate(sheet.titles)
        if index and title and not names_students(title) and _holds_marks(sheet.body, index)
    ]


def _headed(sheet: Sheet, pattern: str) -> list[Column]:
    return [
        Column(index, text, match["title"], number(match.groupdict().get("points") or ""))
        for index, text in enumerate(sheet.titles)
        if (match := re.fullmatch(pattern, text[:500], re.IGNORECASE | re.DOTALL))
    ]


def _worksheet_grade(sheet: Sheet) -> Column | None:
    """Moodle's grading worksheet in any language: the grade, its maximum, then a yes or no."""
    rows = [row for row in sheet.body if _PARTICIPANT.fullmatch(row[0])]
    if not rows:
        return None
    for index in reversed(range(1, len(sheet.titles))):
        title, maxima = sheet.titles[index], {number(row[index + 1]) for row in rows}
        points = maxima.pop() if len(maxima) == 1 else None
        followed = len(sheet.titles) > index + 3 and not _holds_marks(rows, index + 2)
        if (points and followed) or (title == "Grade" and rows[0][0].startswith("Participant")):
            return Column(index, title, title, points)
    return None


def _holds_marks(rows: list[Row], index: int) -> bool:
    words = sum(row[index] not in ("", "-") and number(row[index]) is None for row in rows)
    return 2 * words < len(rows)


def _with_points(column: Column, rows: list[Row]) -> Column:
    stated = (points for row in rows if (points := number(row[column.index])) is not None)
    return Column(column.index, column.heading, column.title, next(stated, None))


def _for_lesson(columns: list[Column], lesson: str) -> list[Column]:
    wanted = _words(lesson)
    numbers = {word for word in wanted if word.isdigit()}
    topic = wanted - numbers - {"of"}
    exact = [column for column in columns if _is_exactly(column, lesson)]
    likely = [
        column
        for column in columns
        if (topic and topic <= _words(column.title))
        or _lesson_number(column.title) in numbers
        or (numbers & _words(column.title) and topic & _words(column.title))
    ]
    only = columns if len(columns) == 1 and _lesson_number(columns[0].title) is None else []
    return exact or likely or only


def _is_exactly(column: Column, lesson: str) -> bool:
    return _words(column.title) - {"lesson"} == _words(lesson)


def _words(title: str) -> set[str]:
    words = re.findall(r"\d+|[^\W\d_]+", title.casefold())
    return {word.lstrip("0") or "0" for word in words}


def _lesson_number(title: str) -> str | None:
    match = re.search(r"\blesson\W*0*(\d+)|\b0(\d)_[a-z]", title, re.IGNORECASE)
    return match and (match[1] or match[2])
