"""The Python package as a plugin: installing it is all the set-up there is."""

import json
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from commands import (
    HOSTS,
    Command,
    find_free_port,
    is_listening,
    run_command,
    start_server,
    wait_until,
)
from report import QUERY, VIEW, check_host, check_rows, create_database


def test_sqlite_utils(plugin_python: Path, tmp_path: Path) -> None:
    check_host([plugin_python, "-m", "sqlite_utils", "query"], tmp_path)


def test_sqlite_utils_works_on_a_python_that_cannot_load_extensions(plugin_python: Path) -> None:
    program = HOSTS / "programs/sqlite_utils_without_extensions.py"
    command: Command = [plugin_python, program, "memory", "SELECT 1 + 1 AS sum"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(result.stdout) == [{"sum": 2}]
    assert "hopper is not loaded" in result.stderr


def test_datasette_serves_a_saved_query(plugin_python: Path, tmp_path: Path) -> None:
    database = create_database(tmp_path / "rides.db")
    run_command(plugin_python, "-m", "sqlite_utils", "query", database, VIEW)
    metadata = tmp_path / "metadata.json"
    metadata.write_text(json.dumps({"databases": {"rides": {"queries": {"weekly": QUERY}}}}))
    port = find_free_port()
    options = [f"--metadata={metadata}", "--host=127.0.0.1", f"--port={port}"]
    timeout_options = ["--setting", "sql_time_limit_ms", "30000"]  # for a busy machine

    with start_server(
        plugin_python, "-m", "datasette", "serve", database, *options, *timeout_options
    ):
        wait_until(lambda: is_listening(port))
        with closing(HTTPConnection("127.0.0.1", port)) as server:
            server.request("GET", "/rides/weekly.json")
            response = json.load(server.getresponse())

    assert response["ok"], response
    check_rows(response["rows"])
