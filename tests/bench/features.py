"""What the features besides views cost: against a scan, and against another build of hopper."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from output import Row, compare_costs, convert_to_ns_per_row, format_number, format_ratio
from settings import settings
from streams import InsertLoad, get_stream_sql
from tables import Events
from timing import Query, Timer, create_c_timer, measure_best_times, measure_queries, run_program
from views import SERIES, copy_to_memory

PARTITION = "CREATE VIRTUAL TABLE temp.p USING window_partition(events, host, 'v,median:stddev');"
FRAME = "OVER (ROWS 999 PRECEDING)"
ZONE_OPTIONS = "'timezone=Europe/Berlin', 'input_timezone=UTC'"
MAX_SLOWDOWN = 1.05


@dataclass(frozen=True)
class Feature:
    sql: str
    """Gives at most one row."""
    setup: str = ""

    def create_query(self, table: Events) -> Query:
        return Query(table.get_database(), self.sql, self.setup)


def sum_one_pass(call: str, columns: tuple[str, ...] = ("median", "stddev")) -> Feature:
    totals = ", ".join(f"total({column})" for column in columns)
    return Feature(f"SELECT {totals} FROM {call.format(SERIES)}")


def call_on_each_row(call: str) -> Feature:
    return Feature(f"SELECT max(x) FROM (SELECT {call} AS x FROM events)")


def join_windows(call: str) -> Feature:
    return Feature(f"SELECT max(window_start) FROM events, {call}")


FEATURES = {
    "tumbling_stats": sum_one_pass("tumbling_stats({}, 60)"),
    "hopping_stats": sum_one_pass("hopping_stats({}, 3600, 60)"),
    "hopping_stats, 1 day by 1 minute": sum_one_pass("hopping_stats({}, 86400, 60)"),
    "hopping_stats, sum, min, max and p99": sum_one_pass(
        "hopping_stats({}, 3600, 60)", ("sum", "min", "max", "p99")
    ),
    "hopping_stats in a zone": sum_one_pass(f"hopping_stats({{}}, '7d', '1d', {ZONE_OPTIONS})"),
    "cumulative_stats": sum_one_pass("cumulative_stats({}, 3600, 60)"),
    "session_stats": sum_one_pass("session_stats({}, 10)"),
    "rolling_stats": sum_one_pass("rolling_stats({}, 3600)"),
    "rolling_stats, 100 rows": sum_one_pass("rolling_stats({}, '100 rows')"),
    "rolling_stats, mad": sum_one_pass("rolling_stats({}, 3600)", ("mad",)),
    "window_partition": Feature("SELECT sum(v_median), sum(v_stddev) FROM p", PARTITION),
    **{
        call: Feature(f"SELECT {call} FROM events")
        for call in ("median(v)", "stddev(v)", "mad(v)", "corr(v, rowid)")
    },
    "sparkline": Feature(f"SELECT sparkline({SERIES})"),
    **{
        f"{call} OVER": call_on_each_row(f"{call} {FRAME}")
        for call in ("percentile(v, 90)", "stddev(v)", "mad(v)", "corr(v, rowid)", "locf(v)")
    },
    "throttle": call_on_each_row("throttle(ts, 2, 1, 3) OVER (ROWS UNBOUNDED PRECEDING)"),
    "to_number": call_on_each_row("to_number(CAST(rowid AS TEXT))"),
    "epoch": call_on_each_row("epoch(ts)"),
    "local_time": call_on_each_row("local_time(ts, 'Europe/Berlin')"),
    "hopping(), overlap 2": join_windows("hopping(ts, 120, 60)"),
    "tumbling() in a zone": join_windows(f"tumbling(ts, '1 day', {ZONE_OPTIONS})"),
    "cumulative()": join_windows("cumulative(ts, 120, 60)"),
}


def compare_chart() -> Iterator[Row]:
    for table in (
        Events(settings.row_count // 2, key_count=12),
        Events(settings.row_count // 2, order="shuffled", times="text", key_count=12),
    ):
        chart = Query(
            table.get_database(), "SELECT line_chart(ts, v, host, 'title=Load') FROM events"
        )
        seconds = measure_queries({"chart": chart, "scan": table.get_scan_query()})
        times = convert_to_ns_per_row(seconds, table.row_count)
        yield compare_costs(
            f"`line_chart`{table}", times["chart"], "a scan", times["scan"], max_ratio=3
        )


def compare_partition_join() -> Row:
    table = Events(settings.row_count // 2)
    setup = """CREATE TABLE t(id INTEGER PRIMARY KEY, host TEXT, v REAL);
               INSERT INTO t(host, v) SELECT host, v FROM events;
               CREATE VIRTUAL TABLE p USING window_partition(t, host, 'v,median:stddev')"""
    join = "SELECT count(*), sum(v_median) FROM t LEFT JOIN {0} ON {0}.id = t.id"
    with table.copy_database(setup) as database:
        materialized = f"WITH m AS MATERIALIZED (SELECT id, v_median FROM p) {join.format('m')}"
        seconds = measure_queries(
            {sql: Query(database, sql) for sql in (join.format("p"), materialized)}
        )
    ours, theirs = convert_to_ns_per_row(seconds, table.row_count).values()
    job = f"`LEFT JOIN` to a `window_partition`{table}"
    return compare_costs(job, ours, "`AS MATERIALIZED`", theirs, max_ratio=3)


def time_loading(library: Path | str) -> float:
    return run_program("time_loading", library)[0]


def run_features_suite() -> Iterator[Row]:
    yield from compare_chart()
    yield compare_partition_join()
    timers = {library: partial(time_loading, library) for library in (str(settings.library), "")}
    loaded, bare = (1e6 * time for time in measure_best_times(timers).values())
    yield compare_costs(
        "opening a connection and loading hopper", loaded, "not loading", bare, unit="µs"
    )

    table = Events(settings.row_count // 4)
    for name, feature in FEATURES.items():
        queries = {name: feature.create_query(table), "scan": table.get_scan_query()}
        times = convert_to_ns_per_row(measure_queries(queries, 0.3), table.row_count)
        yield {
            "Feature": name,
            "ns a row": format_number(times[name]),
            "Against a scan": format_ratio(times[name] / times["scan"]),
        }


def compare_builds(job: str, timers: list[Timer], row_count: int, unit: str = "ns a row") -> Row:
    """`timers` are for this build and the baseline. A slowdown may be noise, so it is retimed."""
    best = [float("inf")] * 2
    for _ in range(3):
        seconds = measure_best_times(dict(enumerate(timers)), 0.8)
        best = [min(best[index], seconds[index]) for index in range(2)]
        if best[0] <= MAX_SLOWDOWN * best[1]:
            break
    ours, theirs = (time * 1e9 / row_count for time in best)
    return compare_costs(job, ours, "the baseline", theirs, max_ratio=MAX_SLOWDOWN, unit=unit)


def run_baseline_suite() -> Iterator[Row]:
    assert settings.baseline, "the baseline suite needs --baseline"
    libraries = settings.library, settings.baseline
    events = partial(Events, settings.row_count // 4, values="full precision")
    text, many_keys = events(times="text"), events(key_count=1000)
    cases = [(name, events()) for name in FEATURES]
    cases += [("hopping_stats", table) for table in (text, events(order="shuffled"), many_keys)]
    cases += [(name, text) for name in ("hopping_stats in a zone", "tumbling() in a zone", "epoch")]
    cases += [(name, events(key_count=100_000)) for name in ("tumbling_stats", "window_partition")]
    for name, table in cases:
        timers = [create_c_timer(FEATURES[name].create_query(table), path) for path in libraries]
        shape = replace(table, row_count=settings.row_count, values="two decimals")
        yield compare_builds(f"{name}{shape}", timers, table.row_count)

    for name in "tumbling_stats", "hopping_stats", "median(v)", "window_partition":
        setup = copy_to_memory(Events(row_count=10)) + FEATURES[name].setup
        timers = [
            create_c_timer(Query(":memory:", FEATURES[name].sql, setup), path) for path in libraries
        ]
        yield compare_builds(f"{name}, prepared, on 10 rows", timers, 1, "ns")
    yield compare_builds("loading", [partial(time_loading, path) for path in libraries], 1, "ns")

    for batch_size, divisor in (1000, 4), (1, 80):
        load = InsertLoad(
            get_stream_sql("hopping_stream", "3600, 60"),
            "INSERT INTO s(time, value, key) VALUES (:time, :latency, :service)",
            event_count=settings.row_count // divisor,
            batch_size=batch_size,
            key_count=16,
            events_per_second=4,
        )
        timers = [partial(load.time_in_c, path) for path in libraries]
        yield compare_builds(f"hopping_stream, batches of {batch_size:,}", timers, 1, "ns an event")
