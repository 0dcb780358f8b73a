"""Decide whose each file of a download is."""

import hashlib
import os.path
import re
from collections import defaultdict
from dataclasses import replace

from .choice import Handed, Skipped
from .files import File, Unreadable
from .lessons import Lessons
from .lms import Origin, lms_origins
from .record import RECORD, TIMESTAMP, read_timestamp

# Without an LMS, a loose file of these types is somebody's work even if it cannot be read.
_WORK = re.compile(r"(?:\.ipynb)+(?:\.json|\.txt)?$|\.(?:zip|pdf|html|py)$", re.IGNORECASE)
_COPY_MARKS = re.compile(r"^(?:Copy of )+|(?: ?\(\d+\)| - Copy| copy(?: \d+)?)+$")
_NOBODY = re.compile(
    r"submi(?:tted|ssions?)|downloads?|notebooks?|index|untitled\d*|", re.IGNORECASE
)
_UNSAFE = re.compile(r'^[. ]|[\x00-\x1f\x7f/\\:*?"<>|\[\]{}]')
_LONGEST_ID = 50

_NO_STUDENT = "no student: its name does not say whose it is"


def by_student(
    files: list[File], lesson: str, lessons: Lessons
) -> tuple[dict[str, list[Handed]], list[Skipped]]:
    """Each student's files under an id that is safe as a folder name, and the files of nobody."""
    skipped = [Skipped(f.name, f"unreadable: {f.refusal}") for f in files if f.escapes]
    files = [file for file in files if not file.escapes and file.parts[-1] != RECORD]
    origins = lms_origins([file.parts for file in files])
    handed = [Handed(file, origin) for file, origin in zip(files, origins) if origin]
    others = [file for file, origin in zip(files, origins) if not origin]
    if handed:
        others = [file for file in others if file.parts[-1] != "index.html"]  # Brightspace's
    if len(handed) <= sum(map(is_work, others)):
        handed, others = _plain(files, origins, lesson, lessons)
    students = defaultdict(list)
    for one in _with_usernames(handed, lesson):
        students[_safe(one.origin.student_id)].append(one)
    return students, skipped + [Skipped(file.name, _NO_STUDENT) for file in others]


def is_work(file: File) -> bool:
    return bool(_WORK.search(file.parts[-1]))


def _safe(student_id: str) -> str:
    safe = _UNSAFE.sub("_", student_id)[:_LONGEST_ID]
    if safe == student_id:
        return safe
    return f"{safe}-{hashlib.sha256(student_id.encode()).hexdigest()[:6]}"


def _with_usernames(handed: list[Handed], lesson: str) -> list[Handed]:
    """Blackboard joins title and username with `_`, which either may hold. Receipts tell."""
    joined = {one.origin.student_id for one in handed if one.origin.lms == "Blackboard"}
    people = {}
    for one in handed:
        if one.origin.receipt and (person := _read_receipt(one)):
            people[one.origin.student_id] = person
    titles = {text.removesuffix(username) for text, (username, _) in people.items()}
    shared = os.path.commonprefix(sorted(joined))
    title = min(titles, default="") or (
        "".join(shared.partition(f"{lesson}_")[:2])
        if f"{lesson}_" in shared
        else shared[: shared.rfind("_") + 1]
    )
    for text in joined - people.keys():
        titled = title and text.startswith(title)
        people[text] = (text.removeprefix(title) if titled else text.rpartition("_")[2]) or text, ""

    def named(origin: Origin) -> Origin:
        username, full_name = people[origin.student_id]
        return replace(origin, student_id=username, full_name=full_name)

    return [
        replace(one, origin=named(one.origin)) if one.origin.lms == "Blackboard" else one
        for one in handed
    ]


def _read_receipt(receipt: Handed) -> tuple[str, str] | None:
    """The username and full name in a first line such as `Name: Ada Byron (abyron)`."""
    try:
        text = receipt.file.read()[:500].decode(errors="replace")
    except Unreadable:
        return None
    match = re.match(r"[^:\n]*: *(.*?) *\(([^()\n]+)\)\s*$", text, re.MULTILINE)
    if match and receipt.origin.student_id.endswith(f"_{match[2]}"):
        return match[2], match[1]
    return None


def _plain(
    files: list[File], origins: list[Origin | None], lesson: str, lessons: Lessons
) -> tuple[list[Handed], list[File]]:
    """Without an LMS, the student is the outermost folder or file that is not a wrapper."""
    depth = _wrapper_depth([file.parts for file in files if is_work(file)], lessons)
    times = {f.parts[:-1]: read_timestamp(f) for f in files if f.parts[-1] == TIMESTAMP}
    handed, others = [], []
    for file, from_lms in zip(files, origins):
        if file.parts[-1] == TIMESTAMP:
            continue
        student, inside = _first_named(file.parts[depth:], lessons)
        if not student:
            others.append(file)
            continue
        if len(inside) > 1 and inside[0] in lessons:
            expected, inside = inside[0] == lesson, inside[1:]
        else:
            expected = bool(inside) or is_work(file)
        folders = (file.parts[:end] for end in range(len(file.parts)))
        time = next((times[folder] for folder in folders if folder in times), None)
        origin = Origin(student, "/".join(inside), time=time)
        if from_lms and any(lms_origins([file.parts[depth:][:1]])):
            origin = from_lms
        handed.append(Handed(file, origin, expected))
    return handed, others


def _wrapper_depth(paths: list[tuple[str, ...]], lessons: Lessons) -> int:
    """How many outer folders hold the whole class. The last one may be a lone student's."""
    shared = os.path.commonprefix([parts[:-1] for parts in paths])
    if len({_first_named(parts[len(shared) :], lessons)[0] for parts in paths} - {""}) > 1:
        return len(shared)
    named = [depth for depth, folder in enumerate(shared) if _student(folder, lessons)]
    return max(named, default=0)


def _first_named(parts: tuple[str, ...], lessons: Lessons) -> tuple[str, tuple[str, ...]]:
    """The first student that a path names, and the rest of the path."""
    for depth, part in enumerate(parts):
        inside = parts[depth + 1 :]
        stem = part if inside else re.sub(rf"{_WORK.pattern}|\.\w+$", "", part, flags=re.I)
        if student := _student(stem, lessons):
            return student, inside
    return "", ()


def _student(stem: str, lessons: Lessons) -> str:
    stem = _COPY_MARKS.sub("", stem)
    for lesson in lessons:
        stem = re.sub(rf"(?:^|[-_ +.]+){re.escape(lesson)}$", "", stem, flags=re.IGNORECASE)
        stem = re.sub(rf"^{re.escape(lesson)}[-_ +.]+", "", stem, flags=re.IGNORECASE)
    return "" if _NOBODY.fullmatch(stem) else stem
