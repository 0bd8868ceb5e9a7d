"""every_feature.sql, by which the platforms are compared, leaves nothing out."""

import re
from pathlib import Path

from commands import get_shell_command, run_command
from every_feature import SCRIPT, Results

# Only the statements that hopper itself prepares call these.
INTERNAL_NAME = re.compile(r"hopper_internal_\w+|hopper_read_rows")


def test_script_uses_every_function_and_module(build: Path) -> None:
    query = "SELECT name FROM pragma_function_list UNION SELECT name FROM pragma_module_list"
    built_in_names = set(run_command("sqlite3", ":memory:", query).split())
    names = set(run_command(*get_shell_command(build / "hopper.so"), ":memory:", query).split())
    assert "hopping_view" in names - built_in_names
    unused_names = names - built_in_names - set(re.findall(r"(\w+)\(", SCRIPT))
    assert {name for name in unused_names if not INTERNAL_NAME.fullmatch(name)} == set()


def test_every_result_has_rows(native_results: Results) -> None:
    assert len(native_results) == SCRIPT.count("CREATE TABLE result_")
    assert [table for table, rows in native_results.items() if not rows] == []
