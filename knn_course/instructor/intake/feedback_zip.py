"""Pack feedback pages under the names that an LMS needs for a bulk upload."""

import zipfile
from pathlib import Path

from .lms import lms_origins
from .record import read_record


def write_feedback_zip(submitted: Path, feedback: Path, lesson: str, to: Path) -> None:
    page_name = f"{lesson}.html"
    to.parent.mkdir(parents=True, exist_ok=True)
    partial = to.with_name(f".~{to.name}")
    with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for page in sorted(feedback.glob(f"*/{lesson}/{page_name}")):
            student_id = page.parent.parent.name
            prefix = read_record(submitted / student_id / lesson).feedback_prefix
            # A student could have written the record, so it must name that student and no other.
            [origin] = lms_origins([(prefix + page_name).partition("/")[:1]])
            theirs = origin and origin.student_id == student_id and "/" not in prefix[:-1]
            archive.write(page, prefix + page_name if theirs else f"{student_id}.html")
    partial.replace(to)
