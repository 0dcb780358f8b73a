"""Time a whole command, and set up a course with a synthetic class for it to work on."""

import base64
import contextlib
import random
import subprocess
import sysconfig
import threading
import time
from pathlib import Path

import psutil

from knn_course.instructor.lesson import Lesson
from tools.synthetic import as_bytes, canvas_zip, filled, mixed_answers

PROGRAMS = Path(sysconfig.get_path("scripts"))
FIGURE_BYTES = 40_000


def timed(program: str, *arguments: object, cwd: Path) -> tuple[float, float]:
    """Seconds, and the peak memory in MB of the command with all its child processes."""
    start, peak, ended = time.perf_counter(), 0, threading.Event()
    command = [PROGRAMS / program, *map(str, arguments)]
    process = psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def sample() -> None:
        nonlocal peak
        while not ended.wait(1):
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                # Pages that forked processes share are counted once.
                peak = max(peak, sum(member.memory_full_info().pss for member in family))

    threading.Thread(target=sample).start()
    errors = process.communicate()[1]
    ended.set()
    if process.returncode:
        raise RuntimeError(errors.decode())
    return time.perf_counter() - start, peak / 1e6


def synthetic_download(lesson: Lesson, students: int) -> Path:
    """Distinct notebooks, each with as much saved picture data as one that has been run."""
    files = {}
    for student in range(1, students + 1):
        notebook = filled(lesson, mixed_answers(lesson, student))
        picture = base64.b64encode(random.Random(student).randbytes(FIGURE_BYTES)).decode()
        output = {"output_type": "display_data", "metadata": {}, "data": {"image/png": picture}}
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code" and "plots.show(" in cell["source"]:
                cell["outputs"] = [output]
        files[student] = (f"{lesson.name}.ipynb", as_bytes(notebook))
    return canvas_zip(lesson.root / f"{lesson.name}.zip", files)
