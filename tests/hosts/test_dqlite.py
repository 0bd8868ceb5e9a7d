"""hopper on a three-node dqlite cluster on loopback, before and after losing the leader."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import batched
from pathlib import Path

import pytest

from commands import (
    ROOT,
    find_free_port,
    is_listening,
    run_command,
    start_server,
    wait_until,
)
from report import (
    QUERY,
    SCHEMA,
    VIEW,
    check_rows,
    check_statistics,
    group_rides_by_week,
    read_rides,
)


@dataclass
class Cluster:
    nodes: dict[str, subprocess.Popen[bytes]] = field(default_factory=dict)

    def execute(self, sql: str) -> list[list[str]]:
        output = run_command(
            "timeout", "60", "dqlite", "--servers", ",".join(self.nodes), "test", sql
        )
        return [line.split("|") for line in output.splitlines()]

    def insert(self, table: str, rows: Sequence[tuple[str, str]]) -> None:
        for batch in batched(rows, 1000, strict=False):
            self.execute(f"INSERT INTO {table} VALUES {', '.join(map(repr, batch))}")

    def get_leader(self) -> str:
        return self.execute(".leader")[0][0]

    def count_voters(self) -> int:
        return sum(role == "voter" for _, _, role in self.execute(".cluster"))

    def kill_leader(self) -> None:
        leader = self.nodes.pop(self.get_leader())
        leader.kill()
        leader.wait()
        assert self.get_leader() in self.nodes


@pytest.fixture
def cluster(build: Path, tmp_path: Path) -> Iterator[Cluster]:
    shim = tmp_path / "register_hopper.so"
    inputs = [ROOT / "ext/packaging/register_hopper.c", build / "hopper.so"]
    run_command(
        "gcc", "-shared", "-fPIC", "-I", ROOT / "ext/include", *inputs, "-lsqlite3", "-o", shim
    )
    # Registering starts SQLite, after which go-dqlite may no longer make it single-threaded.
    program = ["env", f"LD_PRELOAD={shim}", "GO_DQLITE_MULTITHREAD=1", "dqlite-demo"]

    cluster = Cluster()
    with ExitStack() as exit_stack:
        for _ in range(3):
            address, api_port = f"127.0.0.1:{find_free_port()}", find_free_port()
            options = [f"--dir={tmp_path}", f"--db={address}", f"--api=127.0.0.1:{api_port}"]
            join = [f"--join={other}" for other in cluster.nodes]
            cluster.nodes[address] = exit_stack.enter_context(
                start_server(*program, *options, *join)
            )
            wait_until(partial(is_listening, api_port))
        wait_until(lambda: cluster.count_voters() == 3)
        yield cluster


def check_windows(rows: list[list[str]]) -> None:
    """Checks rows of a window's start, count, median and standard deviation."""
    assert [start for start, *_ in rows] == list(group_rides_by_week())
    for start, *measures in rows:
        check_statistics(start, measures)


def test_view_survives_the_leader(cluster: Cluster) -> None:
    cluster.execute(SCHEMA)
    cluster.execute(VIEW)
    cluster.insert("rides", read_rides())
    rows = cluster.execute(QUERY)
    check_rows(rows)
    cluster.kill_leader()
    assert cluster.execute(QUERY) == rows


def test_columnstore_survives_the_leader(cluster: Cluster) -> None:
    query = "SELECT window_start, count, median, stddev FROM weekly"
    refresh = "INSERT INTO weekly(hopper_command) VALUES ('refresh')"
    cluster.execute(SCHEMA)
    cluster.insert("rides", [*read_rides()[:4000], ("2014-07-02", "-1")])
    cluster.execute(VIEW.removesuffix(")") + ", columnstore=on)")
    cluster.insert("rides", read_rides()[4000:8000])
    cluster.execute(refresh)
    cluster.insert("rides", read_rides()[8000:])
    cluster.kill_leader()
    cluster.execute("DELETE FROM rides WHERE value = '-1'")
    check_windows(cluster.execute(query))
    cluster.execute(refresh)
    check_windows(cluster.execute(query))


def test_streams_survive_the_leader(cluster: Cluster) -> None:
    # A plain stream, one with measures that stores events, and one that stores partial results.
    measures = {
        "plain": "",
        "events": ", count(*), median(value) AS median",
        "partials": ", stddev(value) AS stddev",
    }
    half = len(read_rides()) // 2
    for name, arguments in measures.items():
        module = f"hopping_stream('7 days', '1 day'{arguments})"
        cluster.execute(f"CREATE VIRTUAL TABLE {name} USING {module}")
        cluster.insert(f"{name}(time, value)", read_rides()[:half])
    cluster.kill_leader()
    for name in measures:
        cluster.insert(f"{name}(time, value)", read_rides()[half:])
        cluster.execute(f"INSERT INTO {name}(heartbeat) VALUES ('2015-06-01')")

    for source in ["plain_windows", "events_windows JOIN partials_windows USING (window_start)"]:
        query = f"SELECT window_start, count, median, stddev FROM {source} WHERE count > 0"
        check_windows(cluster.execute(f"{query} ORDER BY 1"))
