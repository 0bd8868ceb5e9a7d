"""Live views, against the peers and against hopper's other forms."""

import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from jobs import DASHBOARD, HOPPING, ROLLING_HOUR, ROLLING_ROWS, TUMBLING, Job
from output import Row, compare_costs, convert_to_ns_per_row, format_number
from peers import PEER_NAMES, benchmark_engines, create_clickhouse_query, find_best_peer
from settings import CACHE_DIRECTORY, ROOT
from tables import EVENTS_PER_SECOND, START_TIME, Events, Requests, Table
from timing import (
    Query,
    create_c_timer,
    create_timer,
    measure_best_times,
    measure_peak_memory,
    measure_queries,
)

SERIES = "(SELECT timeseries(ts, v, host) FROM events)"
HEADLINE_JOBS = (DASHBOARD, HOPPING, TUMBLING, ROLLING_HOUR, ROLLING_ROWS)


def get_base_table(job: Job) -> Table:
    return Requests() if job is DASHBOARD else Events()


def create_view_query(job: Job, table: Table) -> Query:
    return Query(table.get_database(), job.get_totals_sql(), job.get_view_sql())


@cache
def benchmark_view(job: Job, table: Table) -> dict[str, float]:
    queries = {"view": create_view_query(job, table)}
    if job is HOPPING:
        one_pass = job.get_totals_sql(f"hopping_stats({SERIES}, {job.durations})")
        queries["hopping_stats"] = Query(table.get_database(), one_pass)
    return benchmark_engines(job, table, queries)


def compare_with_peers() -> Iterator[Row]:
    targets: list[tuple[Job, Table, float | None]] = [
        (DASHBOARD, Requests(), 2),
        (HOPPING, Events(), 4),
        (TUMBLING, Events(), None),
        (ROLLING_HOUR, Events(), 2.5),
        (ROLLING_ROWS, Events(), None),
        (HOPPING, Events(key_count=1000), 2.5),
        (HOPPING, Events(order="shuffled"), 2.5),
    ]
    for job, table, target in targets:
        times = benchmark_view(job, table)
        name = f"{job.name}{table}"
        yield compare_costs(name, times["view"], *find_best_peer(times), min_speedup=target)
        if one_pass := times.get("hopping_stats"):
            yield compare_costs(name, times["view"], "`hopping_stats`", one_pass, max_ratio=1)


def compare_conditions() -> Iterator[Row]:
    table = Events()
    last_percent = START_TIME + table.row_count * 99 // 100 // EVENTS_PER_SECOND
    queries = {
        "whole": HOPPING.get_totals_sql(),
        "recent": HOPPING.get_totals_sql(f"report WHERE window_start >= {last_percent}"),
        "join": """SELECT count(*), sum(a.median - b.median), sum(a.stddev - b.stddev)
                   FROM report(3600, 60) AS a JOIN report(300, 60) AS b
                   ON a.host = b.host AND a.window_end = b.window_end""",
    }
    with table.copy_database("CREATE INDEX by_time ON events(ts)") as database:
        view = HOPPING.get_view_sql()
        seconds = measure_queries(
            {name: Query(database, sql, view) for name, sql in queries.items()}
        )
    whole, recent, join = (1000 * time for time in seconds.values())
    job = "the last 1% of the time range, with an index"
    yield compare_costs(job, recent, "the whole view", whole, min_speedup=20, unit="ms")
    yield compare_costs("a join of two calls", join, "one call", whole, max_ratio=3, unit="ms")


def copy_to_memory(table: Table) -> str:
    """Setup for a tiny table, where locking a file would take longer than the query."""
    return (
        f"ATTACH '{table.get_database()}' AS file;"
        f" CREATE TABLE {table.NAME} AS SELECT * FROM file.{table.NAME}; DETACH file;"
    )


def compare_small_query() -> Iterator[Row]:
    setup = copy_to_memory(Events(row_count=10)) + TUMBLING.get_view_sql()
    grouped = "SELECT host, ts / 60 * 60, median(v), stddev(v) FROM events GROUP BY 1, 2"
    queries = [Query(":memory:", sql, setup) for sql in ("SELECT * FROM report", grouped)]
    seconds = measure_best_times({query: create_c_timer(query) for query in queries})
    view, group_by = (1e6 * time for time in seconds.values())
    job = "a prepared query on 10 rows"
    yield compare_costs(job, view, "`GROUP BY`", group_by, max_ratio=10, unit="µs")


def compare_memory(events: Events, requests: Requests) -> Iterator[Row]:
    for job, table, input_count in (HOPPING, events, 1), (DASHBOARD, requests, 4):
        peak = measure_peak_memory(create_view_query(job, table))
        per_event = (peak - measure_peak_memory(table.get_scan_query())) / table.row_count
        name, limit = f"peak memory, {job.name}{table}", 24 + 12 * input_count
        yield compare_costs(name, per_event, "the limit", limit, max_ratio=1, unit="bytes an event")


def run_views_suite() -> Iterator[Row]:
    yield from compare_with_peers()
    yield from compare_conditions()
    yield from compare_small_query()
    yield from compare_memory(Events(), Requests())
    for job in HEADLINE_JOBS:
        table = get_base_table(job)
        scan = convert_to_ns_per_row(
            measure_queries({"scan": table.get_scan_query()}), table.row_count
        )
        times = benchmark_view(job, table) | scan
        yield {"Job, ns a row": job.name} | {
            name: format_number(times[name]) if name in times else ""
            for name in ("view", "scan", *PEER_NAMES)
        }


def measure_peer_loading(job: Job, table: Table) -> dict[str, float]:
    """Nanoseconds a row for reading the table into Arrow, and for ClickHouse's job on the file."""
    database = table.get_database()
    adbc: list[Path | str] = [
        CACHE_DIRECTORY / "adbc/bin/python",
        ROOT / "tests/bench/time_adbc.py",
        database,
        table.NAME,
    ]
    timers = {"ADBC": lambda: float(subprocess.check_output(adbc))}
    for index, query in enumerate(job.clickhouse):
        source = f"FROM sqlite('{database}', '{table.NAME}')"
        sql = replace(query, sql=query.sql.replace(f"FROM {table.NAME}", source))
        timers[f"ClickHouse {index}"] = create_timer(create_clickhouse_query(job, sql).fetch_totals)
    return convert_to_ns_per_row(measure_best_times(timers, 1), table.row_count)


def run_exporting_suite() -> Iterator[Row]:
    for job in HEADLINE_JOBS:
        table = get_base_table(job)
        times = benchmark_view(job, table)
        loading = measure_peer_loading(job, table)
        adbc = loading.pop("ADBC")
        totals = {f"ADBC, then {peer}": adbc + times[peer] for peer in ("DuckDB", "Polars")}
        if loading:
            totals["ClickHouse on the file"] = min(loading.values())
        peer = min(totals, key=totals.__getitem__)
        yield compare_costs(job.name, times["view"], peer, totals[peer])
