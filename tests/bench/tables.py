"""The input tables, generated from a fixed seed and cached as SQLite files."""

import shutil
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, Literal

import numpy as np
import numpy.typing as npt
import polars as pl

from settings import DATA_DIRECTORY, settings
from timing import Query, open_connection

START_TIME = 1_700_000_000
EVENTS_PER_SECOND = 4
SQL_TYPES = {pl.Int64: "INTEGER", pl.Float64: "REAL", pl.String: "TEXT"}


@dataclass(frozen=True)
class Table(ABC):
    NAME: ClassVar[str]

    row_count: int = field(default_factory=lambda: settings.row_count)
    order: Literal["sorted", "shuffled"] = "sorted"
    times: Literal["integer", "text"] = "integer"

    def __str__(self) -> str:
        """The fields that differ from the base table's."""
        base = vars(type(self)())
        changes = [f"{name}={value}" for name, value in vars(self).items() if value != base[name]]
        return f" ({', '.join(changes)})" if changes else ""

    @abstractmethod
    def generate_columns(self, random: np.random.Generator) -> pl.DataFrame: ...

    def create_frame(self) -> pl.DataFrame:
        """The rows, with times as numbers even where the database has text."""
        random = np.random.default_rng(1)
        frame = self.generate_columns(random)
        return frame[random.permutation(self.row_count)] if self.order == "shuffled" else frame

    def get_database(self) -> Path:
        """A file with SQLite's default settings and no index. Do not change it."""
        path = DATA_DIRECTORY / ("-".join(map(str, (self.NAME, *astuple(self)))) + ".db")
        if not path.exists():
            partial_path = path.with_suffix(".partial")
            partial_path.unlink(missing_ok=True)
            with closing(open_connection(partial_path, loads_hopper=False)) as connection:
                self.write_rows(connection)
            partial_path.rename(path)
        return path

    @contextmanager
    def copy_database(self, setup: str = "") -> Iterator[Path]:
        """A temporary copy, on which `setup` has run."""
        with TemporaryDirectory(dir=DATA_DIRECTORY) as directory:
            path = Path(shutil.copy(self.get_database(), directory))
            with closing(open_connection(path)) as connection:
                connection.executescript(setup)
            yield path

    def get_scan_query(self) -> Query:
        columns = type(self)(row_count=1).create_frame().columns
        counts = ", ".join(f"count({column})" for column in columns)
        return Query(self.get_database(), f"SELECT {counts} FROM {self.NAME}")

    def write_rows(self, connection: sqlite3.Connection) -> None:
        frame = self.create_frame()
        if self.times == "text":
            frame = frame.with_columns(pl.from_epoch("ts").dt.strftime("%F %T"))
        columns = ", ".join(
            f"{name} {SQL_TYPES[type(kind)]}" for name, kind in frame.schema.items()
        )
        connection.executescript(f"CREATE TABLE {self.NAME}({columns}); BEGIN")
        parameters = ", ".join("?" * frame.width)
        connection.executemany(f"INSERT INTO {self.NAME} VALUES ({parameters})", frame.iter_rows())
        connection.execute("COMMIT")


def create_names(prefix: str, numbers: npt.NDArray[np.int64]) -> pl.Series:
    return prefix + pl.Series(numbers).cast(pl.String).str.zfill(2)


@dataclass(frozen=True)
class Events(Table):
    """events(ts, host, v [, w]): four a second, from random hosts, with lognormal values."""

    NAME: ClassVar[str] = "events"

    key_count: int = 16
    values: Literal["two decimals", "full precision", "ascending", "descending", "equal"] = (
        "two decimals"
    )
    has_weight: bool = False

    def generate_columns(self, random: np.random.Generator) -> pl.DataFrame:
        indexes = np.arange(self.row_count)
        hosts = create_names("host-", random.integers(0, self.key_count, self.row_count))
        lognormal = random.lognormal(3, 1, self.row_count)
        values = {
            "two decimals": lognormal.round(2),
            "full precision": lognormal,
            "ascending": indexes / 100,
            "descending": indexes[::-1] / 100,
            "equal": np.full(self.row_count, 2.5),
        }[self.values]
        frame = pl.DataFrame(
            {"ts": START_TIME + indexes // EVENTS_PER_SECOND, "host": hosts, "v": values}
        )
        if self.has_weight:
            frame = frame.with_columns(w=random.integers(1, 1000, self.row_count))
        return frame


@dataclass(frozen=True)
class Requests(Table):
    """50 requests a second, over 8 services, 6 endpoints and 50,000 users."""

    NAME: ClassVar[str] = "requests"

    def generate_columns(self, random: np.random.Generator) -> pl.DataFrame:
        count = self.row_count
        return pl.DataFrame(
            {
                "ts": START_TIME + np.arange(count) // 50,
                "service": create_names("service-", random.integers(0, 8, count)),
                "endpoint": create_names("/api/", random.integers(0, 6, count)),
                "status": random.choice([200, 404, 500], count, p=[0.95, 0.03, 0.02]),
                "latency": random.lognormal(3, 1, count).round(1),
                "bytes": random.integers(100, 100_000, count),
                "user_id": random.integers(0, 50_000, count),
            }
        )


@dataclass(frozen=True)
class HugeEvents(Events):
    """Generated in SQL, with uniform values, since a frame of 100M rows takes too much memory."""

    key_count: int = 1000
    is_generated_in_sql: bool = True

    def write_rows(self, connection: sqlite3.Connection) -> None:
        connection.executescript(
            f"""CREATE TABLE events(ts INTEGER, host TEXT, v REAL);
                WITH RECURSIVE s(i, random) AS (
                  SELECT 0, 1 UNION ALL SELECT i + 1, random * 48271 % 2147483647 FROM s
                  LIMIT {self.row_count})
                INSERT INTO events
                SELECT {START_TIME} + i / {EVENTS_PER_SECOND},
                       'host-' || (random % {self.key_count}),
                       random / 1000 % 10000 / 100.0 FROM s"""
        )
