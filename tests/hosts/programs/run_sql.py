"""run_sql.py DATABASE SQL, with hopper loaded."""

import sqlite3
import sys

import sqlite_hopper

database, sql = sys.argv[1:]
connection = sqlite3.connect(database)
sqlite_hopper.load(connection)
connection.executescript(sql)
connection.close()
