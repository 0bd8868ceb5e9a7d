-- Multi-window burn-rate alerts for a 99.9% objective. A burn rate is the error ratio divided by the
-- error budget, 0.001. The long window shows that enough budget is spent, and the short one ends the
-- alert soon after the errors end.
--   sqlite3 < sql/burn_rate_alerts.sql
.load build/hopper
.mode markdown

-- Twelve hours at one request a second. One in ten fails from 08:00 to 08:20.
CREATE TABLE requests AS
WITH RECURSIVE seconds(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM seconds WHERE n < 43199)
SELECT datetime('2024-05-01', n || ' seconds') AS time, 'api' AS service,
       CASE WHEN n / 60 BETWEEN 480 AND 499 AND n % 10 = 0 THEN 500 ELSE 200 END AS status
FROM seconds;

CREATE VIRTUAL TABLE errors USING tumbling_view(requests, time, '5 minutes', group_by(service),
  avg(status >= 500) AS ratio_5m,
  avg(status >= 500) OVER '30 minutes' AS ratio_30m,
  avg(status >= 500) OVER '1 hour' AS ratio_1h,
  avg(status >= 500) OVER '6 hours' AS ratio_6h);

-- Of a 30-day budget, a rate of 14.4 spends 2% in an hour, and one of 6 spends 5% in six hours.
SELECT service, window_end, round(ratio_5m / 0.001, 1) AS burn_5m,
       round(ratio_1h / 0.001, 1) AS burn_1h, round(ratio_6h / 0.001, 1) AS burn_6h
FROM errors
WHERE min(ratio_5m, ratio_1h) > 14.4 * 0.001 OR min(ratio_30m, ratio_6h) > 6 * 0.001;
