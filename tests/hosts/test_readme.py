"""The README's two commands, on systems with and without the required tools."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from commands import (
    GIT_URL,
    ROOT,
    call_shell_function,
    get_error_output,
    get_shell_command,
    run_command,
)
from report import check_host

README = (ROOT / "README.md").read_text()


def write_script(path: Path, command: str) -> None:
    path.write_text(f"#!/bin/sh\n{command}\n")
    path.chmod(0o755)


@pytest.mark.parametrize("script", ["ext/bootstrap", "tests/run"])
def test_missing_and_outdated_tools_are_named(script: str, tmp_path: Path) -> None:
    for program in ["dirname", "sort"]:
        (tmp_path / program).symlink_to(f"/usr/bin/{program}")
    write_script(tmp_path / "c++", "echo 'c++ (Debian 12.2.0-14) 12.2.0'")
    assert get_error_output(
        "env", "--unset=CXX", f"PATH={tmp_path}", ROOT / script
    ).splitlines() == [
        f"hopper requires GCC 16 or later, but {tmp_path}/c++ is version 12.2.0",
        "hopper requires CMake 4.4 or later, but there is no cmake on PATH",
    ]


@pytest.fixture
def debian(tmp_path: Path) -> Iterator[Path]:
    """A minimal Debian 12, with sudo, GCC 16 and CMake 4.4."""
    root = tmp_path / "debian"
    mirror = call_shell_function("get_debian_mirror")
    run_command("debootstrap", "--variant=minbase", "--include=sudo", "bookworm", root, mirror)
    packages = ["cmake=4.4", "gxx_linux-64=16"]
    prefix = call_shell_function("install_conda_environment", "required-tools", *packages)
    shutil.copytree(prefix, f"{root}{prefix}", symlinks=True)
    programs = root / "usr/local/bin"
    write_script(programs / "c++", f'exec {prefix}/bin/x86_64-conda-linux-gnu-g++ --sysroot=/ "$@"')
    for program in ["cmake", "ctest"]:
        write_script(programs / program, f'exec {prefix}/bin/{program} "$@"')
    for program in ["ar", "ranlib"]:
        write_script(programs / program, f'exec {prefix}/bin/x86_64-conda-linux-gnu-{program} "$@"')
    yield root
    shutil.rmtree(root)


@pytest.mark.slow
def test_fresh_debian(debian: Path, tmp_path: Path) -> None:
    run_command("git", "clone", "--quiet", GIT_URL, debian / "hopper")
    clean_environment = ["env", "-i", "PATH=/usr/local/bin:/usr/bin:/usr/sbin", "HOME=/root"]
    # conda-forge's programs find their libraries through /proc.
    chroot = ["unshare", "--pid", "--fork", f"--mount-proc={debian}/proc", "chroot", str(debian)]
    report_output, test_output = (
        run_command(*chroot, *clean_environment, "bash", "-ec", f"cd /hopper; {line} 2>&1")
        for line in re.findall(r"^(?:ext/bootstrap|tests/run)[^#\n]*", README, re.MULTILINE)
    )
    assert report_output.endswith((ROOT / "tests/examples/expected/report.txt").read_text().strip())
    assert "100% tests passed" in test_output
    assert "warning:" not in report_output + test_output
    check_host(get_shell_command(debian / "hopper/build/hopper.so"), tmp_path)
