"""List the files of a folder or zip, within limits, without unpacking or following anything."""

import io
import os
import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

MB = 2**20
MAX_FILE_BYTES = 50 * MB
MAX_FOLDER_DEPTH = 32
MAX_ZIP_INDEX_BYTES = 32 * MB
MAX_EXPANSION = 200

_ESCAPES = "its path leads out of the zip"

LITTER = re.compile(
    r"__MACOSX|\.DS_Store|\._.*|Icon\r|Thumbs\.db|desktop\.ini|.*:Zone\.Identifier|~\$.*|\.~.*"
    r"|\.directory|\.Trash.*|\.ipynb_checkpoints|\.virtual_documents|__pycache__|\.venv"
    r"|\.git(?:ignore|keep)?",
    re.IGNORECASE,
)


class Unreadable(Exception):
    """A file cannot be used. The message gives the cause in plain words."""


@dataclass
class Allowance:
    """How many files, and how many unpacked bytes, one listing may hold."""

    max_files: int
    max_bytes: int
    files: int = 0
    size: int = 0

    def spend(self, size: int) -> None:
        self.files += 1
        # An oversized file is refused on its own, so it must not take the others down with it.
        self.size += min(size, MAX_FILE_BYTES)
        if self.files > self.max_files:
            raise Unreadable(f"it holds more than the limit of {self.max_files:,} files")
        if self.size > self.max_bytes:
            raise Unreadable(f"it unpacks to more than the limit of {self.max_bytes // MB:,} MB")


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. One with a `refusal` is listed but never opened."""

    parts: tuple[str, ...]
    size: int
    opener: Callable[[], IO[bytes]]
    refusal: str = ""
    path: Path | None = None

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    @property
    def is_zip(self) -> bool:
        return self.parts[-1].lower().endswith(".zip")

    @property
    def escapes(self) -> bool:
        return self.refusal == _ESCAPES

    @contextmanager
    def open(self, limit: int) -> Iterator[IO[bytes]]:
        if self.refusal:
            raise Unreadable(self.refusal)
        if self.size > limit:
            raise Unreadable(
                f"it is too large ({self.size / MB:,.0f} MB; the limit is {limit // MB:,} MB)"
            )
        try:
            with self.opener() as stream:
                yield stream
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise Unreadable("it is damaged inside its zip") from error
        except OSError as error:
            raise Unreadable(f"it cannot be opened ({error.strerror})") from error

    def read(self) -> bytes:
        with self.open(MAX_FILE_BYTES) as stream:
            return stream.read(self.size)


def on_disk(path: Path, within: tuple[str, ...] = ()) -> File:
    status = path.lstat()
    parts = (*within, _text(os.fsencode(path.name)))
    return File(parts, status.st_size, lambda: path.open("rb"), _special(status.st_mode), path)


def in_folder(folder: Path, allowance: Allowance, within: tuple[str, ...] = ()) -> Iterator[File]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise Unreadable(f"{folder} cannot be opened ({error.strerror})") from error
    for path in paths:
        if LITTER.fullmatch(path.name):
            continue
        file = on_disk(path, within)
        allowance.spend(file.size)
        if path.is_symlink() or not path.is_dir():
            yield file
        elif len(file.parts) < MAX_FOLDER_DEPTH:
            yield from in_folder(path, allowance, file.parts)
        else:
            yield replace(file, refusal=f"it is more than {MAX_FOLDER_DEPTH} folders deep")


def in_zip(file: File, allowance: Allowance, held_open: ExitStack) -> list[File]:
    """The files in a zip, named from its root. They can be read until `held_open` closes."""
    with file.open(allowance.max_bytes) as stream:
        if file.path:
            raw = held_open.enter_context(file.path.open("rb", buffering=0))
        else:
            raw = held_open.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            shutil.copyfileobj(stream, raw)
    try:
        archive = zipfile.ZipFile(_BoundedReader(raw))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError) as error:
        raise Unreadable("it is not a zip, or is one that is cut short or damaged") from error

    before = allowance.size
    files = []
    for info in archive.infolist():
        member = _member(archive, info)
        if member.parts and not info.is_dir() and not any(map(LITTER.fullmatch, member.parts)):
            allowance.spend(member.size)
            files.append(member)
    if allowance.size - before > max(MAX_EXPANSION * file.size, 10 * MAX_FILE_BYTES):
        raise Unreadable(f"it unpacks to more than the limit of {MAX_EXPANSION} times its size")
    return sorted(files, key=lambda member: member.parts)


class _BoundedReader(io.BufferedReader):
    """`zipfile` takes a zip's index in one read: refuse a huge one before it is parsed."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > MAX_ZIP_INDEX_BYTES and self.peek(4).startswith(b"PK\1\2"):
            raise Unreadable(
                f"its list of files is over the limit of {MAX_ZIP_INDEX_BYTES // MB} MB"
            )
        return super().read(size)


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File:
    # macOS writes UTF-8 names without the flag that says so, and `zipfile` reads those as cp437.
    stored = info.filename.encode("utf-8" if info.flag_bits & 0x800 else "cp437")
    name = _text(stored.replace(b"\\", b"/"))
    parts = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
        parts, refusal = (name,), _ESCAPES
    elif len(parts) > MAX_FOLDER_DEPTH:
        refusal = f"it is more than {MAX_FOLDER_DEPTH} folders deep"
    elif info.flag_bits & 0x1:
        refusal = "it is locked with a password"
    elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # `zipfile` cannot bound what the other methods unpack to.
        refusal = "it is not packed with zip's usual method (deflate)"
    else:
        refusal = _special(info.external_attr >> 16)
    return File(parts, info.file_size, partial(archive.open, info), refusal)


def _special(mode: int) -> str:
    if stat.S_ISLNK(mode):
        return "it is a symbolic link, which is not followed"
    return "" if stat.S_IFMT(mode) in (0, stat.S_IFREG) else "it is not an ordinary file"


def _text(name: bytes) -> str:
    return unicodedata.normalize("NFC", name.decode("utf-8", "backslashreplace"))
