-- Each sale beside the statistics of its dealer. The nine rows are the sample of HGrid247's
-- WindowPartition guide.
--   sqlite3 < sql/dealer_statistics.sql
.load build/hopper

CREATE TABLE sales(emp_name TEXT, dealer_id INTEGER, sales REAL);
.separator |
.import --skip 1 sql/data/dealer_sales.txt sales
.mode markdown

SELECT emp_name, dealer_id, sales,
       avg(sales) OVER dealer AS average,
       median(sales) OVER dealer AS median,
       round(stddev(sales) OVER dealer, 2) AS stddev,
       round(stddevpop(sales) OVER dealer, 2) AS stddevpop
FROM sales
WINDOW dealer AS (PARTITION BY dealer_id)
ORDER BY dealer_id, sales;
