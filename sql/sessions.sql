-- Visits: a user's clicks with no gap of more than 30 minutes between them.
--   sqlite3 < sql/sessions.sql
.load build/hopper
.mode markdown

CREATE TABLE clicks(user TEXT, time TEXT, page TEXT);
INSERT INTO clicks VALUES
  ('a', '2024-05-01 09:00', '/'), ('a', '2024-05-01 09:20', '/docs'),
  ('a', '2024-05-01 09:50', '/pricing'), ('b', '2024-05-01 09:05', '/blog'),
  ('a', '2024-05-01 14:00', '/docs'), ('a', '2024-05-01 14:05', '/');

CREATE VIRTUAL TABLE visits USING session_view(clicks, time, '30 minutes', group_by(user),
  count(*) AS clicks, first(page) AS entry_page, last(page) AS exit_page);

-- A session ends one gap after its last click.
SELECT user, window_start AS began, clicks, (end_epoch - start_epoch) / 60 - 30 AS minutes,
       entry_page, exit_page
FROM visits;
