"""Find each graded student's row. A doubtful match is no match."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .layout import NAME_TITLE, Layout, participant_id
from .sheet import Row, Sheet, is_id_title

Index = dict[str, set[int]]  # from a key to positions in `Layout.students`


@dataclass(frozen=True)
class Mark:
    """A student's score, or None with the reason in `why_blank`."""

    student_id: str
    first_name: str | None
    last_name: str | None
    score: float | None
    max_score: float
    why_blank: str = ""

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.first_name, self.last_name)))


@dataclass(frozen=True)
class Match:
    mark: Mark
    row: Row | None
    by_name: bool = False
    doubt: str = ""


def match_rows(sheet: Sheet, layout: Layout, marks: Sequence[Mark]) -> list[Match]:
    names = _name_index(sheet, layout)
    by_id = [
        rows if _name_agrees(rows, mark, names, layout) else set()
        for rows, mark in zip(_by_id(sheet, layout, marks), marks)
    ]
    ids_cannot_match = layout.lms == "Brightspace" or (
        layout.lms in ("", "Moodle gradebook") and not any(by_id)
    )
    by_name = [
        names.get(_letters(mark.name), set()) if ids_cannot_match and not rows else set()
        for rows, mark in zip(by_id, marks)
    ]
    id_claims = Counter(row for rows in by_id for row in rows)
    all_claims = id_claims + Counter(row for rows in by_name for row in rows)

    matches = []
    for mark, id_rows, name_rows in zip(marks, by_id, by_name):
        rows, claims = (id_rows, id_claims) if id_rows else (name_rows, all_claims)
        shared = "id" if id_rows else "name"
        if len(rows) > 1:
            matches.append(Match(mark, None, doubt=f"{len(rows)} rows have that {shared}"))
        elif rows and claims[min(rows)] > 1:
            matches.append(Match(mark, None, doubt=f"another student has that {shared}"))
        else:
            matches.append(Match(mark, layout.students[min(rows)] if rows else None, not id_rows))
    return matches


def _by_id(sheet: Sheet, layout: Layout, marks: Sequence[Mark]) -> list[set[int]]:
    columns = [i for i in layout.identity if not NAME_TITLE.fullmatch(sheet.titles[i])]
    # In another language no title is known, and a lone "Student" or "Name" may hold the ids.
    known = any(is_id_title(sheet.titles[i]) for i in columns)
    indexes = [_id_index(sheet, layout, i) for i in (columns if known else layout.identity)]
    found = [[_look_up(index, mark.student_id) for mark in marks] for index in indexes]
    found.sort(key=lambda column: -sum(map(bool, column)))
    # Numbers from two systems can coincide, so they are looked up in their best column only.
    numeric = [i for i, mark in enumerate(marks) if mark.student_id.isdigit()]
    numbers = max(found, key=lambda column: sum(bool(column[i]) for i in numeric))
    return [
        numbers[i]
        if mark.student_id.isdigit()
        else next(filter(None, (c[i] for c in found)), set())
        for i, mark in enumerate(marks)
    ]


def _id_index(sheet: Sheet, layout: Layout, column: int) -> Index:
    participants = sheet.titles[column] == "Identifier" or (layout.lms == "Moodle" and column == 0)
    index = defaultdict(set)
    for position, row in enumerate(layout.students):
        whole = _id(row[column])
        short = participant_id(whole) if participants else whole.partition("@")[0]
        for key in {whole, short} - {""}:
            index[key].add(position)
    return index


def _look_up(index: Index, student_id: str) -> set[int]:
    key = _id(student_id)
    # Excel drops the leading zeros of a number.
    return index.get(key) or index.get(key.lstrip("0") if key.isdigit() else key, set())


def _id(text: str) -> str:
    """Without the # that Brightspace puts first, or the .0 that pandas puts last."""
    plain = unicodedata.normalize("NFKC", text).casefold().lstrip("#")
    return re.sub(r"^(\d+)[.,]0$", r"\1", plain)


def _name_index(sheet: Sheet, layout: Layout) -> Index:
    """Names by their shape, not their titles: one cell, or two side by side, in either order."""
    columns = [i for i in layout.identity if not is_id_title(sheet.titles[i])]
    index = defaultdict(set)
    for position, row in enumerate(layout.students):
        cells = [row[column] for column in columns]
        pairs = [*zip(cells, cells[1:]), *(cell.partition(",")[::2] for cell in cells)]
        names = {_letters(x) for a, b in pairs for x in (a + b, b + a)} - {""}
        # Some Brightspace sites put a username or student number before the name.
        ids = {_letters(row[column]) for column in layout.identity if column not in columns}
        for name in names:
            for prefix in {"", *ids}:
                index[prefix + name].add(position)
    return index


def _name_agrees(rows: set[int], mark: Mark, names: Index, layout: Layout) -> bool:
    """A number can equal someone else's by chance, above all Brightspace's internal id."""
    if not (names and mark.name and mark.student_id.isdigit()):
        return True
    named = names.get(_letters(mark.name), set())
    return bool(rows & named) or not (named or layout.lms == "Brightspace")


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
