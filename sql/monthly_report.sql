-- Orders stored in UTC, reported by the months of New York, and month to date.
--   sqlite3 < sql/monthly_report.sql
.load build/hopper
.mode markdown

CREATE TABLE orders(placed TEXT, amount REAL);
INSERT INTO orders VALUES
  ('2024-01-15 17:00:00', 120), ('2024-02-01 03:30:00', 80),  -- still January in New York
  ('2024-03-30 14:00:00', 45), ('2024-04-01 03:59:00', 15), ('2024-04-01 04:00:00', 200);

CREATE VIRTUAL TABLE monthly USING tumbling_view(orders, placed, '1 month',
  timezone='America/New_York', input_timezone=UTC, empty=keep,
  count(*), sum(amount) AS sum, median(amount) AS median);

SELECT window_start AS month, count, sum, median FROM monthly;

CREATE VIRTUAL TABLE month_to_date USING cumulative_view(orders, placed, '1 month', '1 day',
  timezone='America/New_York', input_timezone=UTC, sum(amount) AS sum);

SELECT window_start AS month, window_end AS before, sum
FROM month_to_date WHERE window_start = '2024-03-01';
