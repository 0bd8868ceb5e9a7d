-- The hours in which a host sent nothing. The LEFT JOIN brings in hosts that never did.
--   sqlite3 < sql/silent_hosts.sql
.load build/hopper
.mode markdown

.import --csv sql/data/requests.csv requests
CREATE TABLE hosts(name TEXT);
INSERT INTO hosts VALUES ('api'), ('mail'), ('web');

CREATE VIEW host_requests AS SELECT name AS host, time FROM hosts LEFT JOIN requests ON host = name;
CREATE VIRTUAL TABLE hourly USING tumbling_view(host_requests, time, '1 hour', group_by(host),
  empty=keep, count(*));

SELECT host, count(*) AS silent_hours, min(window_start) AS first, max(window_end) AS last
FROM hourly WHERE count = 0 GROUP BY host;
