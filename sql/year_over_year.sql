-- Each month against the same month last year. The current month is left out, because a part of a
-- month would be compared with a whole one. A program binds :today.
--   sqlite3 < sql/year_over_year.sql
.load build/hopper
.mode markdown

CREATE TABLE sales(day TEXT, amount REAL);
INSERT INTO sales VALUES
  ('2023-01-12', 100), ('2023-03-03', 80), ('2023-03-28', 120), ('2023-04-05', 50),
  ('2023-04-25', 250), ('2024-01-20', 110), ('2024-02-29', 90), ('2024-03-15', 150),
  ('2024-04-08', 70);
.parameter set :today "'2024-04-10'"

CREATE VIRTUAL TABLE monthly USING tumbling_view(sales, day, '1 month', empty=keep,
  sum(amount) AS this_year, sum(amount) OFFSET '1 year' AS last_year);

SELECT window_start AS month, this_year, last_year,
       round(100 * (this_year / last_year - 1), 1) AS change_percent
FROM monthly
WHERE start_epoch >= epoch(date(:today, 'start of year')) AND end_epoch <= epoch(:today);

-- The current month, against the same days of that month last year.
CREATE VIRTUAL TABLE month_to_date USING cumulative_view(sales, day, '1 month', '1 day',
  sum(amount) AS this_year, sum(amount) OFFSET '1 year' AS last_year);

SELECT window_start AS month, window_end AS before, this_year, last_year
FROM month_to_date WHERE end_epoch = epoch(:today);
