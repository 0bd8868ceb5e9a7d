-- The sum over 4 seconds, advancing by 2, in three forms.
--   sqlite3 < sql/hopping_sum.sql
.load build/hopper
.mode markdown

CREATE TABLE readings(ts INTEGER, value REAL);
INSERT INTO readings VALUES (0, 2), (1, 2), (2, 2), (3, 2), (4, 2), (5, 2), (6, 2), (7, 2);

.print 'A view names the report, and computes it in one pass:'
CREATE VIRTUAL TABLE sums USING hopping_view(readings, ts, 4, 2, from=0, sum(value) AS sum);
SELECT * FROM sums;

.print 'hopping_stats() gives the same without CREATE:'
SELECT window_start, window_end, sum
FROM hopping_stats((SELECT timeseries(ts, value) FROM readings), 4, 2, 'from=0');

.print 'With hopping(), any aggregate works:'
SELECT window_start, window_end, sum(value) AS sum
FROM readings, hopping(readings.ts, 4, 2, 'from=0')
GROUP BY window_start;
