"""Put one attempt into a student's folder without losing what is there."""

import itertools
import shutil
from dataclasses import replace
from pathlib import Path

from ..errors import CourseError
from .files import File
from .lessons import Lessons
from .record import RECORD, TIMESTAMP_FORMAT, Record, folder_time, read_record, write_record
from .submitted import REPLACED, read_folder


def file_attempt(folder: Path, new: Record, file: File, lessons: Lessons) -> str:
    """Make `folder` hold the attempt that counts. If that is not this notebook, say why."""
    if folder.is_symlink() or folder.parent.is_symlink():
        raise CourseError(f"{folder} is behind a symbolic link. Replace that with a real folder.")
    if not folder.exists() and (_staged(folder) / RECORD).exists():
        _staged(folder).rename(folder)  # a run was killed just before it did this
    if not folder.exists():
        _swap_in(folder, new, file)
        return ""

    old = read_record(folder)
    if _is_same_attempt(old, new):
        # The notebook is left alone, since the instructor may have mended it by hand.
        new = replace(new, later_problem=new.later_problem or old.later_problem)
        if new != old:
            write_record(folder, new)
        if new.problem or any(folder.rglob("*.ipynb")):
            return ""

    present, _ = read_folder(folder, lessons)
    older = _is_older(new, old, folder)
    if new.problem and not present.problem:
        if not older and old.later_problem != new.problem:
            write_record(folder, replace(old, later_problem=new.problem))
    elif present.problem and not new.problem:
        _swap_in(folder, replace(new, later_problem=present.problem) if older else new, file)
    elif older:
        return "" if new.problem else f"an earlier attempt: {folder} holds a later one"
    elif new.time or old.digest or new.digest != present.digest:
        _swap_in(folder, new, file)
    return ""


def _is_same_attempt(old: Record, new: Record) -> bool:
    # By name where there is a time, which reads differently once the time zone is corrected.
    timed_alike = old.time == new.time or old.file == new.file
    return old.digest == new.digest and old.serial == new.serial and timed_alike


def _is_older(new: Record, old: Record, folder: Path) -> bool:
    time = folder_time(folder)
    if new.time and time and new.time != time.strftime(TIMESTAMP_FORMAT):
        return new.time < time.strftime(TIMESTAMP_FORMAT)
    if new.serial and old.serial and new.serial != old.serial:
        return new.serial < old.serial
    # Nothing orders the two, unless this file was here before and has been replaced since.
    replaced = {read_record(kept).digest for kept in _kept_aside(folder).glob("*")}
    return new.digest != old.digest and new.digest in replaced


def _kept_aside(folder: Path) -> Path:
    return folder.with_name(folder.name + REPLACED)


def _staged(folder: Path) -> Path:
    return folder.with_name(f".~{folder.name}")


def _swap_in(folder: Path, record: Record, file: File) -> None:
    """Build the new folder apart, so that a kill never leaves a mixture of two attempts."""
    staged = _staged(folder)
    shutil.rmtree(staged, ignore_errors=True)
    staged.mkdir(parents=True)
    if not record.problem:
        (staged / f"{folder.name}.ipynb").write_bytes(file.read())
    write_record(staged, record)
    if folder.exists():
        _kept_aside(folder).mkdir(exist_ok=True)
        places = (_kept_aside(folder) / str(number) for number in itertools.count(1))
        folder.rename(next(place for place in places if not place.exists()))
    staged.rename(folder)
