"""`knn-course handout`: what students may have, from an allow-list, and nothing else."""

import json
import tempfile
from base64 import b64encode
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from urllib.parse import urlencode

import nbformat
from hatchling.builders.wheel import WheelBuilder

from knn_course import __version__, contents
from knn_course.instructor.authoring.leaks import refuse_leaks, text_in, text_of
from knn_course.instructor.authoring.notebooks import Origin, student_notebook
from knn_course.instructor.authoring.recording import record
from knn_course.instructor.course import Course
from knn_course.instructor.errors import CourseError
from knn_course.instructor.files import write_whole
from knn_course.instructor.lesson import Lesson, digest
from knn_course.instructor.templating import render

MANIFEST = ".handout.json"  # What was written, so that a later handout replaces only that.


def write_handout(
    course: Course, lessons: Sequence[Lesson], folder: Path, url: str = "", hub: str = ""
) -> None:
    if course.root.is_relative_to(folder.resolve()):
        raise CourseError(f"{folder} holds the course and its solutions. Give another folder.")
    if hub and not url:
        raise CourseError("--hub needs --url: a hub fetches the lessons from that address.")
    for lesson in course.lessons.values():
        record(lesson)
    package, files = _student_package(), dict[str, str | bytes]()
    if url:
        origin = Origin(url, stamp=contents.stamp())
        files |= package | {".gitignore": "__pycache__/\n.ipynb_checkpoints/\n"}
    else:
        name, wheel = _wheel(package)
        origin = Origin(wheel_name=name, wheel=b64encode(wheel).decode(), stamp=contents.stamp())
        files[name] = wheel
    paths = {lesson: lesson.released.relative_to(course.root).as_posix() for lesson in lessons}
    notebooks = {path: student_notebook(lesson, origin) for lesson, path in paths.items()}
    links = [(lesson, path, _hub_link(hub, origin, path)) for lesson, path in paths.items()]
    readme = {
        "README.md": render("student_readme.md", origin=origin, hub=hub, lessons=links) + "\n"
    }
    files |= readme | {
        path: nbformat.writes(notebook) + "\n" for path, notebook in notebooks.items()
    }

    replaceable, others = _survey(folder)
    texts = package | readme | {path: text_of(notebook) for path, notebook in notebooks.items()}
    refuse_leaks(
        course.lessons.values(), texts | {str(folder / n): text_in(folder / n) for n in others}
    )
    if changed := [
        name
        for name in others
        if name in files and (folder / name).read_bytes() != _bytes(files[name])
    ]:
        raise CourseError(
            f"{folder / changed[0]} holds someone's changes. Move it, or give a new folder."
        )
    for name in replaceable - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        write_whole(folder / name, content)
    written = {name: digest(_bytes(content)) for name, content in sorted(files.items())}
    write_whole(folder / MANIFEST, json.dumps(written, indent=1))


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _survey(folder: Path) -> tuple[set[str], list[str]]:
    """The files already there: those just as an earlier handout left them, and all the others."""
    written = json.loads((folder / MANIFEST).read_bytes()) if (folder / MANIFEST).exists() else {}
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    names = sorted(path.as_posix() for path in found if path.parts[0] not in (".git", MANIFEST))
    ours = {n for n in names if n in written and written[n] == digest((folder / n).read_bytes())}
    return ours, [name for name in names if name not in ours]


def _student_package() -> dict[str, str]:
    installed = metadata.distribution("knn-course")
    pyproject = render(
        "student_pyproject.toml",
        version=__version__,
        python=installed.metadata["Requires-Python"],
        dependencies=[need for need in installed.requires or () if "extra ==" not in need],
    )
    licence = installed.read_text("licenses/LICENSE") or ""
    return contents.student_files() | {"pyproject.toml": pyproject + "\n", "LICENSE": licence}


def _wheel(package: Mapping[str, str]) -> tuple[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in package.items():
            write_whole(Path(scratch, name), text)
        [wheel] = map(Path, WheelBuilder(scratch).build(directory=scratch, versions=["standard"]))
        return wheel.name, wheel.read_bytes()


def _hub_link(hub: str, origin: Origin, path: str) -> str:
    address, branch = origin.repository
    clone = address.rpartition("/")[2].removesuffix(".git")
    query = {"repo": address, "urlpath": f"lab/tree/{clone}/{path}", "branch": branch or "main"}
    home = (hub or "https://hub.example.org").rstrip("/").removesuffix("/hub")
    return f"{home}/hub/user-redirect/git-pull?{urlencode(query)}"
