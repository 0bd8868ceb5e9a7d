"""How soon a long query stops after sqlite3_interrupt."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise

from columnstore import create_columnstore
from features import FEATURES
from jobs import HOPPING, ROLLING_HOUR
from output import Row, compare_costs
from settings import settings
from tables import Events
from timing import Query, open_connection
from views import create_view_query

MAX_LATENCY_MS = 100


def measure_latency(connection: sqlite3.Connection, sql: str, delay_seconds: float) -> float:
    """The seconds from an interrupt after that delay to the query's end; 0 if it ends first."""
    interrupt_times = []

    def send_interrupt() -> None:
        interrupt_times.append(time.perf_counter())
        connection.interrupt()

    alarm = threading.Timer(delay_seconds, send_interrupt)
    alarm.start()
    try:
        connection.execute(sql).fetchall()
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
            raise
    end = time.perf_counter()
    alarm.cancel()
    alarm.join()
    return end - min([end, *interrupt_times])


def measure_longest_check_interval(connection: sqlite3.Connection, sql: str) -> tuple[float, float]:
    """The longest interval without a check for an interrupt, and the query's duration."""
    check_times = [time.perf_counter()]

    def record_check(*_: str) -> None:
        check_times.append(time.perf_counter())

    # SQLite checks where it reports progress, and hopper by running a statement.
    connection.set_progress_handler(record_check, 1000)
    connection.set_trace_callback(record_check)
    connection.execute(sql).fetchall()
    record_check()
    connection.set_progress_handler(None, 0)
    connection.set_trace_callback(None)
    longest = max(end - start for start, end in pairwise(check_times))
    return longest, check_times[-1] - check_times[0]


def compare_latency(name: str, query: Query) -> Iterator[Row]:
    with closing(open_connection(query.database)) as connection:
        connection.executescript(query.setup)
        longest, duration = measure_longest_check_interval(connection, query.sql)
        latency = max(
            measure_latency(connection, query.sql, duration * part) for part in (0.3, 0.7)
        )
    for kind, seconds in (
        ("longest time between checks", longest),
        ("slowest of 2 interrupts", latency),
    ):
        job = f"{name}: {kind}"
        yield compare_costs(
            job, 1000 * seconds, "the limit", MAX_LATENCY_MS, max_ratio=1, unit="ms"
        )


def run_interrupts_suite() -> Iterator[Row]:
    table = Events(settings.row_count * 10, order="shuffled", key_count=1, values="full precision")
    for job in HOPPING, ROLLING_HOUR:
        yield from compare_latency(f"view, {job.name}", create_view_query(job, table))
    with create_columnstore(HOPPING, table) as database:
        query = Query(database, HOPPING.get_totals_sql(), "PRAGMA threads = 2")
        yield from compare_latency("columnstore view, threads = 2", query)
    for name in "hopping_stats", "window_partition", "mad(v)":
        yield from compare_latency(name, FEATURES[name].create_query(table))
