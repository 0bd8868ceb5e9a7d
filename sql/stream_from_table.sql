-- A stream on an existing table: its history first, and then each new row.
--   sqlite3 < sql/stream_from_table.sql
.load build/hopper
.mode markdown

.import --csv sql/data/requests.csv requests

-- One transaction, so that no row slips in between the history and the trigger.
BEGIN;
CREATE VIRTUAL TABLE live USING hopping_stream('2 hours', '1 hour', stats=count:p95, rejects=keep);
INSERT INTO live(time, value, key) SELECT time, latency, host FROM requests ORDER BY epoch(time);
CREATE TRIGGER feed AFTER INSERT ON requests
BEGIN
  INSERT INTO live(time, value, key) VALUES (new.time, new.latency, new.host);
END;
COMMIT;

INSERT INTO requests VALUES ('2024-03-31 03:00:07', 'web', 21.5);

SELECT key AS host, window_end, count, round(p95, 3) AS p95 FROM live_windows
WHERE window_end >= '2024-03-31 02:00:00';
