"""hopper in a SQLite that is built for musl, the C library of Alpine Linux."""

import os
from pathlib import Path

import pytest

from commands import ROOT, call_shell_function, get_shell_command, run_command
from every_feature import Results, check_platform
from packages import check_module, cross_build

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def sqlite() -> Path:
    """The directory of a sqlite3 shell and a libsqlite3.so for musl."""
    cache = "create_cached_directory"
    source = call_shell_function(cache, "sqlite-source", "generate_sqlite_amalgamation")
    return Path(call_shell_function(cache, "sqlite-musl", "build_sqlite_for_musl", source))


@pytest.fixture(scope="module")
def musl_build(sqlite: Path) -> Path:
    catch2 = call_shell_function(
        "create_cached_directory", "catch2", "unpack_debian_packages", "amd64", "catch2"
    )
    return cross_build(
        "musl",
        "-DHOPPER_BUILD_TESTS=ON",
        f"-DCMAKE_PREFIX_PATH={catch2}/usr",
        f"-DSQLite3_LIBRARY={sqlite}/libsqlite3.so",
    )


def test_same_bits(musl_build: Path, sqlite: Path, native_results: Results, tmp_path: Path) -> None:
    module = musl_build / "hopper.so"
    check_module(module)
    assert "ld-musl" in run_command("readelf", "--program-headers", sqlite / "sqlite3")
    check_platform(get_shell_command(module, sqlite / "sqlite3"), native_results, tmp_path)


def test_suite(musl_build: Path, sqlite: Path) -> None:
    options = ["--output-on-failure", "--no-tests=error", f"--parallel={os.cpu_count()}"]
    path = f"PATH={sqlite}:{os.environ['PATH']}"
    run_command("env", path, "ctest", "--test-dir", musl_build, *options, cwd=ROOT)
