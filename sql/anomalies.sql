-- How unusual each request is against the hour before it. closed=left keeps it out of its own
-- baseline. 1.4826 scales the MAD to the standard deviation of normal data.
--   sqlite3 < sql/anomalies.sql
.load build/hopper
.mode markdown

.import --csv sql/data/requests.csv requests

CREATE VIRTUAL TABLE baselines USING rolling_view(requests, time, '1 hour', group_by(host),
  closed=left, count(*), avg(latency), stddev(latency), median(latency), mad(latency));

SELECT host, time, latency,
       round((latency - latency_avg) / latency_stddev, 1) AS by_stddev,
       round((latency - latency_median) / (1.4826 * latency_mad), 1) AS by_mad
FROM baselines
WHERE count >= 10 AND abs(latency - latency_median) > 6 * 1.4826 * latency_mad;
