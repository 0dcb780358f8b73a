"""A course folder: its settings, its lessons and where its records go."""

import re
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nbgrader.coursedir import CourseDirectory
from traitlets import Bool, Dict, Float, TraitError, Unicode
from traitlets.config import Config, Configurable, PyFileConfigLoader

from knn_course.instructor.errors import CourseError
from knn_course.instructor.lesson import Lesson

CONFIG = "nbgrader_config.py"


class KnnCourse(Configurable):
    """The `c.KnnCourse` settings. nbgrader_config.py explains each of them."""

    repository_url = Unicode("").tag(config=True)
    timezone = Unicode("UTC").tag(config=True)
    due_dates = Dict(key_trait=Unicode()).tag(config=True)
    extensions = Dict(Dict(), key_trait=Unicode()).tag(config=True)
    late_penalty_per_day = Float(0, min=0, max=1).tag(config=True)
    allow_unconfined = Bool(False).tag(config=True)


class Course:
    def __init__(self, folders: CourseDirectory, config: Config) -> None:
        self.folders = folders
        self.root = Path(folders.root).resolve()
        try:
            self.settings = KnnCourse(config=config)
        except TraitError as error:
            raise CourseError(f"In {CONFIG}: {error}") from error
        if unknown := set(config.KnnCourse) - set(KnnCourse.class_trait_names()):
            raise CourseError(f"In {CONFIG}: there is no setting c.KnnCourse.{min(unknown)}.")

    @classmethod
    def at(cls, root: Path) -> "Course":
        if not (root / CONFIG).exists():
            raise CourseError(
                f"{root.resolve()} is not a course folder: it has no {CONFIG}. "
                "Go to your course folder, or make one with `knn-course init DIR`."
            )
        try:
            config = PyFileConfigLoader(CONFIG, path=str(root.resolve())).load_config()
        except (SyntaxError, NameError) as error:
            raise CourseError(f"In {CONFIG}: {error}") from error
        return cls(CourseDirectory(config=config, root=str(root.resolve())), config)

    @cached_property
    def lessons(self) -> dict[str, Lesson]:
        names = sorted(folder.name for folder in (self.root / "solutions").glob("*/"))
        return {
            name: lesson for name in names if (lesson := Lesson(self.root, name)).source.exists()
        }

    def lesson(self, name: str) -> Lesson:
        """The lesson with this name, or with this number."""
        wanted = Path(name).stem
        for lesson in self.lessons.values():
            if wanted.zfill(2) in (lesson.name, lesson.name.partition("_")[0]):
                return lesson
        raise CourseError(
            f"There is no lesson {name!r}. The lessons are {', '.join(self.lessons)}."
        )

    def folder(self, step: str) -> Path:
        """nbgrader's `submitted`, `autograded` or `feedback` folder."""
        return self.root / str(getattr(self.folders, f"{step}_directory"))

    def reports(self, lesson: Lesson) -> Path:
        return self.root / "reports" / lesson.name

    @cached_property
    def timezone(self) -> ZoneInfo:
        try:
            return ZoneInfo(self.settings.timezone)
        except (ZoneInfoNotFoundError, ValueError) as error:
            raise CourseError(
                f"In {CONFIG}: {self.settings.timezone!r} is not a time zone like 'Europe/Paris'."
            ) from error

    def moment(self, setting: Any) -> datetime:
        """A date from the settings as nbgrader keeps times: in UTC, with no zone attached."""
        text = str(setting).strip().replace(" UTC", "Z")
        try:
            # A date alone means the end of that day.
            local = datetime.fromisoformat(re.sub(r"^([\d-]{10})$", r"\1 23:59:59", text))
        except ValueError as error:
            raise CourseError(
                f"In {CONFIG}: write the date {setting!r} year first, as in '2027-03-01 17:00'."
            ) from error
        local = local.replace(tzinfo=local.tzinfo or self.timezone)
        return local.astimezone(UTC).replace(tzinfo=None)
