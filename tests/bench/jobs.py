"""The jobs that hopper and its peers all do.

Each gives its keys, `time` and its measures. `time` is a window's start or a row's time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True)
class PeerSql:
    sql: str
    omits_windows: bool = False
    """It lists only the windows that have an event in their last hop."""


@dataclass(frozen=True)
class ClickHouseCall:
    """The calls of one function in a report differ only in `subscript`, and share a state."""

    function: str
    argument: str = ""
    parameters: str = ""
    subscript: str = ""

    def format_result(self) -> str:
        return f"{self.function}{self.parameters}({self.argument}){self.subscript}"

    def format_state(self) -> str:
        return f"{self.function}State{self.parameters}({self.argument})"

    def format_merge(self) -> str:
        call = f"{self.function}Merge{self.parameters}({self.function}_state)"
        return f"({call} {{0}}){self.subscript}"


@dataclass(frozen=True)
class Report:
    """Keys and measures, in each engine's language."""

    table: str
    keys: tuple[str, ...]
    hopper: dict[str, str]
    duckdb: dict[str, str]
    """`{0}` marks where an OVER clause goes."""
    polars: dict[str, pl.Expr]
    clickhouse: dict[str, ClickHouseCall]


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    report: Report
    module: str
    durations: str
    polars: Callable[[pl.LazyFrame], pl.LazyFrame]
    duckdb: tuple[PeerSql, ...]
    """Alternative queries, of which the fastest counts."""
    clickhouse: tuple[PeerSql, ...] = ()

    def get_view_sql(self, name: str = "temp.report", options: str = "") -> str:
        report = self.report
        return (
            f"CREATE VIRTUAL TABLE {name} USING {self.module}({report.table}, ts, {self.durations},"
            f" group_by({', '.join(report.keys)}), {format_columns(report.hopper)}{options});"
        )

    def get_rows_sql(self) -> str:
        time = "ts" if self.module == "rolling_view" else "window_start"
        columns = [*self.report.keys, f"{time} AS time", *self.report.hopper]
        return f"SELECT {', '.join(columns)} FROM report"

    def get_totals_sql(self, source: str = "report", template: str = "sum({})") -> str:
        """Computes every result but returns one row, so that no client library is timed."""
        totals = ", ".join(template.format(name) for name in self.report.hopper)
        return f"SELECT count(*), {totals} FROM {source}"


def format_columns(expressions: dict[str, str], over: str = "") -> str:
    return ", ".join(f"{sql.format(over)} AS {name}" for name, sql in expressions.items())


def format_window_clause(keys: str, overlap: int) -> str:
    return f"WINDOW frame AS (PARTITION BY {keys} ORDER BY step RANGE {overlap - 1} PRECEDING)"


def create_duckdb_queries(report: Report, hop: int, overlap: int) -> Iterator[PeerSql]:
    keys = ", ".join(report.keys)
    yield PeerSql(
        f"SELECT {keys}, (ts // {hop} - back) * {hop} AS time, {format_columns(report.duckdb)}"
        f" FROM {report.table}, range({overlap}) AS steps(back) GROUP BY ALL"
    )
    if overlap > 1:
        yield PeerSql(
            f"""SELECT DISTINCT ON ({keys}, step) {keys}, (step - {overlap - 1}) * {hop} AS time,
                       {format_columns(report.duckdb, "OVER frame")}
                FROM (SELECT *, ts // {hop} AS step FROM {report.table})
                {format_window_clause(keys, overlap)}""",
            omits_windows=True,
        )


def create_clickhouse_queries(report: Report, hop: int, overlap: int) -> Iterator[PeerSql]:
    """Overlapping windows merge the partial states of their hops."""
    keys = ", ".join(report.keys)
    calls = report.clickhouse
    if not calls:
        return
    if overlap == 1:
        columns = format_columns({name: call.format_result() for name, call in calls.items()})
        yield PeerSql(
            f"SELECT {keys}, intDiv(ts, {hop}) * {hop} AS time, {columns}"
            f" FROM {report.table} GROUP BY {keys}, time"
        )
        return
    states = {f"{call.function}_state": call.format_state() for call in calls.values()}
    merges = {name: call.format_merge() for name, call in calls.items()}
    source = f"""(SELECT {keys}, intDiv(ts, {hop}) AS step, {format_columns(states)}
                  FROM {report.table} GROUP BY {keys}, step)"""
    yield PeerSql(
        f"SELECT {keys}, (step - arrayJoin(range({overlap}))) * {hop} AS time,"
        f" {format_columns(merges)} FROM {source} GROUP BY {keys}, time"
    )
    yield PeerSql(
        f"SELECT {keys}, (step - {overlap - 1}) * {hop} AS time,"
        f" {format_columns(merges, 'OVER frame')} FROM {source}"
        f" {format_window_clause(keys, overlap)}",
        omits_windows=True,
    )


def create_grid_job(name: str, report: Report, size: int, hop: int) -> Job:
    overlap = size // hop
    duckdb = tuple(create_duckdb_queries(report, hop, overlap))
    clickhouse = tuple(create_clickhouse_queries(report, hop, overlap))

    def run_polars(rows: pl.LazyFrame) -> pl.LazyFrame:
        if overlap == 1:
            return rows.group_by(*report.keys, time=pl.col("ts") // hop * hop).agg(**report.polars)
        windows = rows.sort("ts").group_by_dynamic(
            "ts", every=f"{hop}i", period=f"{size}i", offset=f"{hop - size}i", group_by=report.keys
        )
        return windows.agg(**report.polars).rename({"ts": "time"})

    return Job(name, report, "hopping_view", f"{size}, {hop}", run_polars, duckdb, clickhouse)


def create_rolling_job(name: str, frame: str, sql_frame: str, **measures: pl.Expr) -> Job:
    """Without ClickHouse, which recomputes each frame from its rows."""
    columns = format_columns(STATISTICS.duckdb, f"OVER (PARTITION BY host ORDER BY {sql_frame})")
    by_host = {column: measure.over("host") for column, measure in measures.items()}
    return Job(
        name,
        STATISTICS,
        "rolling_view",
        frame,
        lambda rows: rows.sort("ts").select("host", time="ts", **by_host),
        (PeerSql(f"SELECT host, ts AS time, {columns} FROM events"),),
    )


V = pl.col("v")
STATISTICS = Report(
    "events",
    ("host",),
    hopper={"median": "median(v)", "stddev": "stddev(v)"},
    duckdb={"median": "median(v) {0}", "stddev": "stddev(v) {0}"},
    polars={"median": V.median(), "stddev": V.std()},
    clickhouse={
        "median": ClickHouseCall("quantileExactInclusive", "v", "(0.5)"),
        "stddev": ClickHouseCall("stddevSampStable", "v"),
    },
)

SHAPE = Report(
    "events",
    ("host",),
    hopper={"mode": "mode(v)", "kurtosis": "kurtosis(v)", "mean": "weighted_avg(v, w)"},
    duckdb={
        "mode": "mode(v) {0}",
        "kurtosis": "kurtosis(v) {0}",
        "mean": "sum(v * w) {0} / sum(w) {0}",
    },
    polars={
        "mode": V.mode().min(),
        "kurtosis": pl.when(pl.len() > 3).then(V.kurtosis(bias=False).fill_nan(None)),
        "mean": (V * pl.col("w")).sum() / pl.col("w").sum(),
    },
    clickhouse={},  # It has no exact mode.
)

REQUESTS = Report(
    "requests",
    ("service", "endpoint"),
    hopper={
        "request_count": "count(*)",
        "errors": "avg(status >= 500)",
        "p50": "median(latency)",
        "p99": "percentile(latency, 99)",
        "total_bytes": "sum(bytes)",
        "users": "count(DISTINCT user_id)",
    },
    duckdb={
        "request_count": "count(ts) {0}",
        "errors": "avg((status >= 500)::INT) {0}",
        "p50": "(quantile_cont(latency, [0.5, 0.99]) {0})[1]",
        "p99": "(quantile_cont(latency, [0.5, 0.99]) {0})[2]",
        "total_bytes": "sum(bytes) {0}",
        "users": "count(DISTINCT user_id) {0}",
    },
    polars={
        "request_count": pl.len(),
        "errors": (pl.col("status") >= 500).mean(),
        "p50": pl.col("latency").median(),
        "p99": pl.col("latency").quantile(0.99, "linear"),
        "total_bytes": pl.col("bytes").sum(),
        "users": pl.col("user_id").n_unique(),
    },
    clickhouse={
        "request_count": ClickHouseCall("count"),
        "errors": ClickHouseCall("avg", "status >= 500"),
        "p50": ClickHouseCall("quantilesExactInclusive", "latency", "(0.5, 0.99)", "[1]"),
        "p99": ClickHouseCall("quantilesExactInclusive", "latency", "(0.5, 0.99)", "[2]"),
        "total_bytes": ClickHouseCall("sum", "bytes"),
        "users": ClickHouseCall("uniqExact", "user_id"),
    },
)

DASHBOARD = create_grid_job("dashboard", REQUESTS, 300, 60)
HOPPING = create_grid_job("hopping, 1 hour by 1 minute", STATISTICS, 3600, 60)
TUMBLING = create_grid_job("tumbling, 1 minute", STATISTICS, 60, 60)
HOPPING_SHAPE = create_grid_job("hopping mode, kurtosis and weighted mean", SHAPE, 3600, 60)
ROLLING_HOUR = create_rolling_job(
    "rolling, 1 hour",
    "3600",
    "ts RANGE 3599 PRECEDING",
    median=V.rolling_median_by("ts", "3600i"),
    stddev=V.rolling_std_by("ts", "3600i"),
)
ROLLING_ROWS = create_rolling_job(
    "rolling, 100 rows",
    "'100 rows'",
    "rowid ROWS 99 PRECEDING",
    median=V.rolling_median(100, min_samples=1),
    stddev=V.rolling_std(100, min_samples=1),
)
