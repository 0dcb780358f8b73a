"""Choose which of one student's files is graded, and account for the others."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from .files import File, Unreadable
from .lessons import Lessons, Work
from .lms import Origin
from .notebook import parse_notebook


@dataclass(frozen=True)
class Skipped:
    """A file that is not graded, and why. It may be the one that leaves a student unreadable."""

    file: str
    cause: str
    unreadable_student: str = field(default="", compare=False)


@dataclass(frozen=True)
class Handed:
    file: File
    origin: Origin
    expected: bool = True  # its name or place says that it was meant as this lesson's work


@dataclass(frozen=True)
class Examined:
    file: File
    origin: Origin
    digest: str
    work: Work = Work(answers=0, whole=False)
    kind: str = ""  # of fault; empty for a notebook of the lesson
    fault: str = ""
    byte_order_mark: bool = False

    @property
    def problem(self) -> str:
        return self.fault and f"{self.origin.own_name or self.file.parts[-1]}: {self.fault}"

    @property
    def time(self) -> datetime:
        return (self.origin.time or datetime.min).replace(tzinfo=None)


@dataclass(frozen=True)
class Choice:
    """The file to grade or, if it has a `problem`, the one that best explains why there is none."""

    best: Examined
    notes: list[str]
    later_problem: str
    skipped: list[Skipped]


def examine(handed: Handed, lesson: str, lessons: Lessons) -> Examined:
    file, origin = handed.file, handed.origin
    digest = hashlib.sha256(f"unread {file.size}".encode()).hexdigest()
    try:
        data = file.read()
        digest = hashlib.sha256(data).hexdigest()
        notebook = parse_notebook(data)
    except Unreadable as error:
        meant = file.refusal or ".ipynb" in file.parts[-1].lower()
        kind = "unreadable" if meant else "not a notebook"
        return Examined(file, origin, digest, kind=kind, fault=str(error))
    found = lessons.identify(notebook, expected=lesson)
    if found == lesson:
        marked = data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
        return Examined(
            file, origin, digest, lessons.work(notebook, lesson), byte_order_mark=marked
        )
    what = (
        f"lesson {found}, not {lesson}" if found else f"a notebook with nothing of {lesson} in it"
    )
    return Examined(file, origin, digest, kind="another lesson", fault=f"it is {what}")


def choose(files: list[Examined], lesson: str) -> Choice:
    best = max(files, key=_rank)
    skipped = [
        Skipped(f.file.name, _cause(f, best), f.origin.student_id if f is best else "")
        for f in files
        if f.fault or f is not best
    ]
    if best.fault:
        return Choice(best, [], "", skipped)
    later = [file for file in files if file.fault and _supersedes(file, best)]
    later_problem = max(later, key=_rank).problem if later else ""
    return Choice(best, _notes(best, files, lesson), later_problem, skipped)


def _rank(file: Examined) -> tuple[Any, ...]:
    """Usable, then the latest attempt; in one attempt, answered, then the later or fuller file."""
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", file.file.parts[-1])]
    return (
        not file.fault,
        file.time,
        file.kind != "not a notebook",
        file.work.answers > 0 or file.origin.resubmitted,
        file.work.whole,
        file.origin.serial,
        file.work.answers,
        numbers,
    )


def _supersedes(file: Examined, best: Examined) -> bool:
    """Whether an unusable file was probably meant to be graded in the place of `best`."""
    if file.time != best.time:
        return file.time > best.time
    return file.kind == "unreadable" and file.origin.serial >= best.origin.serial


def _is_earlier(file: Examined, best: Examined) -> bool:
    replaced = best.origin.resubmitted and file.origin.serial < best.origin.serial
    return file.time < best.time or replaced


def _cause(file: Examined, best: Examined) -> str:
    if file.fault:
        return f"{file.kind}: {file.fault}"
    kind = "an earlier attempt" if _is_earlier(file, best) else "another copy"
    return f"{kind}: {best.file.name} counts instead"


def _notes(best: Examined, files: list[Examined], lesson: str) -> list[str]:
    name = best.origin.own_name
    rivals = [file for file in files if not file.fault and file.digest != best.digest]
    copies = [file for file in rivals if not _is_earlier(file, best)]
    notes = [best.origin.doubt] if best.origin.doubt else []
    if copies:
        chosen = name or best.file.parts[-1]
        notes.append(f"Of {len(copies) + 1} different copies of the lesson, {chosen} was graded.")
    elif name not in ("", f"{lesson}.ipynb"):
        notes.append(f"Handed in as {name}, and recognised by its content.")
    if not best.work.answers and any(file.work.answers for file in rivals):
        notes.append("The latest attempt counts and has no answers; an earlier one has some.")
    if best.byte_order_mark:
        notes.append("The file starts with a byte-order mark, which was ignored.")
    return notes
