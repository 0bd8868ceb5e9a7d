-- A histogram and the top three for each window. Both are a count by key, since a key can be any
-- expression.
--   sqlite3 < sql/histogram_and_top.sql
.load build/hopper
.mode markdown

.import --csv sql/data/requests.csv requests

CREATE VIRTUAL TABLE histogram USING tumbling_view(requests, time, '3 hours',
  group_by(min(CAST(latency / 20 AS INTEGER) * 20, 60) AS from_ms), count(*));

SELECT window_start, from_ms, count, printf('%.*c', (count + 1) / 2, '#') AS bar
FROM histogram ORDER BY start_epoch, from_ms;

CREATE TABLE visits(time TEXT, page TEXT);
INSERT INTO visits VALUES
  ('2024-05-01 09:01', '/'), ('2024-05-01 09:02', '/docs'), ('2024-05-01 09:10', '/'),
  ('2024-05-01 09:15', '/pricing'), ('2024-05-01 09:20', '/docs'), ('2024-05-01 09:30', '/'),
  ('2024-05-01 09:45', '/blog'), ('2024-05-01 10:05', '/blog'), ('2024-05-01 10:06', '/blog'),
  ('2024-05-01 10:30', '/');

CREATE VIRTUAL TABLE pages USING tumbling_view(visits, time, '1 hour', group_by(page), count(*));

SELECT window_start, rank, page, count
FROM (SELECT *, row_number() OVER (PARTITION BY start_epoch ORDER BY count DESC, page) AS rank
      FROM pages)
WHERE rank <= 3;
