"""Queries whose charts are hard to lay out."""

LONG_NAME = "'eu-west-1/checkout-service/api/v2/orders/confirmation-' || (i % 12)"
WAVE = "50 + 30 * sin(i / 9.0) + i * 7919 % 11"


def build_query(arguments: str, row_count: int) -> str:
    """`arguments` of line_chart may use the row number `i`."""
    return f"""WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s LIMIT {row_count})
               SELECT line_chart({arguments}) FROM s WHERE i < {row_count}"""


def build_time(start: str, step_seconds: float) -> str:
    return f"datetime('{start}', (i * {step_seconds}) || ' seconds')"


HOURS = build_time("2024-12-30 23:00", 3600)
TWELVE_LINES = f"{build_time('2024-05-01', 50)}, i % 12 * 10 + 8 * sin(i / 90.0 + i % 12)"

CHART_QUERIES = {
    "no rows": build_query("i, i", 0),
    "one point": build_query("'2024-05-01 14:05:09', 42, NULL, 'title=One point'", 1),
    "gaps": build_query(
        f"{HOURS}, CASE WHEN i NOT BETWEEN 20 AND 32 OR i = 26 THEN {WAVE} END, 'api'", 60
    ),
    "12 long names": build_query(f"{TWELVE_LINES}, {LONG_NAME}, 'title=Latency, ms'", 600),
    "12 short names": build_query(f"{TWELVE_LINES}, 'host-' || (i % 12)", 600),
    "near 1e-9": build_query(f"{HOURS}, ({WAVE}) * 2e-11", 100),
    "near 1e12": build_query(f"{HOURS}, ({WAVE}) * 2e10", 100),
    "offset of 1e12": build_query(f"i, 1e12 + {WAVE}", 100),
    "a minute": build_query(f"{build_time('2024-05-01 23:59:30', 1)}, {WAVE}", 61),
    "ten years": build_query(f"date('2015-01-01', i || ' days'), i / 50.0 + {WAVE}", 3653),
    "clock change": build_query(
        f"1729976400 + i * 300, {WAVE}, NULL, 'timezone=Europe/Berlin'", 96
    ),
    "microseconds": build_query(f"1714521600000000 + i, {WAVE}, NULL, 'unit=us'", 50),
    "limits": build_query(f"{HOURS}, {WAVE}, NULL, 'y_min=35', 'y_max=77', 'to=2025-01-08'", 100),
    "dense with spikes": build_query(
        "1714521600 + i, 50 + 30 * sin(i / 4e3 + i % 3) + i * i % 11 + (i % 9973 = 9) * 90, i % 3",
        60_000,
    ),
    "markup and scripts": build_query(
        f"{HOURS}, {WAVE} + i % 3 * 9, CASE i % 3 WHEN 0 THEN '<b>R&D</b>' || char(0, 27)"
        " WHEN 1 THEN 'Щучинск Zürich' ELSE 'WWW MMM @@@' END, 'title=</svg><script>' || char(7)",
        90,
    ),
    "narrow": build_query(
        f"{TWELVE_LINES}, {LONG_NAME}, 'width=240', 'height=300', 'title=' || hex(zeroblob(40))",
        600,
    ),
    "smallest": build_query(f"{HOURS}, ({WAVE}) * 1000, NULL, 'width=200', 'height=120'", 30),
}
