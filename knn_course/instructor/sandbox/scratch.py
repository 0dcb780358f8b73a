"""Measuring and emptying the folder that student code writes in, whatever it has made there."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from knn_course.instructor.sandbox.settings import Limits


def is_overfull(folder: Path, pid: int, limits: Limits) -> bool:
    """Whether process `pid` holds more files or bytes in `folder` than it may."""
    size = 0
    try:
        for count, file_size in enumerate(_sizes_under(folder), start=1):
            size += file_size
            if count > limits.files:
                return True
    except OSError:  # A folder too deep or too private to measure could hide anything.
        return True
    with suppress(OSError):  # The process is ending, which frees these.
        size += sum(_deleted_sizes(folder, pid, unknown=limits.disk))
    return size > limits.disk


def _sizes_under(top: Path) -> Iterator[int]:
    folders = [top]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    folders.append(Path(entry))


def _deleted_sizes(folder: Path, pid: int, unknown: int) -> list[int]:
    """A deleted file takes space for as long as it is open or mapped."""
    sizes = {}
    for mapping in Path(f"/proc/{pid}/maps").read_bytes().split(b"\n"):
        if mapping.endswith(b"(deleted)") and bytes(folder) in mapping:
            sizes[int(mapping.split()[4])] = unknown
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            file = descriptor.stat()
            if file.st_nlink == 0:
                sizes[file.st_ino] = file.st_size
    return list(sizes.values())


def empty(folder: Path) -> None:
    """Unlike shutil.rmtree, this copes with any depth: it lifts each level to the top."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if _unlock_if_folder(entry):
                for inner in list(entry.iterdir()):
                    _unlock_if_folder(inner)
                    inner.rename(folder / uuid4().hex)
                entry.rmdir()
            else:
                entry.unlink()


def remove(folder: Path) -> None:
    with suppress(FileNotFoundError):
        empty(folder)
        folder.rmdir()


def _unlock_if_folder(path: Path) -> bool:
    is_folder = stat.S_ISDIR(path.lstat().st_mode)
    if is_folder:
        path.chmod(stat.S_IRWXU)
    return is_folder
