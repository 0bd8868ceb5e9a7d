"""Running programs, building with CMake, and serving on loopback."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

HOSTS = Path(__file__).resolve().parent
ROOT = HOSTS.parent.parent
GIT_URL = ROOT.as_uri()

Command = Sequence[str | Path]


def run_command(*command: str | Path, cwd: Path | None = None) -> str:
    """The output of a command that must succeed. Its errors go to the test's log."""
    result = subprocess.run(
        command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True, check=False
    )
    assert result.returncode == 0, f"{command[0]} failed:\n{result.stdout[-4000:]}"
    return result.stdout.strip()


def get_error_output(*command: str | Path) -> str:
    """The standard error of a command that must fail."""
    result = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False
    )
    assert result.returncode != 0, result.stdout
    return result.stderr


def call_shell_function(function: str, *arguments: str) -> str:
    """The output of a function from the scripts that download toolchains and libraries."""
    scripts = ["ext/packaging/dependencies.sh", "ext/packaging/cross/debian_downloads.sh"]
    program = "".join(f"source {script}; " for script in scripts) + '"$@"'
    options = ["-euo", "pipefail", "-O", "inherit_errexit"]
    return run_command("bash", *options, "-c", program, "bash", function, *arguments, cwd=ROOT)


def build_cmake_project(source: Path, build: Path, *options: str, target: str = "all") -> Path:
    run_command("cmake", "-G", "Ninja", "-S", source, "-B", build, *options)
    run_command("cmake", "--build", build, "--target", target, "--parallel", str(os.cpu_count()))
    return build


def get_shell_command(module: Path, *launcher: str | Path) -> Command:
    """The shell with a module loaded. `launcher` replaces the installed `sqlite3`."""
    return [*(launcher or ["sqlite3"]), "-bail", "-cmd", f".load '{module}'"]


def find_single_file(directory: Path, pattern: str) -> Path:
    (match,) = directory.glob(pattern)
    return match


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def start_server(*command: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition: Callable[[], bool], timeout_seconds: float = 60) -> None:
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline, f"timed out after {timeout_seconds} seconds"
        time.sleep(0.1)


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
