"""What each LMS says about a file through its name: whose it is, and from which attempt."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from dateutil import parser

_LONGEST_NAME = 400

_CANVAS = re.compile(
    r"(?:(?P<name>.*?)_)??(?P<late>(?:LATE|late)_)?(?P<id>[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<attachment>[1-9]\d*)_(?P<own>.+)|(?P<entry>(?:text|link)\.html))"
)
_MOODLE = re.compile(
    r"(?P<stem>(?P<name>.*?)_(?P<id>\d+)_assignsubmission)_[a-z]+(?:_(?P<own>.*))?"
)
_BLACKBOARD = re.compile(
    r"(?P<id>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<own>.*)|(?P<suffix>\.\w+))?"
)
_BRIGHTSPACE = re.compile(
    r"(?P<stem>(?P<id>\d+)-\d+ - (?P<name>.*?) ?- (?P<time>(?:(?! - ).)*\b\d{4}\b.*?))"
    r"(?: - (?P<own>.+))?"
)
# A day such as 01.02.2024 could be either of two, so the month is a word or follows the year.
_CLOCK = re.compile(
    r"(?!\d\d?[-._]\d)(?P<day>.*\b\d{4}\b.*?) (?P<hour>\d\d?)[ :_.h]*(?P<minute>\d\d)"
    r"\s*(?P<half>[ap]\.?m\.?)?(?: ?\(\d+\))?(?:\.zip)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Origin:
    """Where a file came from."""

    student_id: str
    own_name: str  # what the student called it; empty where their name was not kept
    lms: str = ""
    full_name: str = ""
    time: datetime | None = None  # naive for the LMS's local time
    serial: int = 0  # orders a student's files where there is no time
    resubmitted: bool = False
    late: bool = False
    feedback_prefix: str = ""  # what a file's name must start with in a bulk feedback upload
    receipt: bool = False  # the LMS's record of an attempt, not the student's file
    doubt: str = ""


def lms_origins(paths: list[tuple[str, ...]]) -> list[Origin | None]:
    """Read each path's outermost LMS name: a student chose whatever comes after it.

    A student can also name a file in another LMS's style, so where two formats fit one name, the
    format that fits most of the download is believed.
    """
    canvas = _canvas_readings(paths)
    readings = [_readings(parts) for parts in paths]
    readings = [found + [origin] if origin else found for found, origin in zip(readings, canvas)]
    votes = Counter(lms for origins in readings for lms in {origin.lms for origin in origins})
    return [
        max(origins, key=lambda origin: votes[origin.lms], default=None) for origins in readings
    ]


def split_name(full_name: str) -> tuple[str | None, str | None]:
    """First and last name, from "First Last" or "Last, First"."""
    if match := re.fullmatch(r"(.+?), *(?!(?:[JS]r\.?|I+|IV)$)(\S.*)", full_name):
        return match[2], match[1]
    if match := re.fullmatch(r"(.+?) +(\S+(?:,? (?:[JS]r\.?|II+|IV))?)", full_name):
        return match[1], match[2]
    return None, full_name or None


def _readings(parts: tuple[str, ...]) -> list[Origin]:
    formats = ((_MOODLE, _moodle), (_BLACKBOARD, _blackboard), (_BRIGHTSPACE, _brightspace))
    return [
        read(match, "/".join(filter(None, (match["own"], *parts[depth + 1 :]))))
        for depth, part in enumerate(parts)
        for pattern, read in formats
        if (match := pattern.fullmatch(part[:_LONGEST_NAME]))
    ]


def _canvas_readings(paths: list[tuple[str, ...]]) -> list[Origin | None]:
    """Canvas's pattern is loose enough to fit `CS_101_2024_autumn` or `ada_2024_10_05.ipynb`."""
    matches = [_CANVAS.fullmatch(parts[-1][:_LONGEST_NAME]) for parts in paths]
    # So only files count, Canvas making no folders, and an id that has several names is no id.
    names = Counter(id_ for id_, _ in {match.group("id", "name") for match in matches if match})
    return [_canvas(match) if match and names[match["id"]] == 1 else None for match in matches]


def _canvas(match: re.Match[str]) -> Origin:
    # Canvas renames a second upload of `a.ipynb` to `a-1.ipynb`.
    as_uploaded, renamed = re.subn(r"-\d+(?=\.ipynb$)", "", match["own"] or match["entry"])
    return Origin(
        match["id"],
        as_uploaded,
        "Canvas",
        match["name"] or "",
        serial=int(match["attachment"] or 0),
        resubmitted=bool(renamed),
        late=bool(match["late"]),
        feedback_prefix=match.string[: match.start("own")] if match["own"] else "",
    )


def _moodle(match: re.Match[str], own_name: str) -> Origin:
    prefix = f"{match['stem']}_file_/"
    return Origin(match["id"], own_name, "Moodle", match["name"], feedback_prefix=prefix)


def _blackboard(match: re.Match[str], own_name: str) -> Origin:
    """The id still starts with the assignment's title, which `owners` takes off."""
    time, doubt = _read_time("{}-{}-{} {}:{}:{}".format(*match["time"].split("-")), match["time"])
    receipt = match["suffix"] == ".txt"
    return Origin(match["id"], own_name, "Blackboard", time=time, receipt=receipt, doubt=doubt)


def _brightspace(match: re.Match[str], own_name: str) -> Origin:
    clock = _CLOCK.fullmatch(match["time"])
    written = clock.expand(r"\g<day> \g<hour>:\g<minute> \g<half>") if clock else ""
    time, doubt = _read_time(written, match["time"])
    prefix = match["stem"] + (" - " if match["own"] else "/")
    return Origin(
        match["id"],
        own_name,
        "Brightspace",
        match["name"],
        time,
        feedback_prefix=prefix,
        doubt=doubt,
    )


def _read_time(written: str, as_named: str) -> tuple[datetime | None, str]:
    try:
        return parser.parse(written, ignoretz=True), ""
    except (ValueError, OverflowError):
        return None, (
            f"The time of handing in ({as_named}) could not be read, "
            "so lateness and the order of attempts are unknown."
        )
