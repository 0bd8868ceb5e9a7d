"""Charts in Chromium: their layout, and their display in Datasette."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import combinations
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import FloatRect, Page

from chart_cases import CHART_QUERIES
from commands import find_free_port, is_listening, run_command, start_server, wait_until
from report import create_database

SCRIPTED_SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"
  onload="top.document.title = 'executed'"><script>top.document.title = 'executed'</script></svg>"""
MARKUP = "<svg onload=\"document.title = 'executed'\"></svg>"
SAVED_QUERIES = {
    "weekly": "SELECT line_chart(window_start, riders, NULL, 'title=Riders') AS chart FROM weeks",
    "untrusted": "SELECT :scripted_svg, :markup",
}


def do_overlap(a: FloatRect, b: FloatRect) -> bool:
    return (
        a["x"] < b["x"] + b["width"]
        and b["x"] < a["x"] + a["width"]
        and a["y"] < b["y"] + b["height"]
        and b["y"] < a["y"] + a["height"]
    )


@pytest.mark.parametrize("font", ["Liberation Sans", "DejaVu Sans"])
def test_no_chart_label_overlaps_or_is_cut_off(build: Path, page: Page, font: str) -> None:
    with closing(sqlite3.connect(":memory:")) as db:
        db.enable_load_extension(True)
        db.load_extension(str(build / "hopper.so"))
        charts = {name: db.execute(query).fetchone()[0] for name, query in CHART_QUERIES.items()}

    for name, svg in charts.items():
        layout = page.evaluate(
            """([svg, font]) => {
              const root = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
              if (root.querySelector("parsererror")) throw new Error(root.textContent);
              root.setAttribute("font-family", font);
              document.body.replaceChildren(root);
              const boxes = [...root.querySelectorAll("text")].map((text) => text.getBBox());
              return {
                width: root.width.baseVal.value,
                height: root.height.baseVal.value,
                boxes: boxes.map(({ x, y, width, height }) => ({ x, y, width, height })),
              };
            }""",
            [svg, font],
        )
        assert layout["boxes"], name
        for box in layout["boxes"]:
            assert 0 <= box["x"] <= layout["width"] - box["width"], name
            assert 0 <= box["y"] <= layout["height"] - box["height"], name
        assert [pair for pair in combinations(layout["boxes"], 2) if do_overlap(*pair)] == [], name


@pytest.fixture(scope="module")
def datasette_url(plugin_python: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    directory = tmp_path_factory.mktemp("datasette")
    database = create_database(directory / "rides.db")
    view = """CREATE VIRTUAL TABLE weeks USING
              hopping_view(rides, timestamp, '7 days', '1 day', median(value) AS riders)"""
    run_command(plugin_python, "-m", "sqlite_utils", "query", database, view)
    metadata = directory / "metadata.json"
    metadata.write_text(json.dumps({"databases": {"rides": {"queries": SAVED_QUERIES}}}))
    port = find_free_port()
    options = [f"--metadata={metadata}", "--host=127.0.0.1", f"--port={port}"]
    options += ["--setting", "sql_time_limit_ms", "30000"]  # for a busy machine
    with start_server(plugin_python, "-m", "datasette", "serve", database, *options):
        wait_until(lambda: is_listening(port))
        yield f"http://127.0.0.1:{port}/rides"


def test_datasette_shows_the_chart_of_a_view(datasette_url: str, page: Page) -> None:
    page.goto(f"{datasette_url}/weekly")
    image = page.locator("td img")
    assert image.evaluate("image => [image.naturalWidth, image.naturalHeight]") == [800, 400]
    svg = image.evaluate("async image => (await fetch(image.src)).text()")
    assert ">Riders<" in svg
    assert ">2015<" in svg


def test_datasette_runs_no_script_of_a_cell(datasette_url: str, page: Page) -> None:
    parameters = urlencode({"scripted_svg": SCRIPTED_SVG, "markup": MARKUP})
    page.goto(f"{datasette_url}/untrusted?{parameters}")
    assert page.locator("td img").evaluate("image => image.naturalWidth") == 9
    assert page.locator("td").last.inner_text() == MARKUP
    assert page.locator("td svg, td script").count() == 0
    assert page.title() != "executed"
