-- Throttling as rows arrive: the rule of throttle(ts, 1, '10 seconds', 2), as a trigger.
-- The table holds only kept rows, so counting them is the whole state.
--   sqlite3 < sql/throttle_inserts.sql
.load build/hopper
.mode markdown

CREATE TABLE log(ts INTEGER, service TEXT, message TEXT);
CREATE INDEX recent ON log(service, ts);

CREATE TRIGGER limit_rate BEFORE INSERT ON log
WHEN (SELECT count(*) FROM log
      WHERE service = new.service
        AND ts >= (SELECT min(window_start) FROM hopping(new.ts, '20 seconds', '10 seconds'))) >= 2
BEGIN
  SELECT RAISE(IGNORE);
END;

INSERT INTO log VALUES (0, 'db', 'retry 1'), (1, 'db', 'retry 2'), (2, 'db', 'retry 3'),
                       (3, 'web', 'slow'), (10, 'db', 'retry 4'), (20, 'db', 'gave up');

SELECT * FROM log;
