"""Times a query through Python, the C API, the shell and Node.

All but Node use the SQLite of this Python. A query is one or more statements between semicolons.
"""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from settings import DATA_DIRECTORY, ROOT, Settings, settings

Name = TypeVar("Name")
Timer = Callable[[], float]
"""Runs a job, and returns the seconds that it took."""


@dataclass(frozen=True)
class Query:
    database: Path | str
    sql: str
    setup: str = ""


def open_connection(database: Path | str, *, loads_hopper: bool = True) -> sqlite3.Connection:
    connection = sqlite3.connect(database, isolation_level=None)
    if loads_hopper:
        connection.enable_load_extension(True)
        connection.load_extension(str(settings.library))
    return connection


def create_timer(work: Callable[[], object]) -> Timer:
    """The timer returns the mean of the first batch of calls that takes at least 10 ms."""

    def measure_seconds() -> float:
        call_count = 1
        while True:
            start = time.perf_counter()
            for _ in range(call_count):
                work()
            if (elapsed := time.perf_counter() - start) > 0.01:
                return elapsed / call_count
            call_count *= 4

    return measure_seconds


def measure_best_times(
    timers: Mapping[Name, Timer], budget_seconds: float = 1.5
) -> dict[Name, float]:
    """The minimum of each timer. They are interleaved, so that noise affects all alike.

    A timer gets no further round once it has run for `budget_seconds`, which is for the default
    number of rounds and grows with it.
    """
    budget_seconds *= settings.round_count / Settings.round_count
    best_times = dict.fromkeys(timers, float("inf"))
    elapsed = dict.fromkeys(timers, 0.0)
    for _ in range(settings.round_count):
        for name, timer in timers.items():
            if elapsed[name] < budget_seconds:
                start = time.perf_counter()
                best_times[name] = min(best_times[name], timer())
                elapsed[name] += time.perf_counter() - start
    return best_times


def run_program(name: str, *arguments: object) -> list[float]:
    """The numbers that one of this directory's C++ programs prints."""
    environment = os.environ | {"LD_LIBRARY_PATH": f"{sys.prefix}/lib"}
    command = [str(DATA_DIRECTORY / "programs" / name), *map(str, arguments)]
    return [float(word) for word in subprocess.check_output(command, env=environment).split()]


def get_program_arguments(query: Query, library: Path | None = None) -> list[str]:
    library = library or settings.library
    return [str(library), str(query.database), query.setup, *query.sql.split(";")]


def create_python_timer(query: Query, *, loads_hopper: bool = True) -> Timer:
    connection = open_connection(query.database, loads_hopper=loads_hopper)
    connection.executescript(query.setup)
    statements = query.sql.split(";")
    return create_timer(lambda: [connection.execute(sql).fetchall() for sql in statements])


def create_c_timer(query: Query, library: Path | None = None) -> Timer:
    return lambda: run_program("time_sql", *get_program_arguments(query, library))[0]


def create_node_timer(query: Query) -> Timer:
    command = ["node", str(ROOT / "tests/bench/time_sql.mjs"), *get_program_arguments(query)]
    return lambda: float(subprocess.check_output(command))


def create_shell_timer(query: Query) -> Timer:
    """Times the whole process, with its start and `query.setup`."""
    command = [f"{sys.prefix}/bin/sqlite3", "-bail", str(query.database)]
    command += [f".load '{settings.library}'", query.setup, query.sql]
    return create_timer(lambda: subprocess.check_call(command, stdout=subprocess.DEVNULL))


def measure_queries(
    queries: Mapping[Name, Query], budget_seconds: float = 1.5
) -> dict[Name, float]:
    """The best seconds of each, through Python."""
    timers = {name: create_python_timer(query) for name, query in queries.items()}
    return measure_best_times(timers, budget_seconds)


def measure_peak_memory(query: Query) -> float:
    """In bytes, of a process that runs only this query."""
    return run_program("time_sql", *get_program_arguments(query))[1]
