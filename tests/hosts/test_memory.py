"""The module in a process that really runs out of memory."""

import subprocess
from pathlib import Path

import pytest

from commands import get_shell_command

# The tree behind a moving mad makes small allocations, until none is left.
QUERY = """SELECT max(m) FROM (SELECT mad(value) OVER (ROWS UNBOUNDED PRECEDING) AS m
                               FROM generate_series(1, 50000000))"""


@pytest.mark.parametrize("megabytes", [30, 37, 44, 51])
def test_memory_exhaustion_gives_an_error_and_no_abort(build: Path, megabytes: int) -> None:
    shell = get_shell_command(build / "hopper.so", "prlimit", f"--as={megabytes << 20}", "sqlite3")
    result = subprocess.run(
        [*shell, ":memory:", QUERY], capture_output=True, text=True, check=False
    )
    assert "out of memory (7)" in result.stderr
