"""Runs every_feature.sql on ill-conditioned numbers, to compare platforms bit by bit."""

import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from commands import HOSTS, Command, run_command
from report import check_host

SCRIPT = (HOSTS / "every_feature.sql").read_text()

Results = dict[str, list[str]]


def generate_events() -> Iterator[tuple[object, ...]]:
    """Ten weeks that span several clock changes, with one distribution for each host."""
    generator = random.Random(1)
    distributions: dict[str, Callable[[], float]] = {
        "decimal": lambda: round(generator.gauss(50, 5), 1),
        "skewed": lambda: generator.lognormvariate(0, 2),
        "offset": lambda: 1e9 + generator.random(),
        "wide": lambda: generator.uniform(-1, 1) * 10.0 ** generator.randint(-150, 150),
        "subnormal": lambda: generator.uniform(-1, 1) * 1e-310,
    }
    start = int(datetime(2024, 3, 1, tzinfo=UTC).timestamp())
    for ts in sorted(generator.sample(range(start, start + 70 * 86_400), 8000)):
        host = generator.choice(list(distributions))
        x, y = distributions[host](), distributions[host]()
        timestamp = datetime.fromtimestamp(ts, UTC).isoformat()
        user = f"user {generator.randrange(3000)}"
        yield ts, timestamp, host, x if generator.random() < 0.95 else None, y, repr(y), user


def compute_results(host: Command, directory: Path) -> Results:
    """The rows of each result_ table, formatted by repr, which keeps the type and every bit."""
    database = directory / "features.db"
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("CREATE TABLE events(ts, timestamp, host, x, y, y_text, user)")
        db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", generate_events())
    run_command(*host, database, SCRIPT)
    with closing(sqlite3.connect(database)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE name GLOB 'result_*'").fetchall()
        return {name: list(map(repr, db.execute(f"SELECT * FROM {name}"))) for (name,) in tables}


def check_platform(host: Command, native_results: Results, directory: Path) -> None:
    """Checks a host's report, and compares all its results with those of the default build."""
    check_host(host, directory)
    results = compute_results(host, directory)
    assert results.keys() == native_results.keys()
    for table, expected_rows in native_results.items():
        for row, expected_row in zip(results[table], expected_rows, strict=True):
            assert row == expected_row, table
