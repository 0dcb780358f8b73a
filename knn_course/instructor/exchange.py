"""Two steps of nbgrader's exchange, replaced in every course by `nbgrader_hooks.configure`."""

import os
import re
import shutil
import stat
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import ignore_patterns, notebook_hash, parse_utc

from knn_course.instructor.files import write_whole

_ACCOUNT_NAME = re.compile(r"\w[\w .,'@+-]*")  # Formgrader puts ids into its pages unescaped.
_TIME_TO_SUBMIT = timedelta(minutes=10)


class Collect(ExchangeCollect):
    """Takes students' own files only. They can put anything in the exchange, and the stock step
    follows a link to the solutions with the instructor's rights."""

    def init_src(self) -> None:
        super().init_src()
        self.src_records: list[dict[str, Any]] = [r for r in self.src_records if r["username"]]

    def _path_to_record(self, path: str) -> dict[str, Any]:
        try:
            record: dict[str, Any] = super()._path_to_record(path)
            self._examine(Path(path), record["username"])
        except (ExchangeError, OSError, OverflowError, ValueError) as error:
            self.log.warning("Not collecting %r: %s", Path(path).name, error)
            return {"username": "", "timestamp": datetime.min}  # So it hides no earlier attempt.
        return record

    def _examine(self, folder: Path, student: str) -> None:
        if not _ACCOUNT_NAME.fullmatch(student):
            raise ExchangeError("it does not start with an account's name")
        if folder.is_symlink() or not folder.is_dir() or not os.access(folder, os.R_OK | os.X_OK):
            raise ExchangeError("it is not a folder that you can read")
        if self.check_owner and _account_id(student) not in (None, folder.lstat().st_uid):
            raise ExchangeError(f"another account handed it in as {student}")
        if self.get_size(folder) > 1000 * self.coursedir.max_dir_size:
            raise ExchangeError(f"it is over {self.coursedir.max_dir_size} kB")

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        rules, name = self.coursedir, Path(src).name
        ignored = ignore_patterns(rules.ignore, rules.include, rules.max_file_size, self.log)
        changes = []
        # By open folders and not by paths, which a student could relink during the copy.
        for folder, folders, files, handle in os.fwalk(src):
            target = Path(dest, os.path.relpath(folder, src))
            target.mkdir(parents=True, exist_ok=True)
            wanted = sorted({*folders, *files} - {*ignored(folder, folders + files)})
            folders.clear()
            for entry in wanted:
                try:
                    if stat.S_ISDIR(os.lstat(entry, dir_fd=handle).st_mode):
                        folders.append(entry)
                    else:
                        changes.append(_copy_plain_file(handle, target / entry))
                except OSError:
                    self.log.warning("Left out of %s: %r, not a plain, readable file", name, entry)
        stated = name.rsplit("+", 3)[2]
        write_whole(Path(dest, "timestamp.txt"), stated)
        changed = datetime.fromtimestamp(max(changes, default=0), UTC).replace(tzinfo=None)
        if changed - parse_utc(stated) > _TIME_TO_SUBMIT:
            self.log.warning("%s was changed later, at %s UTC. Check its lateness.", name, changed)


def _account_id(name: str) -> int | None:
    import pwd  # Like the exchange, it does not exist on Windows.

    try:
        return pwd.getpwnam(name).pw_uid
    except KeyError:
        return None


def _copy_plain_file(folder: int, target: Path) -> float:
    """Copy `target`'s namesake from an open folder, and return when it last changed."""
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    with os.fdopen(os.open(target.name, flags, dir_fd=folder), "rb") as original:
        facts = os.fstat(original.fileno())
        if not stat.S_ISREG(facts.st_mode) or facts.st_nlink > 1:
            raise shutil.SpecialFileError(target.name)
        with target.open("wb") as copy:
            shutil.copyfileobj(original, copy)
    return facts.st_ctime


class ReleaseFeedback(ExchangeReleaseFeedback):
    """Passes over work that came from an LMS, and reaches students who renamed their notebook."""

    def copy_files(self) -> None:
        folders = self.coursedir
        pages = Path(folders.root, folders.feedback_directory).glob(
            f"{folders.student_id or '*'}/{folders.assignment_id}/*.html"
        )
        for page in pages:
            student, secret = page.parents[1].name, page.with_name("submission_secret.txt")
            if student in folders.student_id_exclude.split(","):
                continue
            if not secret.exists() or not secret.read_text():
                self.log.info("Skipping %s, who did not submit through the exchange", student)
                continue
            work = Path(folders.format_path(folders.submitted_directory, student, page.parent.name))
            named = {page.stem} & {path.stem for path in work.glob("*.ipynb")}
            for name in named or [path.stem for path in work.glob("*.ipynb")]:
                address = notebook_hash(secret=secret.read_text(), notebook_id=name)
                released = Path(self.dest_path, f"{address}.html")
                write_whole(released, page.read_bytes())
                released.chmod(0o644)  # Whatever the umask. Its name is what keeps it private.
            self.log.info("Released feedback for %s", student)
