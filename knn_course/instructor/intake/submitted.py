"""Read nbgrader's `submitted/` without changing it."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from .choice import Handed, Skipped, choose, examine
from .files import LITTER, MB, Allowance, File, Unreadable, in_folder, on_disk
from .lessons import Lessons
from .lms import Origin, lms_origins, split_name
from .record import RECORD, TIMESTAMP, folder_time, read_record

MAX_STUDENT_FOLDER = Allowance(max_files=10_000, max_bytes=500 * MB)
REPLACED = ".replaced"  # ends the name of the folder in which earlier attempts are kept

# Ours, and those that nbgrader's exchange adds.
_BOOKKEEPING = {RECORD, TIMESTAMP, "submission_secret.txt"}


@dataclass(frozen=True)
class Submission:
    """One student's work on one lesson. It has either a `path` or a `problem`."""

    student_id: str
    first_name: str | None = None
    last_name: str | None = None
    path: Path | None = None
    problem: str | None = None
    submitted_at: datetime | None = None  # naive, in UTC
    marked_late: bool = False
    notes: list[str] = field(default_factory=list)
    digest: str = ""
    lms: str = ""  # Canvas, Moodle, Blackboard, Brightspace, or empty


def find_submissions(
    submitted: Path, lesson: str, lessons: Lessons
) -> tuple[list[Submission], list[Skipped]]:
    """Each student's submission, in order of id, and the files that will not be graded."""
    submissions, skipped = [], []
    for student in _entries(submitted):
        folder = student / lesson
        if student.is_symlink() or not student.is_dir():
            cause = on_disk(student).refusal or f"it is not in <student>/{lesson}/"
            skipped.append(Skipped(student.name, f"no student: {cause}"))
            continue
        skipped += [
            Skipped(f"{student.name}/{path.name}", f"misplaced: it is not in {lesson}/")
            for path in _entries(student)
            if not path.is_dir() or path.name.removesuffix(REPLACED) not in lessons
        ]
        if folder.is_dir():
            submission, unused = read_folder(folder, lessons)
            submissions.append(submission)
            skipped += unused
    return submissions, skipped


def read_folder(folder: Path, lessons: Lessons) -> tuple[Submission, list[Skipped]]:
    """The submission in `submitted/<student>/<lesson>`."""
    student_id, lesson = folder.parent.name, folder.name
    if folder.is_symlink():
        return Submission(student_id, problem=f"{lesson}: {on_disk(folder).refusal}"), []
    record, time = read_record(folder), folder_time(folder)
    first_name, last_name = split_name(record.full_name)
    submission = Submission(
        student_id,
        first_name,
        last_name,
        submitted_at=time and time.replace(tzinfo=None),
        marked_late=record.late,
        digest=record.digest,
        lms=record.lms,
    )
    try:
        files = list(in_folder(folder, replace(MAX_STUDENT_FOLDER), (student_id, lesson)))
    except Unreadable as error:
        return replace(submission, problem=f"the folder: {error}"), []
    handed = [_handed(file) for file in files if file.parts[-1] not in _BOOKKEEPING]
    if not handed:
        return replace(submission, problem=record.problem or "the folder holds no file"), []

    choice = choose([examine(one, lesson, lessons) for one in handed], lesson)
    submission = replace(submission, digest=choice.best.digest)
    if choice.best.problem:
        return replace(submission, problem=choice.best.problem), choice.skipped
    notes = (record.notes if record.digest == choice.best.digest else []) + choice.notes
    if later_problem := record.later_problem or choice.later_problem:
        notes.append(f"An earlier file was graded, as a later one is unusable ({later_problem}).")
    if not time and (folder / TIMESTAMP).exists():
        notes.append(f"{TIMESTAMP} could not be read, so lateness is unknown.")
    notes = list(dict.fromkeys(notes))
    return replace(submission, path=choice.best.file.path, notes=notes), choice.skipped


def _entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not LITTER.fullmatch(path.name))


def _handed(file: File) -> Handed:
    assert file.path
    student_id, _, *inside = file.parts
    [prefixed] = lms_origins([tuple(inside)])
    own_name = prefixed.own_name if prefixed else "/".join(inside)
    # The time of saving only orders a student's copies; it is never the time of handing in.
    return Handed(file, Origin(student_id, own_name, serial=int(file.path.lstat().st_mtime)))
