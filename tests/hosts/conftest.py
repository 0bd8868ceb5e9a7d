"""The builds, environments and browser that several tests share."""

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, sync_playwright

pytest.register_assert_rewrite("every_feature", "packages", "report")

import every_feature  # noqa: E402
from commands import (  # noqa: E402
    ROOT,
    build_cmake_project,
    find_single_file,
    get_shell_command,
    run_command,
)
from packages import install_python_package  # noqa: E402


@pytest.fixture(scope="session")
def build() -> Path:
    """The default build, in the directory where tests/run may have left it."""
    return build_cmake_project(ROOT, ROOT / "build", target="hopper_module")


@pytest.fixture(scope="session")
def version(build: Path) -> str:
    shell = get_shell_command(build / "hopper.so")
    return run_command(*shell, ":memory:", "SELECT hopper_version()")


@pytest.fixture(scope="session")
def native_results(build: Path, tmp_path_factory: pytest.TempPathFactory) -> every_feature.Results:
    shell = get_shell_command(build / "hopper.so")
    return every_feature.compute_results(shell, tmp_path_factory.mktemp("native"))


@pytest.fixture(scope="session")
def wheel(build: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A wheel from the objects of `build`, whose configuration is restored afterwards."""
    directory = tmp_path_factory.mktemp("wheel")
    options = ["--wheel", "--no-isolation", f"--config-setting=build-dir={build}"]
    cmake_cache = (build / "CMakeCache.txt").read_text()
    try:
        run_command(sys.executable, "-m", "build", *options, "--outdir", directory, ROOT)
    finally:
        (build / "CMakeCache.txt").write_text(cmake_cache)
        (build / ".skbuild-info.json").unlink(missing_ok=True)
        run_command("cmake", build)
    return find_single_file(directory, "*.whl")


@pytest.fixture(scope="session")
def plugin_python(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A Python that has hopper, Datasette and sqlite-utils."""
    return install_python_package(wheel, tmp_path_factory.mktemp("venv"))


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    chromium = shutil.which("chromium")
    assert chromium, "there is no chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """A tab in headless Chromium. An uncaught JavaScript error fails the test."""
    errors: list[str] = []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert errors == []
