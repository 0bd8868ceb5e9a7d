"""Prepared inserts into a stream, against the same inserts into a table without an index.

The database is in WAL mode and never synced, so that waiting for the disk hides no cost.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from output import Row, compare_costs, convert_to_ns_per_row
from settings import DATA_DIRECTORY, settings
from tables import Events, Requests
from timing import Query, measure_best_times, measure_queries, open_connection, run_program

COLUMNS = ("time", "service", "endpoint", "failed", "latency", "bytes", "user_id")
TABLE = f"CREATE TABLE s({', '.join(COLUMNS)})"
EXACT_MEASURES = """group_by(service, endpoint), count(*), avg(failed), sum(bytes),
                    percentile(latency, 99) AS p99, count(DISTINCT user_id) AS users"""
MERGEABLE_MEASURES = """group_by(service, endpoint), count(*), avg(failed), stddev(latency),
                        sum(bytes), max(user_id)"""

compare_events = partial(compare_costs, unit="ns an event")


def get_insert_sql(*columns: str) -> str:
    return f"INSERT INTO s({', '.join(columns)}) VALUES (:{', :'.join(columns)})"


def get_stream_sql(module: str, arguments: str) -> str:
    return f"CREATE VIRTUAL TABLE s USING {module}({arguments})"


@lru_cache(maxsize=1)
def generate_rows(row_count: int) -> list[tuple[object, ...]]:
    failed = (pl.col("status") >= 500).cast(pl.Int64)
    frame = Requests(row_count).create_frame().with_columns(time="ts", failed=failed)
    return list(frame.select(COLUMNS).iter_rows())


@dataclass(frozen=True)
class InsertLoad:
    """The parameters of time_inserts.cpp."""

    setup: str
    insert: str = get_insert_sql(*COLUMNS)
    prefill_count: int = 0
    event_count: int = field(default_factory=lambda: settings.row_count // 4)
    batch_size: int = 1000
    key_count: int = 8
    events_per_second: int = 50
    connection_count: int = 1

    def run_in_c(self, library: Path | None = None) -> list[float]:
        """The seconds for an event, the peak memory and the size of the database."""
        with TemporaryDirectory(dir=DATA_DIRECTORY) as directory:
            arguments = library or settings.library, f"{directory}/s.db", *vars(self).values()
            return run_program("time_inserts", *arguments)

    def time_in_c(self, library: Path | None = None) -> float:
        return self.run_in_c(library)[0]

    def time_in_python(self) -> float:
        """Takes only `setup`, `event_count` and `batch_size` into account."""
        rows = generate_rows(self.event_count)
        insert = f"INSERT INTO s({', '.join(COLUMNS)}) VALUES ({', '.join('?' * len(COLUMNS))})"
        with (
            TemporaryDirectory(dir=DATA_DIRECTORY) as directory,
            closing(open_connection(f"{directory}/s.db")) as connection,
        ):
            connection.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; {self.setup}"
            )
            start = time.perf_counter()
            for first in range(0, len(rows), self.batch_size):
                connection.execute("BEGIN")
                connection.executemany(insert, rows[first : first + self.batch_size])
                connection.execute("COMMIT")
            return (time.perf_counter() - start) / self.event_count


def measure_loads(interface: str = "C", **loads: InsertLoad) -> dict[str, float]:
    """Nanoseconds an event."""
    run = InsertLoad.time_in_c if interface == "C" else InsertLoad.time_in_python
    timers = {name: partial(run, load) for name, load in loads.items()}
    return convert_to_ns_per_row(measure_best_times(timers, 2), 1)


def compare_transactions(interface: str) -> Iterator[Row]:
    loads = {
        "table": InsertLoad(TABLE),
        "exact": InsertLoad(get_stream_sql("hopping_stream", f"300, 60, {EXACT_MEASURES}")),
        "mergeable": InsertLoad(get_stream_sql("hopping_stream", f"300, 60, {MERGEABLE_MEASURES}")),
    }
    hour = InsertLoad(get_stream_sql("hopping_stream", f"3600, 60, {EXACT_MEASURES}"))
    times = measure_loads(interface, hour=hour, **loads)
    job = f"{interface}, batches of 1,000, "
    exact, table = times["exact"], times["table"]
    yield compare_events(job + "two keys and five measures", exact, "a table", table, max_ratio=3)
    yield compare_events(
        job + "1 hour by 1 minute", times["hour"], "5 minutes", exact, max_ratio=1.5
    )
    yield compare_events(
        job + "mergeable measures", times["mergeable"], "a table", table, max_ratio=1.8
    )

    event_count = settings.row_count // 80
    singles = {
        name: replace(load, batch_size=1, event_count=event_count) for name, load in loads.items()
    }
    times = measure_loads(interface, **singles)
    for name, measures in ("exact", "five measures"), ("mergeable", "mergeable measures"):
        job = f"{interface}, one event a transaction, {measures}"
        yield compare_events(job, times[name], "a table", times["table"], max_ratio=3)


def compare_key_counts() -> Iterator[Row]:
    insert = get_insert_sql("time", "service", "latency")
    for module, option in ("tumbling_stream", ", watermark_scope=key"), ("session_stream", ""):
        setup = get_stream_sql(module, f"60, group_by(service), count(*), avg(latency){option}")
        few = InsertLoad(
            setup, insert, 0, settings.row_count // 2, key_count=16, events_per_second=5000
        )
        times = measure_loads(many=replace(few, key_count=100_000), few=few)
        job = f"`{module}`{option}, 100,000 keys at 5,000 events a second"
        yield compare_events(job, times["many"], "16 keys", times["few"], max_ratio=3)


def compare_reloading() -> Row:
    """Each of two connections in turn reloads what the other has written."""
    setup = get_stream_sql("tumbling_stream", f"86400, {MERGEABLE_MEASURES}")
    full = InsertLoad(
        setup,
        prefill_count=settings.row_count // 2,
        event_count=500,
        batch_size=1,
        connection_count=2,
    )
    small = replace(full, prefill_count=full.prefill_count // 100)
    times = measure_loads(full=full, small=small)
    job = f"two connections in turn, {full.prefill_count:,} events in the open window"
    return compare_events(
        job, times["full"], f"{small.prefill_count:,}", times["small"], max_ratio=1.5
    )


def compare_sketches() -> Iterator[Row]:
    table = Events()
    queries = {
        name: Query(table.get_database(), f"SELECT {name}(v) FROM events")
        for name in ("avg", "percentile_sketch", "distinct_sketch")
    }
    times = convert_to_ns_per_row(measure_queries(queries), table.row_count)
    average = times.pop("avg")
    for name, cost in times.items():
        yield compare_costs(f"`{name}`", cost, "`avg`", average, max_ratio=1.5)


def run_streams_suite() -> Iterator[Row]:
    yield from compare_transactions("Python")
    yield from compare_transactions("C")
    yield from compare_key_counts()
    yield compare_reloading()
    yield from compare_sketches()


def compare_day_of_sketches() -> Iterator[Row]:
    measures = "count(*), stddev(latency), percentile_sketch(latency), distinct_sketch(user_id)"
    event_count = settings.row_count * 10
    _, memory, file_size = InsertLoad(
        get_stream_sql("tumbling_stream", f"86400, group_by(service), {measures}"),
        get_insert_sql("time", "service", "latency", "user_id"),
        event_count=event_count,
        key_count=16,
        events_per_second=event_count // 86_400 + 1,
    ).run_in_c()
    for name, size, limit in ("file", file_size, 2), ("peak memory", memory, 32):
        job = f"{name} of a stream: a day of count, stddev and sketches, {event_count:,} events"
        yield compare_costs(job, size / 1e6, "the limit", limit, max_ratio=1, unit="MB")
