"""Open a download and put each student's latest attempt into nbgrader's `submitted/`."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, tzinfo
from pathlib import Path

from ..errors import CourseError
from .choice import Choice, Handed, Skipped, choose, examine
from .files import MB, Allowance, File, Unreadable, in_folder, in_zip, on_disk
from .filing import file_attempt
from .lessons import Lessons
from .lms import lms_origins
from .owners import by_student, is_work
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
        return _unwrap(list(in_folder(source, allowance)), allowance, held_open)
    file = on_disk(source)
    if is_work(file) and not file.is_zip:
        return [file]
    return _unwrap(in_zip(file, allowance, held_open), allowance, held_open)


def _unwrap(files: list[File], allowance: Allowance, held_open: ExitStack) -> list[File]:
    """Where all the work is in a few zips that are not students' own, list those as folders."""
    zips = list(filter(is_work, files))
    if len(zips) > MAX_ZIPS or not all(file.is_zip for file in zips):
        return files
    unwrapped = [file for file in files if not file.is_zip]
    for file in zips:
        try:
            members = in_zip(file, allowance, held_open)
        except Unreadable:
            return files  # it is then reported as a student's would be
        origins = lms_origins([member.parts for member in members])
        several = len({origin.student_id for origin in origins if origin}) > 1
        if not several and (len(zips) > 1 or any(lms_origins([file.parts]))):
            return files
        folder = (*file.parts[:-1], file.parts[-1][: -len(".zip")])
        unwrapped += [replace(member, parts=folder + member.parts) for member in members]
    return unwrapped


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
