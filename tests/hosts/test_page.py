"""The page to try hopper on, in Chromium."""

import csv
import io
import statistics
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect

from commands import ROOT, run_command
from report import TAXI_RIDES, check_statistics, group_rides_by_week, read_rides

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page_file() -> Path:
    run_command(ROOT / "ext/packaging/page/build")
    return ROOT / "build-wasm/hopper.html"


@pytest.fixture
def app(page: Page, page_file: Path) -> Iterator[Page]:
    """The page, opened from its file. A request for any other resource fails the test."""
    urls: list[str] = []
    page.context.on("request", lambda request: urls.append(request.url))
    page.goto(page_file.as_uri())
    yield page
    assert [url for url in urls if not url.startswith(("blob:", "data:"))] == [page_file.as_uri()]


def wait_until_idle(app: Page) -> None:
    app.locator("body[aria-busy=false]").wait_for()


def drop_file(app: Page, content: bytes) -> None:
    data_transfer = app.evaluate_handle(
        """(hex) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.fromHex(hex)], "dropped.csv"));
            return dataTransfer;
        }""",
        content.hex(),
    )
    app.dispatch_event("#drop-zone", "drop", {"dataTransfer": data_transfer})
    wait_until_idle(app)


def set_duration(app: Page, label: str, duration: str) -> None:
    app.get_by_label(label).fill(duration)
    app.get_by_label(label).blur()


def run_sql(app: Page, sql: str) -> None:
    app.get_by_label("SQL").fill(sql)
    app.get_by_role("button", name="Run").click()


def read_rows(app: Page) -> list[list[str]]:
    wait_until_idle(app)
    assert app.locator("#error").text_content() == ""
    rows: list[list[str]] = app.locator("tbody tr").evaluate_all(
        "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    )
    return rows


def count_decoded_charts(app: Page) -> int:
    """Fails if the browser cannot decode one of the images."""
    program = "(images) => Promise.all(images.map((image) => image.decode()))"
    return len(app.locator("#charts img").evaluate_all(program))


def test_settings_give_sql_rows_and_charts(app: Page) -> None:
    generated = "\n".join(map(",".join, [("timestamp", "value"), *read_rides()])).encode()
    drop_file(app, TAXI_RIDES.read_bytes() if TAXI_RIDES.exists() else generated)
    set_duration(app, "Window size", "7 days")
    set_duration(app, "Hop", "1 day")
    for index, function in enumerate(["count", "median", "stddev"]):
        if index > 0:
            app.get_by_role("button", name="Add a measure").click()
        app.get_by_label("Function").nth(index).select_option(function)

    rows = read_rows(app)
    assert "hopping_view(" in app.get_by_label("SQL").input_value()
    assert [start for start, *_ in rows] == list(group_rides_by_week())
    for start, _, *measures in rows:
        check_statistics(start, measures)
    assert count_decoded_charts(app) == 3


def test_sample_data_by_key(app: Page) -> None:
    latencies = defaultdict(list)
    for row in csv.DictReader(io.StringIO((ROOT / "sql/data/requests.csv").read_text())):
        if row["latency"].replace(".", "").isdigit():
            latencies[row["host"]].append(float(row["latency"]))

    app.get_by_role("button", name="Use sample data").click()
    app.get_by_role("checkbox", name="host").check()
    app.get_by_label("Column").select_option("latency")
    app.get_by_label("Function").select_option("median")
    set_duration(app, "Window size", "1 year")
    medians = {host: float(median) for host, _, _, median in read_rows(app)}
    assert medians == pytest.approx({host: statistics.median(x) for host, x in latencies.items()})
    assert count_decoded_charts(app) == 1


def test_edited_sql_shows_errors_and_can_be_cancelled(app: Page) -> None:
    drop_file(app, b"time,x\n2024-01-01,1\n2024-01-02,4\n")
    run_sql(app, "SELECT median(time) FROM data")
    wait_until_idle(app)
    expect(app.get_by_role("alert")).to_contain_text("'2024-01-01'")
    run_sql(app, "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT max(i) FROM n")
    run_sql(app, "SELECT median(x) FROM data")
    assert read_rows(app) == [["2.5"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_names_and_values_stay_text(app: Page, encoding: str) -> None:
    markup = "<img src=x onerror=undefinedFunction()>"
    drop_file(app, f'Time;"a ""é"" \'";key\r\n2024-01-01;3;{markup}\r\n'.encode(encoding))
    app.get_by_role("checkbox", name="key").check()
    ((key, _, _, average),) = read_rows(app)
    assert (key, average) == (markup, "3")
    assert count_decoded_charts(app) == 1


def test_malformed_file_names_the_row(app: Page) -> None:
    drop_file(app, b"time,x\n2024-01-01,1\n2024-01-02,1,200\n")
    expect(app.get_by_role("alert")).to_contain_text("row 2: 3 fields, but the header has 2")
