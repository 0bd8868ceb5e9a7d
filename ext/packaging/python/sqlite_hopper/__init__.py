"""Exact window statistics and hopping time windows for SQLite.

connection = sqlite3.connect("events.db")
sqlite_hopper.load(connection)
"""

import sqlite3
from pathlib import Path

__all__ = ["load", "loadable_path"]


def loadable_path() -> str:
    """The path of the extension's file, for any program that loads SQLite extensions."""
    return str(Path(__file__).with_name("hopper.so"))


def load(connection: sqlite3.Connection) -> None:
    """Add hopper's functions and tables to a connection.

    Extension loading is left enabled or disabled, as it was before the call.
    Raises sqlite3.NotSupportedError if this Python was built without extension loading.
    """
    if not hasattr(connection, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module cannot load extensions; use Python from Debian or "
            "conda-forge, or rebuild yours with --enable-loadable-sqlite-extensions "
            "(for pyenv, put that flag in PYTHON_CONFIGURE_OPTS)"
        )
    # Before Python 3.12, an attempt is the only way to learn whether loading is enabled.
    try:
        connection.load_extension(loadable_path())
        return
    except sqlite3.OperationalError as error:
        if str(error) != "not authorized":
            raise
    connection.enable_load_extension(True)
    try:
        connection.load_extension(loadable_path())
    finally:
        connection.enable_load_extension(False)
