"""Views through each interface, on tiny and large tables and on other shapes of input."""

from collections.abc import Iterator
from dataclasses import replace

from columnstore import compare_last_hour, create_columnstore, create_thread_queries
from jobs import DASHBOARD, HOPPING, TUMBLING, Job
from output import Row, convert_to_ns_per_row, format_number
from settings import settings
from streams import compare_day_of_sketches
from tables import Events, Requests, Table
from timing import (
    create_c_timer,
    create_node_timer,
    create_python_timer,
    create_shell_timer,
    measure_best_times,
)
from views import compare_memory, create_view_query


def measure_interfaces(job: Job, table: Table) -> Row:
    """The shell's time includes starting its process and creating the view."""
    query = create_view_query(job, table)
    with create_columnstore(job, table) as database:
        timers = {
            "C": create_c_timer(query),
            "Python": create_python_timer(query),
            "Node": create_node_timer(query),
            "shell": create_shell_timer(query),
            "scan in C": create_c_timer(table.get_scan_query()),
        }
        for name, columnstore_query in create_thread_queries(job, database).items():
            timers[f"columnstore in C, {name}"] = create_c_timer(columnstore_query)
        times = convert_to_ns_per_row(measure_best_times(timers, 0.4), table.row_count)
    cells = {name: format_number(time) for name, time in times.items()}
    return {"View, ns a row": f"{job.name}{table}"} | cells


def run_interfaces_suite() -> Iterator[Row]:
    for row_count in 10, settings.row_count:
        yield measure_interfaces(DASHBOARD, Requests(row_count))
        yield measure_interfaces(HOPPING, Events(row_count))
    yield measure_interfaces(HOPPING, Events(times="text"))
    yield measure_interfaces(HOPPING, Events(order="shuffled"))
    yield measure_interfaces(HOPPING, Events(values="full precision"))
    yield measure_interfaces(HOPPING, Events(key_count=1000))
    # Tumbling windows, since hopping ones would give 60 result rows for each event.
    for key_count in 16, 1000, 100_000:
        yield measure_interfaces(TUMBLING, Events(key_count=key_count))


def run_large_suite() -> Iterator[Row]:
    events, requests = Events(settings.row_count * 10), Requests(settings.row_count * 10)
    yield compare_last_hour()
    yield from compare_day_of_sketches()
    yield from compare_memory(events, requests)
    yield measure_interfaces(DASHBOARD, requests)
    yield measure_interfaces(HOPPING, events)
    yield measure_interfaces(
        TUMBLING, replace(events, order="shuffled", times="text", key_count=100_000)
    )
