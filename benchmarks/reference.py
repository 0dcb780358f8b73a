"""Time the reference kNN against scikit-learn: ``python -m benchmarks.reference [SECTION ...]``.

A run is fit plus predict, with k = 5 unless stated. The contenders take turns, and each counts its
best run. The speed-up is over the quicker of scikit-learn's default and ``n_jobs=-1``. faiss
searches inexactly, in float32, and does not vote. Unset OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE
first, so that everyone gets the full matrix library.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from multiprocessing import get_context
from statistics import geometric_mean

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from knn_course import KNNClassifier, cross_validate_k
from knn_course.datasets import Dataset, digits, penguin_bills

Problem = tuple[np.ndarray, np.ndarray, np.ndarray]  # Training rows, their labels, queries.

LARGE = [(100_000, 4, 20_000), (50_000, 32, 4000), (20_000, 784, 2000)]
KS = range(1, 52, 2)
SECONDS_PER_RACE = 4  # Long enough for each contender to get a turn with every core free.


def race(*contenders: Callable[[], object], rounds: int = 3) -> list[float]:
    """Each contender's best time, in milliseconds."""
    times: list[list[float]] = [[] for _ in contenders]
    end = time.perf_counter() + SECONDS_PER_RACE
    while rounds > 0 or time.perf_counter() < end:
        rounds -= 1
        for run, own in zip(contenders, times):
            time.sleep(0.1)  # The last contender's threads spin for a while before they rest.
            turn_ends = time.perf_counter() + 0.02
            while (start := time.perf_counter()) < turn_ends:
                run()
                own.append(1000 * (time.perf_counter() - start))
    return [min(own) for own in times]


def contenders(problem: Problem, **settings: object) -> list[Callable[[], object]]:
    """Ours, then scikit-learn's two."""
    X, y, queries = problem
    peers = [KNeighborsClassifier(n_jobs=jobs, **settings) for jobs in (None, -1)]
    models = [KNNClassifier(**settings), *peers]
    return [lambda model=model: model.fit(X, y).predict(queries) for model in models]


def synthetic(n: int, d: int, n_queries: int) -> Problem:
    rng = np.random.default_rng(0)
    return rng.normal(size=(n, d)), rng.integers(5, size=n), rng.normal(size=(n_queries, d))


def split(data: Dataset) -> Problem:
    train, test = data.split()
    return train.X, train.y, test.X


def describe(n: int, d: int, n_queries: int) -> str:
    return f"{n:,} × {d:,}, {n_queries:,} queries"


def line(*cells: object) -> str:
    return "| " + " | ".join(f"{c:,.2f}" if isinstance(c, float) else str(c) for c in cells) + " |"


def header(*names: str) -> str:
    return line(*names) + "\n" + line("---", *["---:"] * (len(names) - 1))


def targets() -> Iterator[str]:
    import faiss  # Only here: it loads a matrix library and a thread pool of its own.

    X, y, queries = split(penguin_bills())
    scaler = StandardScaler().fit(X)
    X, queries = scaler.transform(X), scaler.transform(queries)
    grid = np.stack(np.meshgrid(*[np.linspace(-3, 3, 300)] * 2), axis=-1).reshape(-1, 2)
    problems = {
        "penguins test set": (X, y, queries),
        "300 × 300 boundary grid": (X, y, grid),
        "digits": split(digits()),
    } | {describe(*shape): synthetic(*shape) for shape in LARGE}

    yield header("work", "ours (ms)", "scikit-learn (ms)", "speed-up", "faiss (ms)")
    for name, (X, y, queries) in problems.items():
        inexact = partial(faiss.knn, queries.astype("f4"), X.astype("f4"), 5)
        ours, *peers, flat = race(*contenders((X, y, queries)), inexact)
        yield line(name, ours, min(peers), min(peers) / ours, flat)


def drawn(metrics: list[str], count: int, seed: int, most_work: float) -> Iterator[str]:
    """Race on shapes and settings drawn at random, so that none was picked for its result."""
    rng, ratios = np.random.default_rng(seed), []
    yield header("work", "ours (ms)", "scikit-learn (ms)", "speed-up")
    while len(ratios) < count:
        sizes = np.exp(rng.uniform(np.log([200, 2, 50, 1]), np.log([1e5, 1000, 2e4, 100])))
        n, d, n_queries, k = sizes.astype(int).tolist()
        if n * d * n_queries > most_work:
            continue
        metric, weights = metrics[len(ratios) % len(metrics)], rng.choice(["uniform", "distance"])
        settings = {"n_neighbors": k, "weights": str(weights), "metric": metric}
        if metric == "minkowski":
            settings["p"], metric, n_queries = 3, "minkowski p=3", n_queries // 10
        ours, *peers = race(*contenders(synthetic(n, d, n_queries), **settings))
        ratios.append(min(peers) / ours)
        name = f"{describe(n, d, n_queries)}, k={k}, {weights}, {metric}"
        yield line(name, ours, min(peers), ratios[-1])
    yield line("geometric mean", "", "", geometric_mean(ratios))
    yield line("worst", "", "", min(ratios))


def awkward() -> Iterator[str]:
    """Work that suits the fast paths least."""
    X, y, queries = synthetic(20_000, 32, 2000)
    centres = np.random.default_rng(1).normal(size=(5, 32))

    def clustered(apart: float) -> Problem:
        return X + apart * centres[y], y, queries + apart * centres[y[: len(queries)]]

    problems = {
        "whole numbers, many ties": ((X[:, :6].round(), y, queries[:, :6].round()), {}),
        "offset by 1e7": ((X + 1e7, y, queries + 1e7), {}),
        "five clusters, 1e3 widths apart": (clustered(1e3), {}),
        "five clusters, 1e8 widths apart": (clustered(1e8), {}),
        describe(20_000, 784, 5): (synthetic(20_000, 784, 5), {}),
        f"{describe(2000, 500, 1000)}, k=100, distance": (
            synthetic(2000, 500, 1000),
            {"n_neighbors": 100, "weights": "distance"},
        ),
    }
    yield header("work", "ours (ms)", "scikit-learn (ms)", "speed-up")
    for name, (problem, settings) in problems.items():
        ours, *peers = race(*contenders(problem, **settings))
        yield line(name, ours, min(peers), min(peers) / ours)


def sweeps() -> Iterator[str]:
    yield header(
        f"{len(KS)} values of k, 5 folds",
        "ours (ms)",
        "GridSearchCV (ms)",
        "speed-up",
        "with n_jobs=-1 (ms)",
        "speed-up",
    )
    for name, data, steps in [
        ("penguins", penguin_bills(), []),
        ("penguins, scaled in a pipeline", penguin_bills(), [("scale", StandardScaler())]),
        ("digits", digits(), []),
    ]:
        X, y = data.X, data.y
        model, peer, grid = KNNClassifier(), KNeighborsClassifier(), {"n_neighbors": KS}
        if steps:
            model, peer = (Pipeline([*steps, ("knn", last)]) for last in (model, peer))
            grid = {"knn__n_neighbors": KS}
        searches = [GridSearchCV(peer, grid, refit=False, n_jobs=jobs) for jobs in (None, -1)]
        ours, serial, parallel = race(
            partial(cross_validate_k, model, X, y, KS), *(partial(s.fit, X, y) for s in searches)
        )
        yield line(name, ours, serial, serial / ours, parallel, parallel / ours)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def memory_line(shape: tuple[int, int, int]) -> str:
    X, y, queries = synthetic(*shape)
    before, start = peak_megabytes(), time.perf_counter()
    KNNClassifier().fit(X, y).predict(queries)
    seconds, extra = time.perf_counter() - start, peak_megabytes() - before
    return line(describe(*shape), round((X.nbytes + queries.nbytes) / 1e6), round(extra), seconds)


def memory() -> Iterator[str]:
    yield header("work", "data (MB)", "peak beyond the data (MB)", "time (s)")
    shapes = [(n * times, d, q * times) for times in (1, 10) for n, d, q in LARGE]
    # A peak never falls, so each shape gets a fresh process.
    with get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        yield from pool.imap(memory_line, shapes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="targets, euclidean, metrics, awkward, ...")
    parser.add_argument("--seed", type=int, default=0, help="draws other shapes and settings")
    options = parser.parse_args()
    others = ["manhattan", "chebyshev", "cosine", "minkowski"]
    sections = {
        "targets": targets(),
        "euclidean": drawn(["euclidean"], 16, options.seed, most_work=5e9),
        "metrics": drawn(others, 12, options.seed + 1, most_work=2e8),
        "awkward": awkward(),
        "sweeps": sweeps(),
        "memory": memory(),
    }
    if unknown := set(options.sections) - set(sections):
        parser.error(f"no such section: {', '.join(unknown)}")
    for name in options.sections or sections:
        for text in sections[name]:
            print(text, flush=True)
        print()


if __name__ == "__main__":
    main()
