-- Irregular readings on a regular grid. max_gap= leaves an outage NULL instead of inventing values.
--   sqlite3 < sql/resample.sql
.load build/hopper
.mode markdown

CREATE TABLE readings(time TEXT, sensor TEXT, celsius REAL);
INSERT INTO readings VALUES
  ('2024-05-01 09:00', 'hall', 20), ('2024-05-01 09:02', 'hall', 21),
  ('2024-05-01 09:18', 'hall', 25), ('2024-05-01 09:33', 'hall', 22),
  ('2024-05-01 10:15', 'hall', 18), ('2024-05-01 10:25', 'hall', 19);

CREATE VIRTUAL TABLE resampled USING tumbling_view(readings, time, '10 minutes', group_by(sensor),
  empty=keep, max_gap='20 minutes', count(*) AS readings, interpolate(celsius) AS at_start,
  locf(celsius) AS at_end, time_weighted_avg(celsius, 'linear') AS average);

SELECT sensor, window_start, readings, round(at_start, 2) AS at_start, at_end,
       round(average, 2) AS average
FROM resampled;
