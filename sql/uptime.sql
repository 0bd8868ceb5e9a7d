-- Daily uptime from a log of state changes. Each state holds until the next, also across days
-- without a row. The time before a service's first row is unknown, and is not counted.
--   sqlite3 < sql/uptime.sql
.load build/hopper
.mode markdown

CREATE TABLE state_changes(time TEXT, service TEXT, state TEXT);
INSERT INTO state_changes VALUES
  ('2024-04-20 12:00', 'api', 'up'),
  ('2024-05-01 22:00', 'api', 'down'), ('2024-05-02 03:00', 'api', 'up'),
  ('2024-05-01 06:00', 'db', 'up'),
  ('2024-05-03 10:00', 'db', 'down'), ('2024-05-03 10:36', 'db', 'up');

CREATE VIRTUAL TABLE daily USING tumbling_view(state_changes, time, '1 day', group_by(service),
  empty=keep, time_weighted_avg(state = 'up') AS uptime,
  count(*) FILTER (WHERE state = 'down') AS outages, last(state) OVER unbounded AS final_state);

SELECT service, window_start AS day, round(100 * uptime, 2) AS percent, outages, final_state
FROM daily('1 day', 'from=2024-05-01', 'to=2024-05-05');
