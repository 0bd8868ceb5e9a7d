-- Candles with a volume-weighted price, then Bollinger bands and the drawdown of their closes.
--   sqlite3 < sql/candles.sql
.load build/hopper
.mode markdown

CREATE TABLE trades(time TEXT, symbol TEXT, price REAL, volume INTEGER);
INSERT INTO trades VALUES
  ('2024-05-01 09:30:01', 'XYZ', 10.0, 100), ('2024-05-01 09:30:20', 'XYZ', 10.5, 300),
  ('2024-05-01 09:30:41', 'XYZ', 9.75, 200), ('2024-05-01 09:30:59', 'XYZ', 10.25, 400),
  ('2024-05-01 09:31:30', 'XYZ', 11.0, 100), ('2024-05-01 09:31:05', 'XYZ', 10.75, 100),
  ('2024-05-01 09:32:10', 'XYZ', 10.5, 500), ('2024-05-01 09:34:45', 'XYZ', 9.9, 200);

CREATE VIRTUAL TABLE candles USING tumbling_view(trades, time, '1 minute', group_by(symbol),
  first(price) AS open, max(price) AS high, min(price) AS low, last(price) AS close,
  sum(volume) AS volume, weighted_avg(price, volume) AS vwap);

SELECT symbol, window_start, open, high, low, close, volume, vwap FROM candles;

CREATE VIEW closes AS SELECT symbol, window_start, close FROM candles;

-- Bands usually span '20 rows'.
CREATE VIRTUAL TABLE bands USING rolling_view(closes, window_start, '3 rows', group_by(symbol),
  avg(close) AS middle, stddevpop(close) AS deviation, max(close) OVER unbounded AS peak);

SELECT symbol, window_start, close, round(middle - 2 * deviation, 2) AS lower_band,
       round(middle + 2 * deviation, 2) AS upper_band,
       round(100 * (close / peak - 1), 1) AS drawdown_percent
FROM bands;
