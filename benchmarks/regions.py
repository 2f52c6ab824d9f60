"""The complete map against a grid of floating-point paths, and its checker against the map."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from sklearn.linear_model import lars_path_gram

import proofs_check
from benchmarks.measure import Row, ratio_row, seconds
from exactpath import certify, mairal_yu, read_table, region_map

_PATHS = 200


def _integers(m: int, p: int) -> tuple[list[list[int]], list[int]]:
    state = numpy.random.RandomState(0)
    return state.randint(-9, 10, (m, p)).tolist(), state.randint(-9, 10, m).tolist()


def _grid(X: Any, y: Any) -> None:
    """Follow one path for each lambda2, from well below the Gram matrix's spectrum to above it."""
    gram, linear = X.T @ X, X.T @ y
    spectrum = numpy.linalg.eigvalsh(gram)
    for lambda2 in numpy.geomspace(spectrum[0] / 100, spectrum[-1] * 100, _PATHS):
        ridged = gram + lambda2 * numpy.eye(len(gram))
        lars_path_gram(linear, ridged, n_samples=len(y), method="lasso")


def rows() -> Iterator[Row]:
    diabetes = read_table("diabetes")
    problems = [
        ("centred diabetes", (diabetes.X, diabetes.y), True, 1, 5),
        ("60 x 30 integers", _integers(60, 30), False, 8, 3),
        ("120 x 60 integers", _integers(120, 60), False, None, 1),
        ("the worst case at p = 7", mairal_yu(7), False, None, 3),
    ]
    for name, data, centred, most, rounds in problems:
        floats = [numpy.array(part, float) for part in data]
        floats = [part - part.mean(axis=0) * centred for part in floats]
        build = partial(region_map, *data, intercept=centred)
        regions = build()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "map.jsonl"
            certify(regions, path)
            calls = build, partial(_grid, *floats), partial(proofs_check.check, path)
            ours, grid, checking = seconds(*calls, rounds=rounds)
        size = f"{len(regions.pieces):,} pieces, {len(regions.boundaries):,} boundaries"
        yield ratio_row(f"Map of {name} ({size})", ours, grid, f"{_PATHS} LARS paths", most)
        yield ratio_row(f"Checking the map of {name}", checking, ours, "building it", 5)
