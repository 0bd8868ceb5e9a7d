"""What every installed package must contain, and Python environments to install into."""

import re
import sys
from pathlib import Path

from commands import ROOT, find_single_file, run_command

C_LIBRARY = re.compile(r"(libc|libm|libpthread|ld-linux[\w-]*)\.so(\.\d)?")
ENTRY_POINTS = ["sqlite3_extension_init", "sqlite3_hopper_init"]


def check_module(module: Path) -> None:
    """The module needs only the C library, and exports only the entry points."""
    needed = re.findall(r"Shared library: \[(.*)\]", run_command("readelf", "--dynamic", module))
    assert needed
    assert [name for name in needed if not C_LIBRARY.fullmatch(name)] == []
    exported = run_command("nm", "--dynamic", "--defined-only", "--format=just-symbols", module)
    assert exported.split() == ENTRY_POINTS


def check_contents(directory: Path) -> None:
    check_module(find_single_file(directory, "**/hopper.so"))
    assert (
        find_single_file(directory, "**/NOTICES.txt").read_text()
        == (ROOT / "ext/NOTICES.txt").read_text()
    )


def install_python_package(
    package: str | Path, directory: Path, *, is_isolated: bool = False
) -> Path:
    """Installs into a new virtual environment, and gives its Python.

    An isolated environment has only Debian's Python. Any other also has the tools of tools.sh.
    """
    if is_isolated:
        run_command("/usr/bin/python3", "-m", "venv", "--without-pip", directory)
    else:
        run_command(
            sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", directory
        )
    python = directory / "bin/python"
    pip = [sys.executable, "-m", "pip", "--python", str(python)]
    run_command(*pip, "install", "--no-index", "--no-build-isolation", package)
    return python


def cross_build(platform: str, *options: str) -> Path:
    """Builds hopper for `platform`, and gives the build directory."""
    run_command(ROOT / "ext/packaging/cross/build", platform, *options)
    return ROOT / f"build-{platform}"
