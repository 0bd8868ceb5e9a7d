"""Other compilers, processors and C libraries give the same bits as GCC on x86-64."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from commands import (
    ROOT,
    Command,
    build_cmake_project,
    call_shell_function,
    get_shell_command,
    run_command,
)
from every_feature import Results, check_platform
from packages import ENTRY_POINTS, check_module, cross_build

pytestmark = pytest.mark.slow


def get_minimum_glibc(module: Path) -> tuple[int, ...]:
    versions = re.findall(r"GLIBC_([\d.]+)", run_command("readelf", "--version-info", module))
    return max(tuple(map(int, version.split("."))) for version in versions)


def test_clang(native_results: Results, tmp_path: Path) -> None:
    toolchain = f"--toolchain={ROOT}/ext/packaging/cmake/clang.cmake"
    module = build_cmake_project(ROOT, ROOT / "build-clang", toolchain) / "hopper.so"
    check_module(module)
    check_platform(get_shell_command(module), native_results, tmp_path)


def test_arm64(native_results: Results, tmp_path: Path) -> None:
    module = cross_build("arm64") / "hopper.so"
    check_module(module)
    assert get_minimum_glibc(module) <= (2, 17)

    packages = ["libc6", "libreadline8", "libsqlite3-0", "libtinfo6", "sqlite3", "zlib1g"]
    root = call_shell_function(
        "create_cached_directory", "debian-arm64", "unpack_debian_packages", "arm64", *packages
    )
    qemu = ["qemu-aarch64", "-L", root, f"{root}/usr/bin/sqlite3"]
    check_platform(get_shell_command(module, *qemu), native_results, tmp_path)


def test_glibc_of_the_default_build(build: Path) -> None:
    assert get_minimum_glibc(build / "hopper.so") <= (2, 36)


def test_glibc_2_17(native_results: Results, tmp_path: Path) -> None:
    module = cross_build("glibc-2.17") / "hopper.so"
    check_module(module)
    assert get_minimum_glibc(module) <= (2, 17)

    packages = ["sysroot_linux-64=2.17", "sqlite"]
    prefix = Path(call_shell_function("install_conda_environment", "glibc-2.17", *packages))
    glibc = prefix / "x86_64-conda-linux-gnu/sysroot/lib64"
    loader: Command = [glibc / "ld-linux-x86-64.so.2", "--library-path", glibc]
    shell = get_shell_command(module, *loader, prefix / "bin/sqlite3")
    check_platform(shell, native_results, tmp_path)


@pytest.fixture
def wine(tmp_path: Path) -> Iterator[Command]:
    prefix = tmp_path / "wine"
    # Windows has no zone database, so TZDIR names one.
    variables = [f"WINEPREFIX={prefix}", "WINEDEBUG=-all", r"TZDIR=Z:\usr\share\zoneinfo"]
    disable_add_ons = "WINEDLLOVERRIDES=mscoree,mshtml="  # which Wine would offer to download
    yield ["env", *variables, disable_add_ons, "wine"]
    run_command("env", *variables, "wineserver", "--wait")
    shutil.rmtree(prefix, ignore_errors=True)


def test_windows(native_results: Results, wine: Command, tmp_path: Path) -> None:
    module = cross_build("windows") / "hopper.dll"
    headers = run_command("llvm-readobj-22", "--coff-imports", "--coff-exports", module)
    libraries = re.findall(r"Import {\s+Name: (\S+)", headers)
    assert {name for name in libraries if not name.startswith("api-ms-win-")} == {"KERNEL32.dll"}
    assert re.findall(r"Export {\s+Ordinal: \d+\s+Name: (\S+)", headers) == ENTRY_POINTS

    prefix = call_shell_function(
        "install_conda_environment", "sqlite-windows", "--platform=win-64", "sqlite"
    )
    shell = get_shell_command(module, *wine, f"{prefix}/Library/bin/sqlite3.exe")
    check_platform(shell, native_results, tmp_path)


@pytest.mark.parametrize("processor", ["arm64", "x86_64"])
def test_macos_links(processor: str) -> None:
    module = cross_build(f"macos-{processor}") / "hopper.dylib"
    assert f"Mach-O 64-bit {processor} dynamically linked" in run_command("file", module)
    _, _, *libraries = run_command("llvm-otool-22", "-L", module).splitlines()
    assert [line.split()[0] for line in libraries] == ["/usr/lib/libSystem.B.dylib"]
    symbols = run_command("llvm-nm-22", "--extern-only", "--defined-only", "-j", module).split()
    assert {f"_{name}" for name in ENTRY_POINTS} <= set(symbols)
