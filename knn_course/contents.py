"""The files of this package that students may have, and a stamp that tells two builds apart."""

import hashlib
from pathlib import Path

_PACKAGE = Path(__file__).parent
_ALLOWED = (
    "__init__.py",
    "contents.py",
    "datasets.py",
    "plots.py",
    "widgets/*.py",
    "reference/**/*.py",
    "exercises/*.py",
    "exercises/judge/*.py",
    "exercises/examples/*.json",
)


def student_files() -> dict[str, str]:
    paths = (path for pattern in _ALLOWED for path in _PACKAGE.glob(pattern))
    return {p.relative_to(_PACKAGE.parent).as_posix(): p.read_text("utf-8") for p in paths}


def stamp() -> str:
    return hashlib.sha256(ascii(sorted(student_files().items())).encode()).hexdigest()[:16]
