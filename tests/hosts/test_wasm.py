"""The WebAssembly build's npm tarball, in Node and in Chromium."""

import json
import shutil
import sys
from functools import partial
from pathlib import Path

import pytest
from playwright.sync_api import Page

from commands import HOSTS, find_free_port, is_listening, run_command, start_server, wait_until
from every_feature import Results, check_platform
from packages import cross_build
from report import QUERY, SCHEMA, VIEW, check_rows, read_rides

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def project(version: str, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """An otherwise empty Node project with the tarball installed."""
    tarball = cross_build("wasm") / f"sqlite-hopper-wasm-{version}.tgz"
    directory = tmp_path_factory.mktemp("wasm")
    run_command("npm", "install", "--no-audit", "--prefix", directory, tarball)
    return directory


def test_node(project: Path, native_results: Results, tmp_path: Path) -> None:
    program = shutil.copy(HOSTS / "programs/run_sql_wasm.mjs", project)
    check_platform(["node", program], native_results, tmp_path)


def test_javascript_api(project: Path) -> None:
    program = shutil.copy(HOSTS / "programs/wasm_api_test.mjs", project)
    assert "# fail 0" in run_command("node", "--test", "--test-reporter=tap", program)


def test_report_in_chromium(project: Path, page: Page) -> None:
    port = find_free_port()
    options = ["--bind=127.0.0.1", f"--directory={project}/node_modules/sqlite-hopper-wasm"]
    with start_server(sys.executable, "-m", "http.server", *options, str(port)):
        wait_until(partial(is_listening, port))
        page.goto(f"http://127.0.0.1:{port}/")
        rows = page.evaluate(
            """async ([schema, rides, query]) => {
                const db = await (await import("/index.js")).openDatabase();
                db.execute(schema);
                db.executeMany("INSERT INTO rides VALUES (?, ?)", JSON.parse(rides));
                return db.execute(query).rows;
            }""",
            [f"{SCHEMA}; {VIEW}", json.dumps(read_rides()), QUERY],
        )
    check_rows(rows)
