"""Read whatever a student saved as a notebook, or say in plain words why it is not one."""

import json
import re
from pathlib import Path
from typing import Any

from .files import Unreadable, on_disk

Notebook = dict[str, Any]

MAX_CELLS = 10_000
MAX_SOURCE_LINES = 200_000
MAX_JSON_VALUES = 5_000_000

# What students hand in by mistake, known by how the file starts.
_MISTAKES = {
    rb"\Z": "it is empty",
    rb"%PDF": "it is a PDF, not a notebook",
    rb"<(?:!doctype|html|head|meta|!--)": "it is a web page (HTML), not a notebook",
    rb"PK\x03\x04": "it is a zip or an Office document, not a notebook",
    rb"#|import |from |def ": "it is a script or plain text, not a notebook",
    rb"\{(?s:.*?)\n<{7} ": "it holds the markers of an unfinished git merge",
    rb'\{\s*(?:"|\Z)': "it is cut short or damaged (not valid JSON)",
}


def read_notebook(path: Path) -> Notebook:
    """The notebook at `path`, tidied. Raises `Unreadable`."""
    try:
        file = on_disk(Path(path))
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from error
    return parse_notebook(file.read())


def parse_notebook(data: bytes) -> Notebook:
    # Parsed, a tiny value takes twenty times its room in the file.
    if len(data) > MAX_JSON_VALUES and sum(map(data.count, b"[{,")) > MAX_JSON_VALUES:
        raise Unreadable(f"it holds more than the limit of {MAX_JSON_VALUES:,} JSON values")
    try:
        notebook = json.loads(data, strict=False)
    except (ValueError, RecursionError) as error:
        raise Unreadable(_cause(data, error)) from error
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("it is JSON but has no list of cells, so it is not a notebook")
    if len(notebook["cells"]) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    notebook = tidy(notebook)
    if sum(cell["source"].count("\n") for cell in notebook["cells"]) > MAX_SOURCE_LINES:
        raise Unreadable(f"its cells have more than the limit of {MAX_SOURCE_LINES:,} lines")
    return notebook


def tidy(notebook: Notebook) -> Notebook:
    """A copy whose cells all have a type, one source string, metadata and a list of outputs."""
    cells = [_tidy_cell(cell) for cell in notebook["cells"] if isinstance(cell, dict)]
    return {**notebook, "metadata": _of_type(dict, notebook.get("metadata")), "cells": cells}


def _tidy_cell(cell: dict[str, Any]) -> dict[str, Any]:
    source = cell.get("source")
    lines = source if isinstance(source, list) else [source]
    text = "".join(line for line in lines if isinstance(line, str))
    metadata = _of_type(dict, cell.get("metadata"))
    if not isinstance(metadata.get("nbgrader", {}), dict):
        metadata = {key: value for key, value in metadata.items() if key != "nbgrader"}
    return {
        **cell,
        "cell_type": _of_type(str, cell.get("cell_type")) or "code",
        # JSON can hold half a surrogate pair, which nothing could write out again.
        "source": text.encode(errors="replace").decode(),
        "metadata": metadata,
        "outputs": [out for out in _of_type(list, cell.get("outputs")) if isinstance(out, dict)],
    }


def _of_type(kind: type, value: Any) -> Any:
    return value if isinstance(value, kind) else kind()


def _cause(data: bytes, error: Exception) -> str:
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if isinstance(error, UnicodeDecodeError) and start.startswith(b"{") and b"}" in start[-9:]:
        return "it was saved in another encoding than UTF-8"
    causes = (cause for sign, cause in _MISTAKES.items() if re.match(sign, start, re.IGNORECASE))
    return next(causes, "it is not a notebook")
