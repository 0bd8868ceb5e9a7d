"""Runs a job on DuckDB, Polars and ClickHouse, with two threads and the rows in their memory."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from math import inf, isclose
from tempfile import NamedTemporaryFile

import duckdb
import numpy as np
import polars as pl
import polars.selectors as cs

from clickhouse import get_clickhouse
from jobs import Job, PeerSql
from output import convert_to_ns_per_row
from tables import Table
from timing import (
    Query,
    Timer,
    create_python_timer,
    create_timer,
    measure_best_times,
    open_connection,
)

PEER_NAMES = ("DuckDB", "Polars", "ClickHouse")
MAX_CHECKED_ROW_COUNT = 20_000
MAX_OMITTED_SHARE = 0.02
"""Of the windows, for a query that lists only those with an event in their last hop."""
MIN_SAMPLE_ROW_SHARE = 0.8
CLICKHOUSE_SUM = "sumIf({0}, isFinite({0}))"  # Its undefined results are not finite.


@dataclass(frozen=True)
class PeerQuery:
    peer: str
    fetch_rows: Callable[[], pl.DataFrame]
    fetch_totals: Callable[[], Sequence[float]]
    omits_windows: bool = False


class Peers:
    def __init__(self, table: Table) -> None:
        self.frame = table.create_frame()
        if table.order == "sorted":
            self.frame = self.frame.set_sorted("ts")
        self.duckdb = duckdb.connect(config={"threads": 2})
        self.duckdb.execute("SET enable_progress_bar = false")
        self.duckdb.from_arrow(self.frame.to_arrow()).create(table.NAME)
        types = {pl.Int64: "Int64", pl.Float64: "Float64", pl.String: "LowCardinality(String)"}
        columns = ", ".join(
            f"{name} {types[type(kind)]}" for name, kind in self.frame.schema.items()
        )
        with NamedTemporaryFile() as file:
            self.frame.write_parquet(file.name, compression="uncompressed")
            get_clickhouse().execute_sql(
                f"DROP TABLE IF EXISTS {table.NAME}; CREATE TABLE {table.NAME}({columns})"
                f" ENGINE = Memory AS SELECT * FROM file('{file.name}', Parquet)"
            )

    def get_queries(self, job: Job) -> list[PeerQuery]:
        queries = [self.create_duckdb_query(job, sql) for sql in job.duckdb]
        rows = job.polars(self.frame.lazy())
        sums = pl.col(*job.report.hopper).cast(pl.Float64).sum()
        queries.append(
            PeerQuery("Polars", rows.collect, lambda: rows.collect().select(pl.len(), sums).row(0))
        )
        return queries + [create_clickhouse_query(job, sql) for sql in job.clickhouse]

    def create_duckdb_query(self, job: Job, query: PeerSql) -> PeerQuery:
        sql = query.sql
        return PeerQuery(
            "DuckDB",
            lambda: self.duckdb.sql(sql).pl(),
            lambda: self.duckdb.sql(job.get_totals_sql(f"({sql})")).fetchall()[0],
            query.omits_windows,
        )


def create_clickhouse_query(job: Job, query: PeerSql) -> PeerQuery:
    sql = query.sql
    return PeerQuery(
        "ClickHouse",
        lambda: get_clickhouse().query_frame(sql).with_columns(cs.float().replace(inf, None)),
        lambda: get_clickhouse().query_row(job.get_totals_sql(f"({sql})", CLICKHOUSE_SUM)),
        query.omits_windows,
    )


@lru_cache(maxsize=1)  # ClickHouse holds one table of each name.
def load_peers(table: Table) -> Peers:
    return Peers(table)


def query_frame(query: Query) -> pl.DataFrame:
    with closing(open_connection(query.database)) as connection:
        connection.executescript(query.setup)
        return pl.read_database(query.sql, connection, infer_schema_length=None)


def check_frames(
    actual: pl.DataFrame, expected: pl.DataFrame, keys: Sequence[str], label: str
) -> None:
    """Checks the columns of `expected`, in any row order, up to the peer's own rounding."""
    measures = [name for name in expected.columns if name not in keys]
    order = *keys, pl.col(measures).round(4), *measures
    actual, expected = (
        frame.with_columns(pl.col(measures).cast(pl.Float64)).sort(*order)
        for frame in (actual, expected)
    )
    assert actual.select(keys).equals(expected.select(keys)), f"{label}: the keys or times differ"
    for name in measures:
        np.testing.assert_allclose(
            actual[name], expected[name], rtol=1e-6, atol=1e-5, err_msg=f"{label}: {name}"
        )


def get_comparable_measures(job: Job, peer: str) -> list[str]:
    """DuckDB's mode is any of the most frequent values, and not the lowest."""
    return [name for name in job.report.hopper if (peer, name) != ("DuckDB", "mode")]


@cache
def check_rows(job: Job, table: Table) -> None:
    actual = query_frame(Query(table.get_database(), job.get_rows_sql(), job.get_view_sql()))
    keys = [*job.report.keys, "time"]
    for query in load_peers(table).get_queries(job):
        expected = query.fetch_rows().select(*keys, *get_comparable_measures(job, query.peer))
        listed = actual.join(expected, keys, "semi") if query.omits_windows else actual
        check_frames(listed, expected, keys, f"{job.name} on {query.peer}")


def create_checked_timer(job: Job, query: PeerQuery, expected_totals: Sequence[float]) -> Timer:
    tolerance = MAX_OMITTED_SHARE if query.omits_windows else 1e-6

    def run_and_check() -> None:
        names = ["row count", *job.report.hopper]
        for name, actual, expected in zip(
            names, query.fetch_totals(), expected_totals, strict=True
        ):
            if name in ("row count", *get_comparable_measures(job, query.peer)):
                assert isclose(actual, expected, rel_tol=tolerance), (job.name, query.peer, name)

    return create_timer(run_and_check)


@cache
def select_query_indexes(job: Job, table: Table) -> list[int]:
    """All peer queries on a base table. On another only the best peer is reported, so this omits
    those that, on a twentieth of the rows, omit many windows or take 3 times the best's time."""
    queries = load_peers(replace(table, row_count=table.row_count // 20)).get_queries(job)
    if table == type(table)():
        return list(range(len(queries)))
    row_counts = [query.fetch_totals()[0] for query in queries]
    timers = {
        index: create_timer(query.fetch_totals)
        for index, query in enumerate(queries)
        if row_counts[index] >= MIN_SAMPLE_ROW_SHARE * max(row_counts)
    }
    seconds = measure_best_times(timers, 0.3)
    return [index for index, time in seconds.items() if time <= 3 * min(seconds.values())]


peer_seconds: dict[tuple[Job, Table], dict[int, float]] = {}
"""The best time so far of each query of `Peers.get_queries`, by its index."""


def benchmark_engines(job: Job, table: Table, queries: dict[str, Query]) -> dict[str, float]:
    """Nanoseconds a row for each of hopper's `queries`, and for each peer's fastest query.

    Every row is compared on a small table, and the totals of each column on `table`.
    """
    check_rows(job, replace(table, row_count=min(table.row_count, MAX_CHECKED_ROW_COUNT)))
    totals, *other_totals = (query_frame(query).row(0) for query in queries.values())
    for other in other_totals:
        np.testing.assert_allclose(other, totals, rtol=1e-12, err_msg=job.name)
    indexes = select_query_indexes(job, table)
    peer_queries = load_peers(table).get_queries(job)
    peer_timers = {i: create_checked_timer(job, peer_queries[i], totals) for i in indexes}
    if (job, table) not in peer_seconds:
        peer_seconds[job, table] = measure_best_times(peer_timers, 0.7)
    seconds = peer_seconds[job, table]

    fastest = min(seconds, key=seconds.__getitem__)
    timers = {name: create_python_timer(query) for name, query in queries.items()}
    times = measure_best_times(timers | {"peer": peer_timers[fastest]}, 2)
    seconds[fastest] = min(seconds[fastest], times.pop("peer"))
    for index in sorted(seconds, key=seconds.__getitem__):
        times.setdefault(peer_queries[index].peer, seconds[index])
    return convert_to_ns_per_row(times, table.row_count)


def find_best_peer(times: dict[str, float]) -> tuple[str, float]:
    name = min((peer for peer in PEER_NAMES if peer in times), key=times.__getitem__)
    return name, times[name]
