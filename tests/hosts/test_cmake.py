"""hopper for the shell and for C: installed, unpacked, or fetched from git."""

from pathlib import Path

import pytest

from commands import (
    GIT_URL,
    HOSTS,
    ROOT,
    build_cmake_project,
    find_single_file,
    get_shell_command,
    run_command,
)
from packages import check_contents
from report import check_host


def check_consumer(project: str, directory: Path, *options: str) -> None:
    disable_catch2 = "-DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON"
    build = build_cmake_project(
        HOSTS / "programs" / project, directory / "consumer", disable_catch2, *options
    )
    check_host([build / "run_sql"], directory)
    check_host(get_shell_command(build / "renamed.so"), directory)


def check_prefix(prefix: Path, version: str, directory: Path) -> None:
    check_contents(prefix)
    check_consumer(
        "find_package", directory, f"-DCMAKE_PREFIX_PATH={prefix}", f"-DHOPPER_VERSION={version}"
    )
    assert f"hopper_DIR:PATH={prefix}/" in (directory / "consumer/CMakeCache.txt").read_text()


def test_module_is_under_3_mb(build: Path) -> None:
    assert (build / "hopper.so").stat().st_size < 3_000_000


def test_install(build: Path, version: str, tmp_path: Path) -> None:
    run_command("cmake", "--install", build, "--prefix", tmp_path / "prefix")
    check_prefix(tmp_path / "prefix", version, tmp_path)


def test_archive(build: Path, version: str, tmp_path: Path) -> None:
    run_command("cpack", "-G", "TGZ", "-B", tmp_path / "package", cwd=build)
    run_command("tar", "-xf", find_single_file(tmp_path / "package", "*.tar.gz"), "-C", tmp_path)
    check_prefix(find_single_file(tmp_path, f"sqlite-hopper-{version}-*"), version, tmp_path)


def test_deb(build: Path, version: str, tmp_path: Path) -> None:
    run_command("cpack", "-G", "DEB", "-B", tmp_path / "package", cwd=build)
    deb = find_single_file(tmp_path / "package", "*.deb")
    assert run_command("dpkg-deb", "--field", deb, "Version") == version
    run_command("dpkg-deb", "--extract", deb, tmp_path / "root")
    check_prefix(tmp_path / "root/usr", version, tmp_path)


@pytest.mark.slow
def test_fetch_content_from_git(tmp_path: Path) -> None:
    commit = run_command("git", "rev-parse", "HEAD", cwd=ROOT)
    check_consumer(
        "fetch_content", tmp_path, f"-DHOPPER_URL={GIT_URL}", f"-DHOPPER_COMMIT={commit}"
    )
