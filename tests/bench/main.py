"""Runs the suites named on the command line. Start it with tests/bench/run."""

import argparse
import sqlite3
import sys
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path

import duckdb
import polars

from clickhouse import get_clickhouse
from columnstore import run_columnstore_costs_suite, run_columnstore_suite, run_huge_suite
from features import run_baseline_suite, run_features_suite
from interfaces import run_interfaces_suite, run_large_suite
from interrupts import run_interrupts_suite
from measures import run_measures_suite
from output import Row, print_rows
from settings import settings
from sketch_errors import run_sketch_errors_suite
from speed_chart import draw_speed_chart
from streams import run_streams_suite
from views import run_exporting_suite, run_views_suite

Suites = dict[str, tuple[Callable[[], Iterable[Row]], str]]
DEFAULT_SUITES: Suites = {
    "views": (run_views_suite, "live views against the peers; conditions, joins and memory"),
    "columnstore": (run_columnstore_suite, "columnstore views against the peers; threads"),
    "columnstore-costs": (run_columnstore_costs_suite, "CREATE, refresh, inserts and size"),
    "exporting": (run_exporting_suite, "live views against peers that first read the SQLite file"),
    "measures": (run_measures_suite, "each measure, with its results checked"),
    "streams": (run_streams_suite, "inserts into streams; sketches as aggregates"),
    "features": (run_features_suite, "charts, partitions, one-pass tables and functions"),
    "interfaces": (
        run_interfaces_suite,
        "views through C, Python, Node and the shell; other inputs",
    ),
}
OPTIONAL_SUITES: Suites = {
    "baseline": (run_baseline_suite, "the features of release 0.1 against the build --baseline"),
    "draw": (draw_speed_chart, "the headline jobs on every engine; writes docs/speed.svg"),
    "large": (run_large_suite, "views, a columnstore and a stream on 10 times the rows"),
    "interrupts": (run_interrupts_suite, "interrupt latency on 10 times the rows"),
    "huge": (run_huge_suite, "a columnstore's memory on 50 times the rows"),
    "sketch-errors": (run_sketch_errors_suite, "errors and sizes, up to 50 times the rows"),
}
SUITES = DEFAULT_SUITES | OPTIONAL_SUITES


def parse_arguments() -> list[str]:
    """Fills `settings`, and returns the names of the suites to run."""
    epilog = ""
    for title, suites in ("default suites", DEFAULT_SUITES), ("only when named", OPTIONAL_SUITES):
        epilog += f"\n{title}:\n" + "".join(
            f"  {name:19}{text}\n" for name, (_, text) in suites.items()
        )
    parser = argparse.ArgumentParser(
        prog="tests/bench/run", epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="*", choices=SUITES, metavar="SUITE")
    parser.add_argument("--library", type=Path, default=settings.library, help="the build to time")
    parser.add_argument("--baseline", type=Path, help="another build, for the suite `baseline`")
    parser.add_argument("--rows", type=int, default=settings.row_count, help="of the base table")
    parser.add_argument(
        "--rounds", type=int, default=settings.round_count, help="maximum runs of each timer"
    )
    arguments = parser.parse_args()
    settings.library = arguments.library.resolve()
    settings.baseline = arguments.baseline and arguments.baseline.resolve()
    settings.row_count = arguments.rows
    settings.round_count = arguments.rounds
    return list(arguments.suites or (["baseline"] if settings.baseline else DEFAULT_SUITES))


def main() -> None:
    names = parse_arguments()
    clickhouse_version = get_clickhouse().execute_sql("SELECT version()", "TSV").decode().strip()
    print(
        f"{settings.row_count:,} rows. SQLite {sqlite3.sqlite_version},"
        f" DuckDB {duckdb.__version__}, Polars {polars.__version__},"
        f" ClickHouse {clickhouse_version}."
    )
    failed_names = []
    for name in names:
        print(f"\n### {name}", flush=True)
        start = time.monotonic()
        try:
            print_rows(SUITES[name][0]())
        except Exception:
            traceback.print_exc()
            failed_names.append(name)
        print(f"\nThe suite took {time.monotonic() - start:.0f} s.")
    if failed_names:
        sys.exit(f"These suites failed: {', '.join(failed_names)}")


if __name__ == "__main__":
    main()
