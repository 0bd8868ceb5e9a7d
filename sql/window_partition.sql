-- HGrid247's WindowPartition workflow: from a pipe-delimited file to a flat file, dealer_report.txt.
--   sqlite3 < sql/window_partition.sql
.load build/hopper

.mode list
.import sql/data/dealer_sales.txt sales
CREATE VIRTUAL TABLE report USING window_partition(sales, dealer_id, 'sales,average:sum');

.headers off
.once dealer_report.txt
SELECT emp_name_new, dealer_id_new, sales_new, value FROM report;

.shell cat dealer_report.txt
