-- Disk use 10 minutes after each window's latest event, by a straight line through the window, as
-- Fluent Bit's TIMESERIES_FORECAST gives.
--   sqlite3 < sql/forecast.sql
.load build/hopper
.mode markdown

CREATE TABLE disk(ts INTEGER, used REAL);
INSERT INTO disk VALUES (0, 50), (60, 51), (120, 52), (180, 53), (240, 56), (300, 59), (360, 62);

-- The least-squares line passes through the averages of time and value. from=0 omits the partial
-- window that starts before the first event, and to=300 the one that holds only the last event.
SELECT window_end,
       round(avg(used) + regr_slope(used, ts) * (max(ts) + 600 - avg(ts)), 1) AS forecast
FROM disk, hopping(disk.ts, '4 minutes', '2 minutes', 'from=0', 'to=300')
GROUP BY window_end;
