"""sqlite-utils, with the connections of a Python that was built without extension loading."""

import runpy
import sqlite3
from functools import partial
from typing import NoReturn


class Connection(sqlite3.Connection):
    @property
    def enable_load_extension(self) -> NoReturn:
        raise AttributeError("enable_load_extension")


sqlite3.connect = partial(sqlite3.connect, factory=Connection)  # type: ignore[assignment]
runpy.run_module("sqlite_utils", run_name="__main__")
