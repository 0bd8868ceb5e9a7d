"""The npm tarball, with node:sqlite and with better-sqlite3."""

import json
import shutil
from pathlib import Path

import pytest

from commands import HOSTS, get_shell_command, run_command
from packages import check_contents
from report import check_host

TYPE_PACKAGES = ["typescript@7", "@types/node@26", "@types/better-sqlite3"]


@pytest.fixture(scope="module")
def project(build: Path, version: str, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """An otherwise empty Node project with the tarball installed."""
    run_command("cmake", "--build", build, "--target", "npm")
    directory = tmp_path_factory.mktemp("node")
    tarball = build / f"sqlite-hopper-{version}.tgz"
    run_command("npm", "install", "--no-audit", "--prefix", directory, tarball)
    return directory


def test_tarball(project: Path, version: str, tmp_path: Path) -> None:
    package = project / "node_modules/sqlite-hopper"
    assert json.loads((package / "package.json").read_text())["version"] == version
    check_contents(package)
    path = run_command("node", "--print", "require('sqlite-hopper').getLoadablePath()", cwd=project)
    check_host(get_shell_command(Path(path)), tmp_path)


def test_node_sqlite(project: Path, tmp_path: Path) -> None:
    check_host(["node", shutil.copy(HOSTS / "programs/run_sql_node.mjs", project)], tmp_path)


@pytest.mark.slow
def test_better_sqlite3(project: Path, tmp_path: Path) -> None:
    # If it compiles, it uses this Node's headers, so that nothing comes from outside the registry.
    prefix = run_command("node", "--print", "path.resolve(process.execPath, '../..')")
    npm = ["env", f"npm_config_nodedir={prefix}", "npm"]
    run_command(*npm, "install", "--no-audit", "better-sqlite3@13", *TYPE_PACKAGES, cwd=project)
    program = shutil.copy(HOSTS / "programs/run_sql_better_sqlite3.mjs", project)
    check_host(["node", program], tmp_path)
    options = ["--strict", "--checkJs", "--noEmit", "--module", "nodenext", "--types", "node"]
    run_command(project / "node_modules/.bin/tsc", *options, program, cwd=project)
