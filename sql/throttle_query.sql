-- Keeps two log lines for each service and ten-second interval, and drops the rest.
--   sqlite3 < sql/throttle_query.sql
.load build/hopper
.mode markdown

CREATE TABLE log(ts INTEGER, service TEXT, message TEXT);
INSERT INTO log VALUES (0, 'db', 'retry 1'), (1, 'db', 'retry 2'), (2, 'db', 'retry 3'),
                       (3, 'web', 'slow'), (9, 'db', 'retry 4'), (10, 'db', 'gave up');

SELECT ts, service, message
FROM (SELECT *, throttle(ts, 2, '10 seconds')
                OVER (PARTITION BY service ORDER BY ts ROWS UNBOUNDED PRECEDING) AS kept
      FROM log)
WHERE kept ORDER BY ts;
