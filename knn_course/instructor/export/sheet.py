"""A delimited text file whose cells can be replaced while every other byte stays as it was."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import CourseError

MAX_BYTES = 20 * 2**20

_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Bytes that are not UTF-8 are written back untouched, and shown as Excel's Western code page.
_SHOWN = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
_ID_TITLE = re.compile(
    r"(?:\w+[ _-]){0,2}id(?: number)?|identifier|user ?name|login|orgdefinedid"
    r"|(?:student|matric\w*)[ _](?:number|no\.?)|e-?mail(?: address)?",
    re.IGNORECASE,
)


@dataclass
class Row:
    line: int
    raw: list[str]  # as written, quotes included
    end: str

    def __getitem__(self, column: int) -> str:
        text = self.raw[column].lstrip("\ufeff").strip() if column < len(self.raw) else ""
        if len(text) > 1 and text[0] == text[-1] == '"':
            text = text[1:-1].replace('""', '"')
        return text.translate(_SHOWN).strip()

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]


class Sheet:
    def __init__(self, path: Path) -> None:
        data = _read(path)
        self.encoding = _UTF_16.get(data[:2], "utf-8")
        try:
            text = data.decode(self.encoding, "surrogateescape")
        except UnicodeDecodeError as error:
            raise CourseError(f"{path} is cut short or damaged. Export it again.") from error
        self.delimiter = max(",;\t", key=lambda delimiter: _best_header(text, delimiter)[0])
        (_, width), position = _best_header(text, self.delimiter)
        if width < 2:
            raise CourseError(f"{path} is not a gradebook: it has no row of column titles.")
        self._rows = list(_rows(text, self.delimiter))
        self.titles = self._rows[position].cells
        self.body = [
            row
            for row in self._rows[position + 1 :]
            if any(cells := row.cells) and cells != self.titles
        ]

    def put(self, row: Row, column: int, text: str) -> None:
        row.raw += [""] * (column + 1 - len(row.raw))
        quoted = self.delimiter in text or row.raw[column].startswith('"')
        row.raw[column] = f'"{text}"' if quoted else text

    def to_bytes(self) -> bytes:
        text = "".join(self.delimiter.join(row.raw) + row.end for row in self._rows)
        return text.encode(self.encoding, "surrogateescape")


def is_id_title(title: str) -> bool:
    return bool(_ID_TITLE.fullmatch(title))


def number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d+(?:[.,]\d+)?", text) else None


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise CourseError(f"{path} cannot be opened: {error.strerror}.") from error
    if len(data) > MAX_BYTES:
        raise CourseError(f"{path} is over the limit of {MAX_BYTES // 2**20} MB for a gradebook.")
    if data.startswith(_WORKBOOKS):
        raise CourseError(f"{path} is a workbook or a zip. Export or save the gradebook as CSV.")
    return data


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    # The csv module forgets how a cell was quoted, so it could not write the file back as it was.
    cell = re.compile(rf'(\ufeff? *"(?:[^"]++|"")*+")?[^{delimiter}\r\n]*')
    ending = re.compile(r"\r*\n|\r|\Z")
    position, line = 0, 1
    raw: list[str] = []
    while position < len(text) or raw:
        found = cell.match(text, position)
        assert found
        raw.append(found[0])
        position = found.end() + 1
        if end := ending.match(text, found.end()):
            yield Row(line, raw, end[0])
            position, line, raw = end.end(), line + 1, []


def _best_header(text: str, delimiter: str) -> tuple[tuple[bool, int], int]:
    """How much like column titles the likeliest of the first rows is, and which row that is."""
    likeness = []
    for _, row in zip(range(50), _rows(text, delimiter)):
        words = [cell for cell in row.cells if cell and number(cell) is None]
        likeness.append((len(words) > 1 and any(map(is_id_title, words)), len(words)))
    best = max(likeness, default=(False, 0))
    return best, likeness.index(best) if likeness else 0
