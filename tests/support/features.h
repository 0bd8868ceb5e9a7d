// One small use of each SQL feature, for the tests that run them all under one condition.
// No result depends on the order in which SQLite scans a table.
#pragma once

#include <array>
#include <string_view>

namespace hopper::test {

/// The tables that the features use.
constexpr const char* kFeatureTables = R"(
    CREATE TABLE t(ts INTEGER, day TEXT, host TEXT, v REAL);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 70)
    INSERT INTO t SELECT 1711800000 + i * 37 % 71 * 600, datetime(1711800000 + i * 600, 'unixepoch'),
                         CASE WHEN i % 9 THEN 'a host in Zürich' END,
                         CASE i WHEN 5 THEN NULL WHEN 60 THEN 1e200 ELSE i * i % 23 + 0.5 END FROM n;
    CREATE VIEW series AS SELECT timeseries(ts, v, host) AS s FROM t;
    CREATE VIRTUAL TABLE report USING window_partition(t, host, 'v,median:sum:mad');
    CREATE VIRTUAL TABLE live USING hopping_stream('2 hours', '1 hour', lateness='1 hour',
                                                   rejects=keep);
    INSERT INTO live(time, value, key) SELECT day, v, host FROM t ORDER BY rowid LIMIT 20;
    CREATE VIEW typed AS SELECT rowid AS id, host COLLATE NOCASE AS host, CAST(v AS TEXT) AS v FROM t
                         WHERE rowid <= 20;
    CREATE VIRTUAL TABLE typed_report USING window_partition(typed, host, 'v,mode:skewness');
    CREATE VIRTUAL TABLE hops USING hopping_view(t, ts, '4h', '2h', group_by(host), count(*),
        median(v), avg(v > 9) AS ratio, count(DISTINCT v) AS kinds, last(day), rate(v));
    CREATE VIRTUAL TABLE sessions USING session_view(t, day, '15m', where(v < 20), sum(v), mode(v));
    CREATE VIRTUAL TABLE rolls USING rolling_view(t, day, '5 rows', group_by(host), stddev(v),
        max(v) OVER '2h' AS peak);
    CREATE VIRTUAL TABLE partials USING cumulative_stream('2h', '1h', group_by(host), sum(v),
                                                          last(v), retention='2h');
    CREATE VIRTUAL TABLE visits USING session_stream('25m', group_by(host), median(v),
                                                     count(DISTINCT v) AS kinds, watermark_scope=key);
    CREATE VIRTUAL TABLE open_partials USING open_windows(partials);
    CREATE VIRTUAL TABLE open_visits USING open_windows(visits);
    INSERT INTO partials(time, host, v) SELECT day, host, v FROM t ORDER BY rowid LIMIT 12;
    INSERT INTO visits(time, host, v) SELECT day, host, v FROM t ORDER BY rowid LIMIT 12;
    CREATE TABLE logs(id INTEGER PRIMARY KEY, day TEXT, host TEXT, v REAL);
    INSERT INTO logs SELECT rowid, day, host, v FROM t WHERE rowid <= 30;
    CREATE VIRTUAL TABLE stored USING tumbling_view(logs, day, '2h', group_by(host), median(v),
                                                    first(day), columnstore=on);
    INSERT INTO logs SELECT rowid, day, host, v FROM t WHERE rowid BETWEEN 31 AND 35;)";

constexpr auto kFeatureQueries = std::to_array<std::string_view>({
    "SELECT median(v), percentile(v, 9), mad(v), stddev(v), corr(v, ts) FROM t GROUP BY host",
    "SELECT median(v) OVER w, mad(v) OVER w, variance(v) OVER w, regr_intercept(v, ts) OVER w "
    "FROM t WINDOW w AS (ORDER BY day ROWS 60 PRECEDING)",
    "SELECT window_start, end_epoch FROM t, hopping(t.ts, '1 hour', '30m') WHERE t.rowid < 5",
    "SELECT window_start FROM t, tumbling(t.day, '1 day', 'timezone=Europe/Berlin', "
    "'input_timezone=UTC') WHERE t.rowid < 9",
    "SELECT * FROM cumulative('Mar 31 2024', '1 quarter', '1 month')",
    "SELECT * FROM hopping_range(1, 9, 4, 2)",
    "SELECT *, p90, mad, increase FROM hopping_stats((SELECT s FROM series), '4h', '1h')",
    "SELECT key, median, mad "
    "FROM tumbling_stats((SELECT timeseries(day, v, host) FROM t), '1 day', 'empty=keep')",
    "SELECT max FROM cumulative_stats((SELECT timeseries(ts / 7.0, v) FROM t), 8000, 2000)",
    "SELECT window_end, last FROM session_stats((SELECT s FROM series), 700)",
    "SELECT time, median, stddev FROM rolling_stats((SELECT s FROM series), '9 rows')",
    "SELECT * FROM report",
    "SELECT v_median FROM report WHERE host = 'a host in Zürich'",
    "SELECT t.rowid, p.value FROM t LEFT JOIN typed_report AS p ON p.id = t.rowid",
    "SELECT rowid > 0, id FROM typed_report WHERE host IN ('A HOST IN Zürich', 'b')",
    "SELECT * FROM hops",
    "SELECT v_median FROM hops('1h', '1h', 'empty=keep') WHERE host = 'a host in Zürich' "
    "AND start_epoch >= 1711830000",
    "SELECT t.rowid, count FROM t JOIN hops ON hops.start_epoch = t.ts",
    "SELECT * FROM sessions",
    "SELECT * FROM rolls",
    "SELECT * FROM stored",
    "SELECT * FROM live",
    "SELECT * FROM open_partials",
    "SELECT * FROM open_visits",
    "SELECT mode(v), kurtosis(v), arg_max(day, ts), first(host, day), weighted_avg(v, ts) FROM t",
    "SELECT estimate_percentile(percentile_sketch(v), 50), distinct_sketch(host) FROM t",
    "SELECT line_chart(day, v, host) FROM t WHERE rowid < 9",
    "SELECT throttle(day, 2, '1 hour', 2) OVER (ORDER BY day ROWS UNBOUNDED PRECEDING) FROM t",
    "SELECT locf(host) OVER (ORDER BY day) FROM t",
    "SELECT sparkline(s, 20), hopper_version() FROM series",
    "SELECT to_number('1.234.567.890.123.456,5', ','), epoch('03/04/2024', 'format=%d/%m/%Y'), "
    "local_time('2024-03-31T01:30Z', 'America/New_York')",
});

struct FeatureWrite {
  const char* sql;          ///< One transaction.
  const char* state_query;  ///< All that it changes.
};

constexpr const char* kLiveState =
    "SELECT * FROM live; SELECT * FROM live_windows; SELECT * FROM live_rejects";

constexpr auto kFeatureWrites = std::to_array<FeatureWrite>({
    // Closes some windows and rejects some events.
    {"INSERT INTO live(time, value, key) SELECT day, v, host FROM t ORDER BY rowid LIMIT 22 OFFSET "
     "11",
     kLiveState},
    // SQLite keeps no statement journal for single-row inserts.
    {R"(BEGIN; INSERT INTO live(time, value) VALUES ('2024-03-30 18:30', 1);
        INSERT INTO live(time, value) VALUES ('2024-03-30 21:00', 2); COMMIT)",
     kLiveState},
    {"INSERT INTO partials(time, host, v) SELECT day, host, v FROM t ORDER BY rowid LIMIT 14 "
     "OFFSET 12",
     "SELECT * FROM open_partials; SELECT * FROM partials_windows"},
    {"INSERT INTO visits(time, host, v) SELECT day, host, v FROM t ORDER BY rowid LIMIT 7 OFFSET "
     "16",
     "SELECT * FROM visits; SELECT * FROM visits_windows"},
    {R"(BEGIN; UPDATE logs SET v = -v WHERE id = 2;
        INSERT INTO stored(hopper_command) VALUES ('refresh'); COMMIT)",
     "SELECT * FROM stored; SELECT sum(row_count) FROM stored_row_groups"},
});

}  // namespace hopper::test
