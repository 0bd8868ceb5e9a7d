-- Minutes roll up into hours and days, each kept for a limited time. Sketches carry the percentiles
-- and the distinct users after the events are gone.
--   sqlite3 < sql/stream_rollup.sql
.load build/hopper
.mode markdown

CREATE VIRTUAL TABLE minutes USING tumbling_stream('1 minute', group_by(service),
  count(*) AS requests, percentile_sketch(latency) AS latencies, distinct_sketch(user_id) AS users,
  retention='2 hours');
CREATE VIRTUAL TABLE hours USING tumbling_stream('1 hour', group_by(service),
  sum(requests) AS requests, merge_sketches(latencies) AS latencies, merge_sketches(users) AS users,
  retention='1 day');
CREATE VIRTUAL TABLE days USING tumbling_stream('1 day', group_by(service),
  sum(requests) AS requests, merge_sketches(latencies) AS latencies, merge_sketches(users) AS users,
  retention='10 years');

-- The conditions leave out the empty row of a service that has fallen silent.
CREATE TRIGGER minutes_to_hours AFTER INSERT ON minutes_windows WHEN new.requests > 0
BEGIN
  INSERT INTO hours VALUES (new.window_start, new.service, new.requests, new.latencies, new.users);
END;
CREATE TRIGGER hours_to_days AFTER INSERT ON hours_windows WHEN new.requests > 0
BEGIN
  INSERT INTO days VALUES (new.window_start, new.service, new.requests, new.latencies, new.users);
END;

-- Two days of requests, one every 20 seconds, from 90 users.
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 8639)
INSERT INTO minutes(time, service, latency, user_id)
SELECT datetime('2024-05-01', (i * 20) || ' seconds'), 'web', 10 + i * i % 491, i % 90 FROM n;

-- Heartbeats go to the finer stream first.
INSERT INTO minutes(heartbeat) VALUES ('2024-05-03');
INSERT INTO hours(heartbeat) VALUES ('2024-05-03');
INSERT INTO days(heartbeat) VALUES ('2024-05-03');

SELECT window_start AS day, CAST(requests AS INTEGER) AS requests,
       round(estimate_percentile(latencies, 99)) AS p99, estimate_distinct(users) AS users
FROM days_windows;

SELECT (SELECT count(*) FROM minutes_windows) AS minutes_kept,
       (SELECT count(*) FROM hours_windows) AS hours_kept;
