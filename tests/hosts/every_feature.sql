/* Uses every feature on events(ts, timestamp, host, x, y, y_text, user), and stores the results.
   No number here comes from SQLite's own arithmetic, which differs between its versions. */

CREATE TABLE result_aggregates AS
SELECT host, median(x), mad(x), stddev(x), stddevpop(x), variance(x), var_pop(x),
       percentile(x, 37.5), percentile_cont(x, 0.875), percentile_disc(x, 0.25),
       covar_samp(y, x), covar_pop(y, x), corr(y, x), regr_slope(y, x), regr_intercept(y, x),
       regr_r2(y, x), regr_count(y, x), regr_avgx(y, x), regr_avgy(y, x), regr_sxx(y, x),
       regr_sxy(y, x), regr_syy(y, x), weighted_avg(x, y), skewness(x), kurtosis(x), mode(user),
       arg_min(user, x), arg_max(user, x), first(x, timestamp), last(x, ts),
       stddev_pop(ts), stddev_samp(y_text), stdev(y), var_samp(y)
FROM events GROUP BY host;

CREATE TABLE result_frames AS
SELECT median(x) OVER w, mad(x) OVER w, percentile(x, 90) OVER w, stddev(x) OVER w,
       corr(y, x) OVER w, regr_intercept(y, x) OVER w, kurtosis(x) OVER w, mode(user) OVER w,
       weighted_avg(x, y) OVER w, arg_max(user, x) OVER w, locf(x) OVER w,
       ewma(x, 'alpha=0.3') OVER (PARTITION BY host ORDER BY ts)
FROM events WINDOW w AS (PARTITION BY host ORDER BY ts ROWS 50 PRECEDING);

CREATE TABLE result_scalars AS
SELECT to_number(y_text), to_number('($1,200.50)', '.'), epoch(timestamp),
       local_time(ts, 'America/New_York'), epoch(timestamp, 'format=%Y-%m-%dT%H:%M:%S%z'),
       epoch(substr(timestamp, 1, 19), 'input_timezone=America/Havana'),
       throttle(ts, 2, '1 hour', 3) OVER (ORDER BY ts ROWS UNBOUNDED PRECEDING), hopper_version()
FROM events;

/* Window tables */

CREATE TABLE result_hopping AS
SELECT window_start, window_end, start_epoch, count(*), stddev(x)
FROM events, hopping(events.timestamp, '1 day', '6 hours', 'timezone=Europe/Berlin')
GROUP BY start_epoch;

CREATE TABLE result_grids AS
SELECT window_start, window_end FROM tumbling('2024-03-01', '1 month', 'closed=right')
UNION ALL SELECT window_start, window_end FROM cumulative('2024-03-30', '1 year', '1 month')
UNION ALL SELECT window_start, window_end FROM hopping_range(0.25, 3.5, 1.5, 0.5);

/* One-pass tables and partitions */

CREATE TEMP VIEW series AS SELECT timeseries(ts, x, host) AS packed FROM events;

CREATE TABLE result_hopping_stats AS
SELECT s.*, p1, p99, p999, mad, first, last, increase
FROM series, hopping_stats(packed, '2 days', '1 hour') AS s;

CREATE TABLE result_tumbling_stats AS
SELECT s.*
FROM series, tumbling_stats(packed, '1 day', 'timezone=Australia/Lord_Howe', 'empty=keep') AS s;

CREATE TABLE result_cumulative_stats AS
SELECT s.* FROM series, cumulative_stats(packed, '1 month', '1 day') AS s;

CREATE TABLE result_session_stats AS SELECT s.* FROM series, session_stats(packed, '4 hours') AS s;

CREATE TABLE result_rolling_stats AS
SELECT s.*, p95, mad FROM series, rolling_stats(packed, '3 days', 'align=center') AS s;

CREATE VIRTUAL TABLE temp.by_host
USING window_partition(events, host, 'x:y,avg:sum:median:stddev:skewness');
CREATE TABLE result_partition AS SELECT * FROM by_host;

/* Views */

CREATE VIRTUAL TABLE hopping_report USING hopping_view(
  events, timestamp, '1 day', '6 hours', group_by(host), where(user <> 'user 7'),
  count(*), count(DISTINCT user) AS users, sum(x), avg(x), min(x), max(x), median(x), stddev(x),
  percentile(y, 99) FILTER (WHERE x > 0) AS p99, first(user), last(x), increase(x), mode(user),
  corr(y, x) AS r, skewness(x), weighted_avg(x, y) AS weighted, arg_min(user, x) AS lowest,
  time_weighted_avg(x) AS held, time_weighted_avg(x, 'linear') AS linear, interpolate(x), locf(x),
  rate(x), avg(x) OVER '7 days' AS weekly, sum(x) OFFSET '1 month' AS previous,
  percentile_sketch(x), distinct_sketch(user), timezone='Europe/Berlin', max_gap='6 hours');
CREATE TABLE result_hopping_view AS SELECT * FROM hopping_report;
CREATE TABLE result_called_view AS
SELECT * FROM hopping_report('2 hours', '2 hours', 'empty=keep')
WHERE host = 'wide' AND window_start >= '2024-03-30' AND window_end < '2024-04-02';

CREATE VIRTUAL TABLE temp.cumulative_report USING cumulative_view(
  events, ts, '1 month', '1 day', median(x), variance(x), max(x) OVER unbounded AS peak);
CREATE TABLE result_cumulative_view AS SELECT * FROM cumulative_report;

CREATE VIRTUAL TABLE temp.session_report USING session_view(
  events, ts, '4 hours', group_by(host), count(*), mad(x), kurtosis(x));
CREATE TABLE result_session_view AS SELECT * FROM session_report;

CREATE VIRTUAL TABLE temp.rolling_report USING rolling_view(
  events, ts, '20 rows', group_by(host), median(x), stddev(x), rolling_rank(x), lag(x, 2) AS lagged,
  ewma(x, 'alpha=0.3') AS by_row, ewma(x, 'half_life=5 hours') AS by_time, interpolate(x));
CREATE TABLE result_rolling_view AS SELECT * FROM rolling_report;

/* A columnstore, read by worker threads, with a change that it has not copied */

CREATE VIRTUAL TABLE stored_report USING tumbling_view(
  events, timestamp, '1 day', group_by(host), median(x), stddev(y), count(DISTINCT user) AS users,
  columnstore=on);
PRAGMA threads = 2;
CREATE TABLE result_columnstore AS SELECT * FROM stored_report;
UPDATE events SET x = y WHERE rowid = 100;
CREATE TABLE result_changed_columnstore AS SELECT * FROM stored_report;
INSERT INTO stored_report(hopper_command) VALUES ('refresh');
CREATE TABLE result_refreshed_columnstore AS SELECT * FROM stored_report;
PRAGMA threads = 0;

/* Streams */

CREATE VIRTUAL TABLE temp.plain USING hopping_stream('1 day', '6 hours');
INSERT INTO plain(time, value, key) SELECT ts, x, host FROM events ORDER BY ts;
CREATE TABLE result_hopping_stream AS SELECT * FROM plain_windows;

CREATE VIRTUAL TABLE daily USING tumbling_stream('1 day', group_by(host), count(*), stddev(x),
  corr(y, x) AS r, percentile_sketch(x) AS x_sketch, distinct_sketch(user) AS user_sketch,
  watermark_scope=key, retention='30 days');
INSERT INTO daily(time, host, x, y, user) SELECT ts, host, x, y, user FROM events ORDER BY ts;
CREATE TABLE result_tumbling_stream AS SELECT * FROM daily_windows;
CREATE VIRTUAL TABLE daily_open USING open_windows(daily);
CREATE TABLE result_open_windows AS SELECT * FROM daily_open;

CREATE VIRTUAL TABLE temp.to_date USING cumulative_stream('7 days', '1 day', median(x), mode(user));
INSERT INTO to_date(time, x, user) SELECT timestamp, x, user FROM events ORDER BY ts;
CREATE TABLE result_cumulative_stream AS SELECT * FROM to_date_windows;

CREATE VIRTUAL TABLE temp.visits USING session_stream('4 hours', group_by(host), avg(x), mad(x));
INSERT INTO visits(time, host, x) SELECT ts, host, x FROM events ORDER BY ts;
CREATE TABLE result_session_stream AS SELECT * FROM visits_windows;

/* Sketches, whose bytes are compared too, and charts */

CREATE TABLE result_sketches AS
SELECT host, percentile_sketch(x) AS x_sketch, distinct_sketch(user) AS user_sketch
FROM events GROUP BY host
UNION ALL SELECT 'dense', percentile_sketch(ts), distinct_sketch(y) FROM events
UNION ALL SELECT 'merged', merge_sketches(x_sketch), merge_sketches(user_sketch) FROM daily_windows;

CREATE TABLE result_estimates AS
SELECT estimate_percentile(x_sketch, 1), estimate_percentile(x_sketch, 99),
       estimate_distinct(user_sketch)
FROM result_sketches;

CREATE TABLE result_charts AS
SELECT host, sparkline(timeseries(ts, x)), line_chart(timestamp, x, host, 'timezone=Europe/Berlin')
FROM events GROUP BY host;
