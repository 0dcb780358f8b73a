"""Open a download and put each student's latest attempt into nbgrader's `submitted/`."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, tzinfo
from pathlib import Path

from ..errors import CourseError
from .choice import Choice, Handed, Skipped, choose, examine
from .files import MB, Allowance, File, Unreadable, in_folder, in_zip, on_disk
from .filing import file_attempt
from .lessons import Lessons
from .lms import lms_origins
from .owners import by_student
from .record import TIMESTAMP_FORMAT, Record

MAX_DOWNLOAD = Allowance(max_files=100_000, max_bytes=20_000 * MB)
MAX_STUDENT_ZIPS = Allowance(max_files=10_000, max_bytes=500 * MB)
MAX_ZIP_DEPTH = 2
MAX_ZIPS = 50


def file_download(
    download: Path, submitted: Path, lesson: str, lessons: Lessons, *, timezone: tzinfo = UTC
) -> list[Skipped]:
    """File a zip, folder or single notebook, and return the files that were not filed.

    `timezone` is the one in which the LMS wrote its times.
    """
    source, target = download.resolve(), submitted.resolve()
    if lesson not in lessons:
        raise CourseError(f"There is no lesson {lesson}. The lessons are {', '.join(lessons)}.")
    if not source.exists():
        raise CourseError(f"{download} does not exist.")
    if source == target:
        return []
    if source.is_dir() and (target.is_relative_to(source) or source.is_relative_to(target)):
        raise CourseError(f"{download} and {submitted} overlap. Move the download somewhere else.")

    with ExitStack() as held_open:
        try:
            files = _list(source, held_open)
        except Unreadable as error:
            raise CourseError(f"{download} cannot be used: {error}.") from error
        if not files:
            raise CourseError(f"{download} holds no files.")
        students, skipped = by_student(files, lesson, lessons)
        for student_id, handed in students.items():
            skipped += _file_student(handed, submitted / student_id / lesson, lessons, timezone)
    return skipped


def _list(source: Path, held_open: ExitStack) -> list[File]:
    allowance = replace(MAX_DOWNLOAD)
    if source.is_dir():
        files = list(in_folder(source, allowance))
    else:
        files = [on_disk(source)]
        if files[0].is_zip:
            files = in_zip(files[0], allowance, held_open)
        elif ".ipynb" not in source.name.lower() and not any(lms_origins([files[0].parts])):
            raise Unreadable("it is not a zip, a folder or a notebook")
    # A zip that is all there is, and holds an LMS's names, is the download itself.
    if len(files) == 1 and files[0].is_zip and not any(lms_origins([files[0].parts])):
        with suppress(Unreadable):
            inside = in_zip(files[0], allowance, held_open)
            if any(lms_origins([file.parts for file in inside])):
                return inside
    return files


def _file_student(
    handed: list[Handed], folder: Path, lessons: Lessons, timezone: tzinfo
) -> list[Skipped]:
    lesson = folder.name
    work = [one for one in handed if not one.origin.receipt]
    if not work:
        last = handed[-1]
        work = [replace(last, file=replace(last.file, refusal="no file was attached"))]
    with ExitStack() as held_open:
        unzipped = _unzip(work, replace(MAX_STUDENT_ZIPS), held_open, MAX_ZIP_DEPTH, [])
        choice = choose([examine(one, lesson, lessons) for one in unzipped], lesson)
        if choice.best.fault and not any(one.expected for one in work):
            return choice.skipped
        try:
            refusal = file_attempt(folder, _record(choice, timezone), choice.best.file, lessons)
        except OSError as error:
            raise CourseError(f"{folder} cannot be written: {error}.") from error
    return choice.skipped + ([Skipped(choice.best.file.name, refusal)] if refusal else [])


def _unzip(
    handed: list[Handed], allowance: Allowance, held_open: ExitStack, depth: int, opened: list[File]
) -> Iterator[Handed]:
    """A student's files, with their zips replaced by what is in them."""
    for one in handed:
        if not one.file.is_zip:
            yield one
            continue
        opened.append(one.file)
        try:
            if depth == 0:
                raise Unreadable(f"it is more than {MAX_ZIP_DEPTH} zips deep")
            if len(opened) > MAX_ZIPS:
                raise Unreadable(f"it is over the limit of {MAX_ZIPS} zips a student")
            if not (members := in_zip(one.file, allowance, held_open)):
                raise Unreadable("it is an empty zip")
        except Unreadable as error:
            yield replace(one, file=replace(one.file, refusal=str(error)))
            continue
        inside = [
            Handed(
                replace(member, parts=one.file.parts + member.parts),
                replace(one.origin, own_name=f"{one.origin.own_name}/{member.name}".lstrip("/")),
            )
            for member in members
        ]
        yield from _unzip(inside, allowance, held_open, depth - 1, opened)


def _record(choice: Choice, timezone: tzinfo) -> Record:
    best, origin = choice.best, choice.best.origin
    time = origin.time and origin.time.replace(tzinfo=origin.time.tzinfo or timezone)
    return Record(
        file=best.file.name,
        digest=best.digest,
        lms=origin.lms,
        full_name=origin.full_name,
        time=time.astimezone(UTC).strftime(TIMESTAMP_FORMAT) if time else "",
        serial=origin.serial,
        late=origin.late,
        feedback_prefix=origin.feedback_prefix,
        problem=best.problem,
        notes=choice.notes,
        later_problem=choice.later_problem,
    )
