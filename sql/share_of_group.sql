-- Each sale as a share of its dealer's total, and against the dealer's median.
--   sqlite3 < sql/share_of_group.sql
.load build/hopper

.mode list
.import sql/data/dealer_sales.txt sales
.mode markdown
CREATE VIRTUAL TABLE report USING window_partition(sales, dealer_id, 'sales,sum:median');

SELECT emp_name, dealer_id, round(100 * sales_new / sales_sum, 1) AS percent,
       sales_new - sales_median AS above_median
FROM report;
