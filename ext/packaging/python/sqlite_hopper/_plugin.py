"""What the plugins share."""

import sqlite3
import warnings

from sqlite_hopper import load


def load_if_supported(connection: sqlite3.Connection) -> None:
    """Load hopper, or warn: commands that do not use hopper must work on any Python."""
    try:
        load(connection)
    except sqlite3.NotSupportedError as error:
        warnings.warn(f"hopper is not loaded: {error}", RuntimeWarning, stacklevel=2)
