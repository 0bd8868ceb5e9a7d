"""Loads hopper into every connection that Datasette opens, and shows charts as images."""

from __future__ import annotations

import re
import sqlite3
from base64 import b64encode

from datasette import hookimpl
from markupsafe import Markup

from sqlite_hopper._plugin import load_if_supported

_SVG_START = re.compile(r"""<svg\s[^>]*?xmlns=["']http://www\.w3\.org/2000/svg["']""")
_IMAGE = Markup('<img src="data:image/svg+xml;base64,{}" alt="Chart" style="max-width: none">')


@hookimpl
def prepare_connection(conn: sqlite3.Connection) -> None:
    load_if_supported(conn)


@hookimpl
def render_cell(value: object) -> Markup | None:
    """Any cell can claim to be a chart, but the SVG of an <img> runs no script and loads no URL."""
    if isinstance(value, str) and _SVG_START.match(value):
        return _IMAGE.format(b64encode(value.encode(errors="replace")).decode())
    return None
