"""Loads hopper into every connection that sqlite-utils opens."""

import sqlite3

from sqlite_utils import hookimpl

from sqlite_hopper._plugin import load_if_supported


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    load_if_supported(conn)
