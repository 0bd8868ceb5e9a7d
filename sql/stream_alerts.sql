-- An alert when a source reports too often, and one when it falls silent.
--   sqlite3 < sql/stream_alerts.sql
.load build/hopper
.mode markdown

CREATE VIRTUAL TABLE pings USING tumbling_stream('1 minute', stats=count);
CREATE TABLE alerts(source TEXT, time TEXT, problem TEXT);

CREATE TRIGGER alert AFTER INSERT ON pings_windows WHEN new.count NOT BETWEEN 1 AND 2
BEGIN
  INSERT INTO alerts VALUES (new.key, new.window_end, iif(new.count = 0, 'too rarely', 'too often'));
END;

INSERT INTO pings(time, key) VALUES
  ('2024-05-01 09:00:05', 'pump'), ('2024-05-01 09:00:10', 'valve'), ('2024-05-01 09:01:01', 'pump'),
  ('2024-05-01 09:01:02', 'pump'), ('2024-05-01 09:01:03', 'pump');
INSERT INTO pings(heartbeat) VALUES ('2024-05-01 09:02:00');

SELECT * FROM alerts;
