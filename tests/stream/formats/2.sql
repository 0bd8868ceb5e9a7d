-- How 2.db was created. The database stays as it is, so that each release is tested against it.
-- The events are enough for each buffer to hold a checkpoint and the records after it.
PRAGMA page_size = 512;

CREATE VIEW log AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
SELECT i / 4 + i / 100 * 10 - i % 3 + 0.25 AS time,
       CASE i % 5 WHEN 0 THEN NULL WHEN 1 THEN 2.5 ELSE 'key' END AS key,
       nullif(i * 7919 % 1013 - 300, 13) / 8.0 AS x, i % 7 AS y
FROM n;

CREATE VIRTUAL TABLE partials USING hopping_stream(200, 100, group_by(key), count(*), count(x),
  avg(x), stddev(x), min(x), first(y), weighted_avg(x, y) AS weighted, corr(x, y) AS correlation,
  kurtosis(x), arg_max(y, x) AS at_max, percentile_sketch(y), distinct_sketch(y),
  watermark_scope=key);
CREATE VIRTUAL TABLE partials_view USING hopping_view(log, time, 200, 100, group_by(key), count(*),
  count(x), avg(x), stddev(x), min(x), first(y), weighted_avg(x, y) AS weighted,
  corr(x, y) AS correlation, kurtosis(x), arg_max(y, x) AS at_max, percentile_sketch(y),
  distinct_sketch(y));
INSERT INTO partials(hopper_command) VALUES ('lateness=3');
INSERT INTO partials SELECT * FROM log;

CREATE VIRTUAL TABLE events
USING cumulative_stream(40, 20, group_by(key), count(*), median(x), mode(y), lateness=3);
CREATE VIRTUAL TABLE events_view
USING cumulative_view(log, time, 40, 20, group_by(key), count(*), median(x), mode(y));
INSERT INTO events SELECT * FROM log;

CREATE VIRTUAL TABLE sessions
USING session_stream(5, group_by(key), count(*), last(x), lateness=3, watermark_scope=key);
CREATE VIRTUAL TABLE sessions_view
USING session_view(log, time, 5, group_by(key), count(*), last(x));
INSERT INTO sessions SELECT time, key, x FROM log;

CREATE VIRTUAL TABLE rollup USING tumbling_stream(1000, count(*), merge_sketches(s) AS sketches);
CREATE VIRTUAL TABLE rollup_view
USING tumbling_view(log, time + 10, 1000, distinct_sketch(y) AS sketches);
INSERT INTO rollup SELECT 1, distinct_sketch(y) FROM log GROUP BY y % 2;

VACUUM;
