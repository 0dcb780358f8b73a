"""What is kept beside a filed notebook: nbgrader's timestamp, and what the LMS said."""

import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser, tz

from .files import File, Unreadable, on_disk

RECORD = "intake.json"
TIMESTAMP = "timestamp.txt"
TIMESTAMP_FORMAT = "%Y-%m-%d %H:%M:%S.%f UTC"


@dataclass(frozen=True)
class Record:
    file: str = ""  # its name in the download
    digest: str = ""
    lms: str = ""
    full_name: str = ""
    time: str = ""
    serial: int = 0
    late: bool = False
    feedback_prefix: str = ""
    problem: str = ""
    notes: list[str] = field(default_factory=list)
    later_problem: str = ""  # why a later attempt is not the one filed


def read_record(folder: Path) -> Record:
    """The folder's record; a blank one if it has none, or holds something else of that name."""
    try:
        record = Record(**json.loads(on_disk(folder / RECORD).read()))
    except (OSError, Unreadable, ValueError, TypeError, RecursionError):
        return Record()
    typed = all(type(value) is type(getattr(Record(), key)) for key, value in vars(record).items())
    return record if typed and all(isinstance(note, str) for note in record.notes) else Record()


def write_record(folder: Path, record: Record) -> None:
    # The record goes last: while it is the old one, the next run writes both again.
    if record.time:
        _write_whole(folder / TIMESTAMP, record.time)
    _write_whole(folder / RECORD, json.dumps(asdict(record), indent=1))


def folder_time(folder: Path) -> datetime | None:
    return read_timestamp(on_disk(folder / TIMESTAMP)) if (folder / TIMESTAMP).exists() else None


def read_timestamp(file: File) -> datetime | None:
    """The time in one of nbgrader's timestamp files, in UTC."""
    try:
        time = parser.parse(file.read()[:100].decode("utf-8-sig"), tzinfos=_zone)
        return time.astimezone(UTC)
    except (Unreadable, ValueError, OverflowError):
        return None


def _zone(name: str | None, offset: int | None) -> object:
    """As nbgrader reads a zone: by offset or by name, and UTC without either."""
    return offset if offset is not None else (name and tz.gettz(name)) or UTC


def _write_whole(path: Path, text: str) -> None:
    # The name is one that listings ignore, in case the run is killed here.
    partial = path.with_name(f".~{path.name}")
    partial.unlink(missing_ok=True)
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
