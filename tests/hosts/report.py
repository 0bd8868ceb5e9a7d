"""The hopping report that every host runs, and the same report computed without hopper."""

import csv
import math
import random
import sqlite3
import statistics
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

from commands import ROOT, Command, run_command

TAXI_RIDES = ROOT.parent / "shared/data/nab/nyc_taxi.csv"

# Every column is text, as the shell's .import leaves it.
SCHEMA = "CREATE TABLE rides(timestamp TEXT, value TEXT)"

VIEW = """CREATE VIRTUAL TABLE weekly USING hopping_view(rides, timestamp, '7 days', '1 day',
  count(*), median(value) AS median, stddev(value) AS stddev)"""

# The view, the plain form and the one-pass form, side by side.
QUERY = """SELECT window_start, weekly.count, weekly.median, weekly.stddev,
       plain.count, plain.median, plain.stddev, one_pass.count, one_pass.median, one_pass.stddev
FROM weekly
JOIN (SELECT window_start, count(*) AS count, median(value) AS median, stddev(value) AS stddev
      FROM rides, hopping(rides.timestamp, '7 days', '1 day')
      GROUP BY window_start) AS plain
USING (window_start)
JOIN hopping_stats((SELECT timeseries(timestamp, value) FROM rides), '7 days', '1 day') AS one_pass
USING (window_start)
ORDER BY 1"""

CHART_QUERY = "SELECT line_chart(window_start, median, NULL, 'title=Rides & <weeks>') FROM weekly"

Row = Sequence[str | int | float]


@cache
def read_rides() -> list[tuple[str, str]]:
    """Half-hourly counts: New York's taxi passengers if that file exists, else random."""
    if TAXI_RIDES.exists():
        with TAXI_RIDES.open() as file:
            return [(row["timestamp"], row["value"]) for row in csv.DictReader(file)]
    generator = random.Random(1)
    times = (datetime(2014, 7, 1) + timedelta(minutes=30 * i) for i in range(10_320))
    return [(str(time), str(generator.randrange(40_000))) for time in times]


@cache
def group_rides_by_week() -> dict[str, list[int]]:
    """The values of each seven-day window, by its first day, in order."""
    windows = defaultdict(list)
    for timestamp, value in read_rides():
        for days_back in range(7):
            start = date.fromisoformat(timestamp[:10]) - timedelta(days=days_back)
            windows[str(start)].append(int(value))
    return dict(sorted(windows.items()))


def check_statistics(start: str, measures: Row) -> None:
    """Checks a window's count, median and standard deviation, given as numbers or as text."""
    count, median, stddev = map(float, measures)
    values = group_rides_by_week()[start]
    assert (count, median) == (len(values), statistics.median(values)), start
    assert abs(stddev - statistics.stdev(values)) <= math.ulp(stddev), start


def check_rows(rows: Sequence[Row]) -> None:
    """Checks the result of QUERY."""
    assert [row[0] for row in rows] == list(group_rides_by_week())
    for start, *measures in rows:
        for offset in (0, 3, 6):
            check_statistics(str(start), measures[offset : offset + 3])


def check_chart(svg: str) -> None:
    """Checks that the result of CHART_QUERY is an SVG document with its title and a long line."""
    root = ElementTree.fromstring(svg)
    assert root.tag == "{http://www.w3.org/2000/svg}svg"
    assert "Rides & <weeks>" in root.itertext()
    assert max(len(element.get("d", "")) for element in root.iter()) > len(group_rides_by_week())


def create_database(path: Path) -> Path:
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(SCHEMA)
        db.executemany("INSERT INTO rides VALUES (?, ?)", read_rides())
    return path


def check_host(host: Command, directory: Path) -> None:
    """Runs and draws the report with a program whose last two arguments are a database and SQL.

    The result comes back in a table, so no digit is lost to the program's formatting.
    """
    database = create_database(directory / "rides.db")
    for sql in [VIEW, f"CREATE TABLE report AS {QUERY}", f"CREATE TABLE chart AS {CHART_QUERY}"]:
        run_command(*host, database, sql, cwd=directory)
    with closing(sqlite3.connect(database)) as db:
        check_rows(db.execute("SELECT * FROM report").fetchall())
        check_chart(db.execute("SELECT * FROM chart").fetchone()[0])
    database.unlink()
