"""Times the headline jobs on every engine, and draws docs/speed.svg."""

from collections.abc import Iterator

from columnstore import create_columnstore, create_thread_queries
from jobs import Job
from output import Row, format_number
from peers import PEER_NAMES, benchmark_engines, peer_seconds
from settings import ROOT
from views import HEADLINE_JOBS, create_view_query, get_base_table

HOPPER_FORMS = {
    "threads = 2": "hopper columnstore, 2 threads",
    "threads = 0": "hopper columnstore",
    "view": "hopper view",
}
PASS_COUNT = 4
# These are legible on light and dark pages.
HOPPER_COLOR, PEER_COLOR, TEXT_COLOR = "#2f7ed8", "#8c959f", "#747a83"
# In pixels.
PANEL_WIDTH, PANEL_HEIGHT, LABEL_WIDTH, MAX_BAR_WIDTH, BAR_PITCH, HEADER_HEIGHT = (
    410,
    150,
    190,
    165,
    18,
    36,
)


def measure_headline_jobs() -> dict[Job, dict[str, float]]:
    """Each engine's best of several passes: a shared machine can be slow for minutes."""
    best_times: dict[Job, dict[str, float]] = {job: {} for job in HEADLINE_JOBS}
    for _ in range(PASS_COUNT):
        peer_seconds.clear()
        for job, times in best_times.items():
            table = get_base_table(job)
            with create_columnstore(job, table) as database:
                queries = create_thread_queries(job, database)
                queries["view"] = create_view_query(job, table)
                for engine, time in benchmark_engines(job, table, queries).items():
                    times[engine] = min(time, times.get(engine, time))
    return best_times


def draw_panel(index: int, title: str, times: dict[str, float]) -> Iterator[str]:
    x, y = index % 2 * PANEL_WIDTH, HEADER_HEIGHT + index // 2 * PANEL_HEIGHT
    yield f'<g transform="translate({x} {y})">'
    yield f'<text x="10" y="16" font-size="13" font-weight="bold">{title.capitalize()}</text>'
    for row, (engine, time) in enumerate(times.items()):
        top = 26 + row * BAR_PITCH
        width = MAX_BAR_WIDTH * time / max(times.values())
        color = HOPPER_COLOR if engine in HOPPER_FORMS else PEER_COLOR
        label = HOPPER_FORMS.get(engine, engine)
        yield f'<text x="{LABEL_WIDTH - 6}" y="{top + 11}" text-anchor="end">{label}</text>'
        yield f'<rect x="{LABEL_WIDTH}" y="{top}" width="{width:.1f}" height="13" fill="{color}"/>'
        yield f'<text x="{LABEL_WIDTH + width + 5:.0f}" y="{top + 11}">{format_number(time)}</text>'
    yield "</g>"


def draw_speed_chart() -> Iterator[Row]:
    width = 2 * PANEL_WIDTH
    height = HEADER_HEIGHT + (len(HEADLINE_JOBS) + 1) // 2 * PANEL_HEIGHT - BAR_PITCH
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="Arial,Helvetica,sans-serif" font-size="12"'
        f' fill="{TEXT_COLOR}">',
        '<text x="10" y="20" font-size="15"><tspan font-weight="bold">Nanoseconds a row.</tspan>'
        " Shorter is faster. The peers have two threads and the rows in memory.</text>",
    ]
    engines = (*HOPPER_FORMS, *PEER_NAMES)
    for index, (job, best_times) in enumerate(measure_headline_jobs().items()):
        times = {engine: best_times[engine] for engine in engines if engine in best_times}
        elements += draw_panel(index, job.name, times)
        yield {"Job, ns a row": job.name} | {
            HOPPER_FORMS.get(engine, engine): format_number(times[engine])
            if engine in times
            else ""
            for engine in engines
        }
    (ROOT / "docs/speed.svg").write_text("\n".join([*elements, "</svg>\n"]))
