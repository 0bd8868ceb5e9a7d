"""The errors and sizes of sketches, against exact results from numpy."""

import sqlite3
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np
import numpy.typing as npt
import polars as pl

from output import Row
from settings import settings
from timing import open_connection

Values: TypeAlias = npt.NDArray[np.float64]
PERCENTS = (0, 0.1, 1, 10, 25, 50, 75, 90, 99, 99.9, 100)
CHUNK_SIZE = 100_000
DISTRIBUTIONS: dict[str, Callable[[np.random.Generator, int], Values]] = {
    "skewed": lambda random, count: random.pareto(1.2, count) + 1,
    "negative": lambda random, count: -random.lognormal(3, 2, count),
    "12 orders, both signs": lambda random, count: (
        random.choice([-1, 1], count) * 10 ** random.uniform(-6, 6, count)
    ),
}


def generate_counts() -> Iterator[int]:
    count = 1
    while count <= settings.row_count * 50:
        yield count
        count *= 100


def create_percentile_sketch(connection: sqlite3.Connection, values: Values) -> bytes:
    """Sketches chunks and merges them. The values travel as JSON, which is the fastest way in."""
    sketch = None
    for start in range(0, len(values), CHUNK_SIZE):
        chunk = pl.DataFrame({"v": [values[start : start + CHUNK_SIZE]]}).write_ndjson()
        (sketch,) = connection.execute(
            """SELECT merge_sketches(s) FROM (
                 SELECT percentile_sketch(value) AS s FROM json_each(?, '$.v')
                 UNION ALL SELECT ?)""",
            (chunk, sketch),
        ).fetchone()
    assert isinstance(sketch, bytes)
    return sketch


def measure_percentile_errors(connection: sqlite3.Connection, count: int) -> Row:
    row = {"Values": f"{count:,}"}
    for name, generate_values in DISTRIBUTIONS.items():
        random = np.random.default_rng(count)
        errors, sizes = [], []
        for _ in range(100 if count <= 100 else 1):
            values = generate_values(random, count)
            sketch = create_percentile_sketch(connection, values)
            sizes.append(len(sketch))
            values.sort()
            for percent in PERCENTS:
                query = connection.execute("SELECT estimate_percentile(?, ?)", (sketch, percent))
                errors.append(
                    abs(query.fetchone()[0] / values[int(percent / 100 * (count - 1))] - 1)
                )
        row[f"{name}: largest error, bytes"] = f"{max(errors):.2%}, {max(sizes):,}"
    return row


def measure_distinct_errors(connection: sqlite3.Connection, count: int) -> Row:
    """Each trial has other consecutive integers, and every other one has negative ones."""
    trial_count = max(1, min(1000, settings.row_count * 25 // count))
    errors, sizes = [], []
    for trial in range(trial_count):
        estimate, size = connection.execute(
            """WITH RECURSIVE s(i) AS (SELECT ? UNION ALL SELECT i + 1 FROM s LIMIT ?)
               SELECT estimate_distinct(sketch), length(sketch)
               FROM (SELECT distinct_sketch(i) AS sketch FROM s)""",
            ((-1) ** trial * (trial * 10**10 + count), count),
        ).fetchone()
        errors.append(abs(estimate / count - 1))
        sizes.append(size)
    return {
        "Distinct values": f"{count:,}",
        "Trials": f"{trial_count:,}",
        "RMS error": f"{np.sqrt(np.mean(np.square(errors))):.2%}",
        "Largest error": f"{max(errors):.2%}",
        "Bytes": f"{max(sizes):,}",
    }


def run_sketch_errors_suite() -> Iterator[Row]:
    connection = open_connection(":memory:")
    for count in generate_counts():
        yield measure_percentile_errors(connection, count)
    for count in sorted({*generate_counts(), 1000, 100_000, settings.row_count * 5}):
        yield measure_distinct_errors(connection, count)
