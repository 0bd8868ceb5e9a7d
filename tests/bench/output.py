"""The benchmark's output: Markdown tables."""

from collections.abc import Iterable
from typing import TypeVar

Name = TypeVar("Name")
Row = dict[str, str]
"""Cells by column name."""


def print_rows(rows: Iterable[Row]) -> None:
    """Prints each row as soon as it is measured, and starts a table where the columns change."""
    columns: list[str] = []
    for row in rows:
        if list(row) != columns:
            columns = list(row)
            print("\n|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
        print("|", " | ".join(row.values()), "|", flush=True)


def format_number(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.2g}"


def format_ratio(ratio: float, max_ratio: float | None = None) -> str:
    return f"{ratio:.2f}x" + (" **missed**" if max_ratio and ratio > max_ratio else "")


def convert_to_ns_per_row(seconds: dict[Name, float], row_count: int) -> dict[Name, float]:
    return {name: time * 1e9 / row_count for name, time in seconds.items()}


def compare_costs(
    job: str,
    cost: float,
    reference: str,
    reference_cost: float,
    *,
    min_speedup: float | None = None,
    max_ratio: float | None = None,
    unit: str = "ns a row",
) -> Row:
    """hopper's cost beside another, both in `unit`, and whether it meets a target."""
    ratio = cost / reference_cost
    result, target = f"{ratio:.2f}x the cost", ""
    if max_ratio is not None:
        target = f"at most {max_ratio:g}x" + (": **missed**" if ratio > max_ratio else "")
    elif min_speedup is not None:
        result = f"{1 / ratio:.2f}x as fast"
        target = f"at least {min_speedup:g}x" + (": **missed**" if ratio * min_speedup > 1 else "")
    elif ratio < 1:
        result = f"{1 / ratio:.2f}x as fast"
    return {
        "Job": job,
        "Against": reference,
        "hopper : other": f"{format_number(cost)} : {format_number(reference_cost)} {unit}",
        "Ratio": result,
        "Target": target,
    }
