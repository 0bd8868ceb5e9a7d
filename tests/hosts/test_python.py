"""The Python package, from a wheel and from git."""

from pathlib import Path

import pytest

from commands import GIT_URL, HOSTS, ROOT, get_error_output, get_shell_command, run_command
from packages import check_contents, install_python_package
from report import check_host

RUN_SQL = HOSTS / "programs/run_sql.py"


@pytest.fixture(scope="module")
def python(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    return install_python_package(wheel, tmp_path_factory.mktemp("venv"), is_isolated=True)


def test_wheel(wheel: Path, python: Path, version: str, tmp_path: Path) -> None:
    assert wheel.name.startswith(f"sqlite_hopper-{version}-py3-none-")
    check_contents(python.parent.parent / "lib")
    check_host([python, RUN_SQL], tmp_path)


def test_loadable_path_serves_other_programs(python: Path, tmp_path: Path) -> None:
    path = run_command(python, "-c", "import sqlite_hopper; print(sqlite_hopper.loadable_path())")
    check_host(get_shell_command(Path(path)), tmp_path)


def test_installed_package_is_typed(python: Path, tmp_path: Path) -> None:
    run_command("mypy", "--strict", "--python-executable", python, RUN_SQL, cwd=tmp_path)


def test_sql_cannot_load_libraries_afterwards(python: Path) -> None:
    assert "not authorized" in get_error_output(
        python, RUN_SQL, ":memory:", "SELECT load_extension('x')"
    )


@pytest.mark.parametrize("is_enabled", [False, True])
def test_load_preserves_the_extension_loading_setting(python: Path, is_enabled: bool) -> None:
    output = run_command(python, HOSTS / "programs/probe_extension_loading.py", str(is_enabled))
    assert output == ("enabled" if is_enabled else "not authorized")


def test_python_without_extension_loading_gets_the_remedy(python: Path) -> None:
    # Such a Python's connections have no enable_load_extension, like a plain object.
    error = get_error_output(python, "-c", "import sqlite_hopper; sqlite_hopper.load(object())")
    assert "NotSupportedError" in error
    assert "--enable-loadable-sqlite-extensions" in error


@pytest.mark.slow
def test_pip_from_git(tmp_path: Path) -> None:
    check_host([install_python_package(f"git+{GIT_URL}", tmp_path / "venv"), RUN_SQL], tmp_path)


def test_live_windows_example_counts_each_event_twice_and_detects_silence(
    build: Path, tmp_path: Path
) -> None:
    (tmp_path / "build").symlink_to(build)
    lines = run_command("/usr/bin/python3", ROOT / "sql/live_windows.py", cwd=tmp_path).splitlines()
    assert sum(int(line.split()[2]) for line in lines if "events" in line) == 2 * 12
    assert lines[-1].endswith("silent")
