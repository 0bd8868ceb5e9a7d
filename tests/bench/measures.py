"""What each measure costs in a view, and whether DuckDB and Polars give its results."""

from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from jobs import HOPPING_SHAPE, format_columns
from output import Row, compare_costs, convert_to_ns_per_row, format_number, format_ratio
from peers import MAX_CHECKED_ROW_COUNT, check_frames, find_best_peer, load_peers, query_frame
from tables import Events
from timing import Query, measure_queries
from views import benchmark_view

REGRESSIONS = [
    f"regr_{name}(v, w)" for name in ("r2", "count", "avgx", "avgy", "sxx", "sxy", "syy")
]
DUCKDB_EQUIVALENTS = {
    **{sql: sql for sql in ("weighted_avg(v, w)", "skewness(v)", "kurtosis(v)", *REGRESSIONS)},
    "arg_min(w, v)": "first(w ORDER BY v, rowid)",
    "arg_max(w, v)": "first(w ORDER BY v DESC, rowid)",
    "first(v)": "first(v ORDER BY rowid)",
    "last(v)": "last(v ORDER BY rowid)",
}
POLARS_EQUIVALENTS = {
    "ewma(v, 'alpha=0.3')": pl.col("v").ewm_mean(alpha=0.3, adjust=False),
    "ewma(v, 'half_life=10 minutes')": pl.col("v").ewm_mean_by(
        pl.from_epoch("ts"), half_life="10m"
    ),
    "rolling_rank(v)": pl.col("v").rolling_rank(100, "min", min_samples=1),
    "lag(v)": pl.col("v").shift(),
}
SIGNAL_MEASURES = ["time_weighted_avg(v)", "time_weighted_avg(v, 'linear')"]
SIGNAL_MEASURES += ["interpolate(v)", "locf(v)", "rate(v)"]
# The other regressions share the state of regr_r2.
GRID_MEASURES = [sql for sql in DUCKDB_EQUIVALENTS if sql not in REGRESSIONS[1:]]
GRID_MEASURES += ["mode(v)", *SIGNAL_MEASURES]


def create_query(table: Events, view: str, measures: list[str], select: str = "") -> Query:
    """`view` is a module and its first arguments. By default, the query sums each measure."""
    columns = {f"m{index}": sql for index, sql in enumerate(measures)}
    setup = (
        f"CREATE VIRTUAL TABLE temp.report USING {view}, group_by(host), {format_columns(columns)})"
    )
    select = select or ", ".join(f"sum({name})" for name in columns)
    return Query(table.get_database(), f"SELECT {select} FROM report", setup)


def check_results() -> None:
    table = Events(row_count=MAX_CHECKED_ROW_COUNT, has_weight=True)
    peers = load_peers(table)
    view = "tumbling_view(events, ts, 300"
    actual = query_frame(create_query(table, view, list(DUCKDB_EQUIVALENTS), "*"))
    columns = {f"m{index}": sql for index, sql in enumerate(DUCKDB_EQUIVALENTS.values())}
    expected = peers.duckdb.sql(
        f"SELECT host, ts // 300 * 300 AS window_start, {format_columns(columns)}"
        " FROM events GROUP BY ALL"
    ).pl()
    check_frames(actual, expected, ["host", "window_start"], "DuckDB")

    view = "rolling_view(events, ts, '100 rows'"
    actual = query_frame(create_query(table, view, list(POLARS_EQUIVALENTS), "*"))
    measures = {
        f"m{i}": measure.over("host") for i, measure in enumerate(POLARS_EQUIVALENTS.values())
    }
    expected = peers.frame.select("host", "ts", "v", "w", **measures)
    check_frames(actual, expected, ["host", "ts", "v", "w"], "Polars")


def compare_frames(table: Events) -> Iterator[Row]:
    view = "hopping_view(events, ts, 3600, 60"
    sizes = ["avg(v)", *(f"avg(v) OVER {seconds}" for seconds in (300, 21_600, 86_400))]
    queries = {count: create_query(table, view, sizes[:count]) for count in (1, 4)}
    times = convert_to_ns_per_row(measure_queries(queries), table.row_count)
    yield compare_costs("`avg` over four sizes", times[4], "one size", times[1], max_ratio=1.5)

    for name, frame in ("max", " ROWS UNBOUNDED PRECEDING"), ("lag", ""):
        over = f"SELECT {name}(v) OVER (PARTITION BY host ORDER BY ts{frame}) AS m FROM events"
        forms = {
            "view": create_query(table, "rolling_view(events, ts, unbounded", [f"{name}(v)"]),
            "over": Query(table.get_database(), f"SELECT sum(m) FROM ({over})"),
        }
        ours, theirs = convert_to_ns_per_row(measure_queries(forms), table.row_count).values()
        yield compare_costs(f"running `{name}`", ours, "SQLite's `OVER`", theirs, min_speedup=4)


def measure_one_measure(table: Events, sql: str) -> Row:
    is_rolling = sql in POLARS_EQUIVALENTS
    view = "rolling_view(events, ts, {}" if is_rolling else "hopping_view(events, ts, {}, 60"
    hour_view = view.format(3600)
    queries = {
        "median": create_query(table, hour_view, ["median(v)"]),
        "hour": create_query(table, hour_view, [sql]),
        "day": create_query(table, view.format(86_400), [sql]),
    }
    times = convert_to_ns_per_row(measure_queries(queries, 0.5), table.row_count)

    small = replace(table, row_count=table.row_count // 8)
    inputs = {
        "random": small,
        "ascending": replace(small, values="ascending"),
        "descending": replace(small, values="descending"),
        "all equal": replace(small, values="equal"),
        "all distinct": replace(small, values="full precision"),
    }
    orders = measure_queries(
        {name: create_query(rows, hour_view, [sql]) for name, rows in inputs.items()}, 0.1
    )
    random = orders.pop("random")
    worst = max(orders, key=orders.__getitem__)
    return {
        "Measure": f"`{sql}`" + (", rolling" if is_rolling else ""),
        "ns a row": format_number(times["hour"]),
        "Against `median` (at most 1.5x)": format_ratio(times["hour"] / times["median"], 1.5),
        "1 day against 1 hour (1.5x)": format_ratio(times["day"] / times["hour"], 1.5),
        "Worst order against random (2x)": f"{format_ratio(orders[worst] / random, 2)}, {worst}",
    }


def run_measures_suite() -> Iterator[Row]:
    check_results()
    table = Events(has_weight=True)
    yield from compare_frames(table)
    times = benchmark_view(HOPPING_SHAPE, table)
    yield compare_costs(HOPPING_SHAPE.name, times["view"], *find_best_peer(times), min_speedup=3)
    for sql in *GRID_MEASURES, *POLARS_EQUIVALENTS:
        yield measure_one_measure(table, sql)
