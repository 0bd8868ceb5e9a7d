-- Latency for each host over two hours, every hour, straight from a CSV file.
--   sqlite3 < sql/report.sql
.load build/hopper
.mode markdown

.import --csv sql/data/requests.csv requests

CREATE VIRTUAL TABLE report USING hopping_view(
  requests, time, '2 hours', '1 hour', group_by(host),
  count(*), median(latency) AS median, stddev(latency) AS stddev, max(latency) AS max);

SELECT host, window_start, window_end, count,
       round(median, 2) AS median, round(stddev, 1) AS stddev, max
FROM report;
