"""Feeds a stream on the clock, and prints its windows as they close.

/usr/bin/python3 sql/live_windows.py
"""

import random
import sqlite3
import time

db = sqlite3.connect(":memory:", isolation_level=None)
db.enable_load_extension(True)
db.load_extension("build/hopper")  # With the package: sqlite_hopper.load(db)
db.execute("CREATE VIRTUAL TABLE latency USING hopping_stream(400 ms, 200 ms, stats=count:median)")

for tick in range(30):
    time.sleep(0.05)
    if tick < 12:
        db.execute("INSERT INTO latency(time, value) VALUES ('now', ?)", [random.randint(10, 50)])
    else:
        # The source has fallen silent, and only a heartbeat can close its last windows.
        db.execute("INSERT INTO latency(heartbeat) VALUES ('now')")

    closed = db.execute("SELECT rowid, window_end, count, median FROM latency_windows").fetchall()
    for rowid, end, count, median in closed:
        print(f"{end}: {count} events, median {median}" if count else f"{end}: silent")
        db.execute("DELETE FROM latency_windows WHERE rowid = ?", [rowid])
