-- Each trade with the nearest earlier quote of its symbol, if that is at most a minute old. Both
-- tables go into one timeline, in which locf fills the trades' rows. This needs no index.
--   sqlite3 < sql/as_of_join.sql
.load build/hopper
.mode markdown

CREATE TABLE quotes(time TEXT, symbol TEXT, bid REAL);
INSERT INTO quotes VALUES
  ('2024-05-01 09:30:00', 'ABC', 5.0), ('2024-05-01 09:30:00', 'XYZ', 10.0),
  ('2024-05-01 09:30:20', 'XYZ', 10.25), ('2024-05-01 09:30:50', 'XYZ', 10.5);
CREATE TABLE trades(id INTEGER PRIMARY KEY, time TEXT, symbol TEXT);
INSERT INTO trades VALUES
  (1, '2024-05-01 09:30:10', 'ABC'), (2, '2024-05-01 09:30:20', 'XYZ'),
  (3, '2024-05-01 09:30:49', 'XYZ'), (4, '2024-05-01 09:35:00', 'XYZ');

CREATE VIEW timeline AS
SELECT time, symbol, NULL AS trade_id, bid FROM quotes
UNION ALL
SELECT time, symbol, id, NULL FROM trades;

CREATE VIRTUAL TABLE filled USING rolling_view(timeline, time, '1 row', group_by(symbol),
  max_gap='1 minute', locf(bid) AS last_bid);

SELECT trade_id, time, symbol, last_bid FROM filled WHERE trade_id NOT NULL ORDER BY trade_id;
