"""time_adbc.py DATABASE TABLE: prints the seconds of reading a SQLite table into Arrow."""

import sys
import time

from adbc_driver_sqlite import dbapi

with dbapi.connect(sys.argv[1]) as connection, connection.cursor() as cursor:
    cursor.execute("SELECT 1")
    cursor.fetch_arrow_table()  # Imports pyarrow.
    cursor.adbc_statement.set_options(**{"adbc.sqlite.query.batch_rows": "65536"})
    start = time.perf_counter()
    cursor.execute(f"SELECT * FROM {sys.argv[2]}")
    cursor.fetch_arrow_table()
    print(time.perf_counter() - start)
