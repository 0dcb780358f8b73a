"""Mark the cells that a live kernel has run, so that unmodified nbgrader gives the same points."""

from pathlib import Path

from IPython.core.getipython import get_ipython

from knn_course.instructor.grading.child import run_job
from knn_course.instructor.grading.marking import Marker
from knn_course.instructor.lesson import Lesson


def points_so_far(root: Path, lesson: str, name: str) -> float:
    history = get_ipython().history_manager.input_hist_raw  # type: ignore[union-attr]
    cells = [{"cell_type": "code", "source": source} for source in history]
    marker = Marker(Lesson(root, lesson), [], lambda job: (list(run_job(job)), None))
    return marker.mark(cells, {f"test_{name}": len(cells) - 1})[name].points
