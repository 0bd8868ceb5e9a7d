"""Columnstore views: their speed against the peers, and what the copy costs."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from jobs import DASHBOARD, HOPPING, ROLLING_HOUR, ROLLING_ROWS, TUMBLING, Job
from output import Row, compare_costs, convert_to_ns_per_row
from peers import benchmark_engines, find_best_peer
from settings import settings
from streams import InsertLoad, measure_loads
from tables import EVENTS_PER_SECOND, START_TIME, Events, HugeEvents, Table
from timing import (
    Query,
    create_python_timer,
    create_shell_timer,
    measure_best_times,
    measure_peak_memory,
    measure_queries,
    open_connection,
)
from views import create_view_query, get_base_table

THREAD_COUNTS = (0, 2)
MIN_SPEEDUPS: dict[Job, tuple[float | None, float]] = {
    DASHBOARD: (5, 8),
    HOPPING: (8, 15),
    TUMBLING: (1.5, 2.5),
    ROLLING_HOUR: (None, 4),
    ROLLING_ROWS: (None, 1.5),
}
"""For each of THREAD_COUNTS."""
REFRESH = "INSERT INTO report(hopper_command) VALUES ('refresh')"


def get_create_sql(job: Job) -> str:
    return job.get_view_sql("report", ", columnstore=on")


def create_columnstore(job: Job, table: Table) -> AbstractContextManager[Path]:
    return table.copy_database(get_create_sql(job))


def create_thread_queries(job: Job, database: Path) -> dict[str, Query]:
    return {
        f"threads = {count}": Query(database, job.get_totals_sql(), f"PRAGMA threads = {count};")
        for count in THREAD_COUNTS
    }


@cache
def benchmark_columnstore(job: Job, table: Table) -> dict[str, float]:
    with create_columnstore(job, table) as database:
        return benchmark_engines(job, table, create_thread_queries(job, database))


def compare_threads() -> Iterator[Row]:
    for table, max_ratio in (Events(key_count=1), 0.9), (Events(row_count=100), 1.1):
        with create_columnstore(HOPPING, table) as database:
            seconds = measure_queries(create_thread_queries(HOPPING, database))
        serial, parallel = convert_to_ns_per_row(seconds, table.row_count).values()
        job = f"{HOPPING.name}{table}, threads = 2"
        yield compare_costs(job, parallel, "threads = 0", serial, max_ratio=max_ratio)


def run_columnstore_suite() -> Iterator[Row]:
    for job, targets in MIN_SPEEDUPS.items():
        times = benchmark_columnstore(job, get_base_table(job))
        for count, target in zip(THREAD_COUNTS, targets, strict=True):
            form = f"threads = {count}"
            name = f"{job.name}, {form}"
            yield compare_costs(name, times[form], *find_best_peer(times), min_speedup=target)

    # A virtual table that computes nothing, under the same aggregates as a rolling job's rows.
    series = (
        f"SELECT count(*), sum(value), total(value) FROM generate_series(1, {settings.row_count})"
    )
    seconds = measure_best_times({"floor": create_shell_timer(Query(":memory:", series))})
    floor = convert_to_ns_per_row(seconds, settings.row_count)["floor"]
    best_peer = find_best_peer(benchmark_columnstore(ROLLING_ROWS, Events()))
    yield compare_costs(f"SQLite's floor for a result row, {ROLLING_ROWS.name}", floor, *best_peer)
    yield from compare_threads()


def open_writer(database: Path) -> sqlite3.Connection:
    connection = open_connection(database)
    connection.execute("PRAGMA synchronous = OFF")
    return connection


def append_rows(connection: sqlite3.Connection, row_count: int) -> None:
    """Continues the table with the hosts and values of its first rows."""
    connection.execute(
        f"""INSERT INTO events
            SELECT {START_TIME} + ((SELECT max(rowid) FROM events) + rowid) / {EVENTS_PER_SECOND},
                   host, v FROM events WHERE rowid <= {row_count}"""
    )


def time_statement(connection: sqlite3.Connection, sql: str) -> float:
    start = time.perf_counter()
    connection.execute(sql)
    return time.perf_counter() - start


def compare_creation(table: Events) -> Iterator[Row]:
    with table.copy_database() as database, closing(open_writer(database)) as connection:

        def time_creation() -> float:
            connection.execute("DROP TABLE IF EXISTS report")
            return time_statement(connection, get_create_sql(HOPPING))

        timers = {
            "create": time_creation,
            "live": create_python_timer(create_view_query(HOPPING, table)),
        }
        create, live = convert_to_ns_per_row(measure_best_times(timers), table.row_count).values()
        source_size, total_size = (path.stat().st_size for path in (table.get_database(), database))
    yield compare_costs("`CREATE`", create, "one live query", live, max_ratio=3)
    copy, source = (size / table.row_count for size in (total_size - source_size, source_size))
    yield compare_costs("the copy", copy, "the source", source, max_ratio=0.333, unit="bytes a row")


def compare_stale_query(table: Events, job: str, batches: list[int], max_ratio: float) -> Row:
    """Appends batches of these sizes, with a refresh between each two."""
    with create_columnstore(HOPPING, table) as stale, create_columnstore(HOPPING, table) as fresh:
        with closing(open_writer(stale)) as connection:
            for index, row_count in enumerate(batches):
                if index > 0:
                    connection.execute(REFRESH)
                append_rows(connection, row_count)
        with closing(open_writer(fresh)) as connection:
            append_rows(connection, sum(batches))
            connection.execute(REFRESH.replace("refresh", "rebuild"))
        seconds = measure_queries(
            {path: Query(path, HOPPING.get_totals_sql()) for path in (stale, fresh)}
        )
    times = convert_to_ns_per_row(seconds, table.row_count)
    return compare_costs(job, times[stale], "a rebuilt copy", times[fresh], max_ratio=max_ratio)


def measure_refresh(table: Events) -> float:
    """The mean of 100, in milliseconds, since a refresh may merge what earlier ones wrote."""
    with (
        create_columnstore(HOPPING, table) as database,
        closing(open_writer(database)) as connection,
    ):
        seconds = []
        for _ in range(100):
            append_rows(connection, 1000)
            seconds.append(time_statement(connection, REFRESH))
    return 1000 * sum(seconds) / len(seconds)


def compare_inserts() -> Row:
    table = (
        "CREATE TABLE events(ts INTEGER, host TEXT, v REAL); INSERT INTO events VALUES (0, 0, 0);"
    )
    load = partial(InsertLoad, insert="INSERT INTO events VALUES (:time, :service, :latency)")
    times = measure_loads(view=load(table + get_create_sql(HOPPING)), plain=load(table))
    job = "inserts into the source"
    return compare_costs(job, times["view"], "no view", times["plain"], max_ratio=1.7)


def run_columnstore_costs_suite() -> Iterator[Row]:
    table = Events()
    yield compare_stale_query(table, "1% of the rows not refreshed", [table.row_count // 100], 1.3)
    yield from compare_creation(table)
    small = replace(table, row_count=table.row_count // 10)
    job = "`refresh` after 1,000 appended rows"
    large_time, small_time = measure_refresh(table), measure_refresh(small)
    yield compare_costs(job, large_time, f"a table{small}", small_time, max_ratio=1.5, unit="ms")
    refresh_count = table.row_count // 200
    job = f"a query after {refresh_count:,} refreshes of 10 rows"
    yield compare_stale_query(table, job, [10] * refresh_count + [0], 1.5)
    yield compare_inserts()


def compare_last_hour() -> Row:
    large, small = Events(settings.row_count * 10), Events(settings.row_count // 10)
    with create_columnstore(HOPPING, large) as first, create_columnstore(HOPPING, small) as second:
        queries = {}
        for table, database in (large, first), (small, second):
            start = START_TIME + table.row_count // EVENTS_PER_SECOND - 3600
            source = f"report WHERE host = 'host-07' AND window_start >= {start}"
            queries[table] = Query(database, HOPPING.get_totals_sql(source))
        large_time, small_time = (1e6 * time for time in measure_queries(queries).values())
    job = f"columnstore, the last hour of one key{large}"
    return compare_costs(job, large_time, f"a table{small}", small_time, max_ratio=2, unit="µs")


def run_huge_suite() -> Iterator[Row]:
    table = HugeEvents(settings.row_count * 50)
    with create_columnstore(HOPPING, table) as database:
        # Hourly windows, since one a minute would be 400M result rows.
        query = Query(database, HOPPING.get_totals_sql("report(86400, 3600)"), "PRAGMA threads = 2")
        peak = measure_peak_memory(query) / 1e6
    job = f"peak memory of a columnstore query, {table.row_count:,} rows and 1,000 keys"
    yield compare_costs(job, peak, "the limit", 512, max_ratio=1, unit="MB")
