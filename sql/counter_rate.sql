-- A service's requests a second, from one counter for each pod. Take each pod's rate first and add
-- afterwards: in a sum of the counters, one pod's restart would look like a restart of all.
--   sqlite3 < sql/counter_rate.sql
.load build/hopper
.mode markdown

CREATE TABLE scrapes(ts INTEGER, pod TEXT, total INTEGER);
INSERT INTO scrapes VALUES
  (0, 'a', 1000), (30, 'a', 1300), (60, 'a', 1600), (90, 'a', 1900),
  (120, 'a', 150), (150, 'a', 600), (180, 'a', 900),  -- restarted
  (0, 'b', 500), (45, 'b', 590), (180, 'b', 860);     -- missed several scrapes

-- empty=keep gives a pod its rate also in a minute without a scrape.
CREATE VIRTUAL TABLE pod_rates USING tumbling_view(scrapes, ts, '1 minute', group_by(pod),
  empty=keep, rate(total));

SELECT window_start, count(*) AS pods, sum(total_rate) AS per_second
FROM pod_rates WHERE total_rate NOT NULL GROUP BY window_start;
