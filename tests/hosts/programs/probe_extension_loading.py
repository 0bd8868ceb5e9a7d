"""probe_extension_loading.py True|False: sets extension loading, loads hopper, and probes it."""

import sqlite3
import sys

import sqlite_hopper

connection = sqlite3.connect(":memory:")
connection.enable_load_extension(sys.argv[1] == "True")
sqlite_hopper.load(connection)
connection.execute("SELECT hopper_version()").fetchall()
try:
    connection.execute("SELECT load_extension('./missing')")
except sqlite3.OperationalError as error:
    print("enabled" if "missing" in str(error) else error)
