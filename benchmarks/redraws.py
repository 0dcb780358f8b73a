"""Time every live figure's redraw: ``python -m benchmarks.redraws [LESSON ...]``.

A redraw is the kernel's whole share: computing, drawing and encoding the picture. Each control is
swept while the others stay at their start, and then all are put at their last option. Each setting
counts its best of three runs.
"""

import argparse
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from statistics import median
from timeit import repeat
from unittest.mock import patch

import matplotlib
import numpy as np

from knn_course.widgets import LiveFigure

SOLUTIONS = Path(__file__).parent.parent / "solutions"
STOPS_PER_CONTROL = 12


def live_figures(lesson: str) -> list[LiveFigure]:
    """Run a lesson, model answers included, and collect its live figures."""
    figures: list[LiveFigure] = []
    collect = patch.object(LiveFigure, "show", lambda figure: figures.append(figure))
    source = SOLUTIONS / lesson / f"{lesson}.py"
    with collect, redirect_stdout(StringIO()):
        exec(compile(source.read_bytes(), source, "exec"), {"__name__": "__main__"})
    return figures


def settings(figure: LiveFigure) -> Iterator[dict[str, str]]:
    options = {name: list(control.options) for name, control in figure.controls.items()}
    for name, texts in options.items():
        for stop in np.unique(np.linspace(0, len(texts) - 1, STOPS_PER_CONTROL, dtype=int)):
            yield figure.start | {name: texts[stop]}
    yield {name: texts[-1] for name, texts in options.items()}


def table_row(lesson: str, figure: LiveFigure) -> str:
    tried = list(settings(figure))
    times = [1000 * min(repeat(partial(figure.render, s), number=1, repeat=3)) for s in tried]
    slowest = ", ".join(f"{name}={text}" for name, text in tried[np.argmax(times)].items())
    return f"| {lesson} | {median(times):.0f} | {max(times):.0f} | {slowest} |"


def main() -> None:
    lessons = sorted(
        path.stem for path in SOLUTIONS.glob("*/*.py") if path.stem == path.parent.name
    )
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=lessons, metavar="LESSON")
    chosen = parser.parse_args().lessons
    if unknown := set(chosen) - set(lessons):
        parser.error(f"no lesson {', '.join(sorted(unknown))} in {SOLUTIONS}")
    matplotlib.use("agg")
    print("| lesson | median redraw (ms) | slowest (ms) | slowest setting |\n|---|--:|--:|---|")
    for lesson in chosen:
        for figure in live_figures(lesson):
            print(table_row(lesson, figure), flush=True)


if __name__ == "__main__":
    main()
