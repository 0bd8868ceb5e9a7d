-- One host's last 24 hours, with a row for every window. A program binds the two parameters.
--   sqlite3 < sql/dashboard.sql
.load build/hopper
.mode markdown

.import --csv sql/data/requests.csv requests
.parameter set :host api
.parameter set :now "'2024-03-31 03:00:00'"

CREATE VIRTUAL TABLE latencies USING tumbling_view(requests, time, '1 hour', group_by(host),
  empty=keep, count(*), percentile(latency, 95) AS p95);

SELECT window_start, count, round(p95, 3) AS p95,
       round(locf(p95) OVER (ORDER BY start_epoch), 3) AS p95_filled
FROM latencies('1 hour', 'from=' || datetime(:now, '-24 hours'), 'to=' || :now)
WHERE host = :host;

SELECT sparkline(timeseries(time, latency), 12) AS latency
FROM requests WHERE host = :host AND time >= datetime(:now, '-24 hours');
