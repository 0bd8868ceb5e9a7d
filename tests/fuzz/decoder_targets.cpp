// The targets for binary and stored formats.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <format>
#include <optional>
#include <span>
#include <string>

#include "fuzz/edits.h"
#include "fuzz/targets.h"
#include "measure/sketch_format.h"
#include "series/series_format.h"
#include "support/byte_writer.h"
#include "support/bytes.h"
#include "support/hash.h"

namespace hopper::fuzz {
namespace {

constexpr std::size_t kMaxFieldCount = 40;

/// The bytes of the BLOB among `samples` that the first field selects, with the others as edits.
std::string edit_sample(const Fields& samples, const Fields& fields) {
  const std::string& sample = samples[parse_index(fields[0], samples.size())];
  return apply_edits(sample.substr(1), std::span(fields).subspan(1));
}

std::string encode_checksum(std::string_view bytes) {
  std::string checksum;
  append_fixed(checksum, hash_bytes(bytes));
  return checksum;
}

/// Updates the checksums in the columnstore of `v` after a change to one of its BLOBs, so that the
/// decoders behind them are reached. A block's checksum is in the directory, the directory's in the
/// manifest and v_row_groups, and the manifest's at its own end.
void repair_checksums(Connection& db, CellChange change) {
  for (const std::string table : {"v_columnstore", "v_manifest"}) {
    const std::string old_checksum = encode_checksum(change.old_value.substr(1));
    const std::string new_checksum = encode_checksum(change.new_value.substr(1));
    db.query("UPDATE v_row_groups SET checksum = ?2 WHERE checksum = ?1",
             {std::format("#{}", load<std::int64_t>(old_checksum.data())),
              std::format("#{}", load<std::int64_t>(new_checksum.data()))});
    for (const std::string& blob : db.query("SELECT data FROM " + table)) {
      if (!blob.contains(old_checksum)) continue;
      change = {blob, blob};
      change.new_value.replace(blob.find(old_checksum), old_checksum.size(), new_checksum);
      db.query(std::format("UPDATE {} SET data = ?2 WHERE data = ?1", table),
               {change.old_value, change.new_value});
    }
  }
  std::string manifest = db.query("SELECT data FROM v_manifest").at(0).substr(1);
  manifest.resize(manifest.size() - std::min(manifest.size(), sizeof(std::uint64_t)));
  db.query("UPDATE v_manifest SET data = ?1", {"&" + manifest + encode_checksum(manifest)});
}

}  // namespace

Results fuzz_series(std::string_view input) {
  static Connection db;
  static const Fields kSamples = db.query(R"(
      SELECT timeseries(column1, column2, column3)
      FROM (VALUES (1, 1, 'a'), (2.5, 1e999, 'a'), (9, NULL, 7), (1e6, -3, x'00'), (3, 0.5, NULL))
      UNION ALL
      SELECT timeseries(column1, column2)
      FROM (VALUES ('2024-01-05', 1), ('2024-02-05 10:00', 2), ('2024-02-05T10:00:00.5Z', 3)))");
  // The header holds the total length, which must be right for the decoder to go on.
  static const std::size_t kLengthOffset = [] {
    const std::uint64_t length = kSamples[0].size() - 1;
    return kSamples[0].find(reinterpret_cast<const char*>(&length), 1, sizeof length) - 1;
  }();

  std::string series = edit_sample(kSamples, split_fields(input, kMaxFieldCount));
  if (const std::uint64_t length = series.size(); length >= kSeriesHeaderSize) {
    std::memcpy(&series.at(kLengthOffset), &length, sizeof length);
  }
  const Fields parameters{"&" + series};
  return {db.execute("SELECT *, mad, increase FROM hopping_stats(?1, 9, 2)", parameters),
          db.execute("SELECT sparkline(?1)", parameters),
          db.execute("SELECT * FROM tumbling_stats(?1, '1 month', 'timezone=Asia/Gaza', "
                     "'empty=keep') LIMIT 9",
                     parameters),
          db.execute("SELECT * FROM session_stats(?1, 5)", parameters),
          db.execute("SELECT *, p9, mad FROM rolling_stats(?1, '9 rows')", parameters)};
}

Results fuzz_sketches(std::string_view input) {
  constexpr std::size_t kChecksumSize = 4;
  static Connection db(R"(
      CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 6000)
      SELECT i FROM n)");
  static const Fields kSamples = [] {
    Fields samples;
    for (const char* count : {"#3", "#200", "#6000"}) {
      const Fields sketches = db.query(
          "SELECT percentile_sketch(i - 1), distinct_sketch(i) FROM (SELECT i FROM t LIMIT ?1)",
          {count});
      samples.insert(samples.end(), sketches.begin(), sketches.end());
    }
    return samples;
  }();

  const Fields fields = split_fields(input, kMaxFieldCount);
  std::string sketch = edit_sample(kSamples, fields);
  sketch.resize(sketch.size() - std::min(sketch.size(), kChecksumSize));
  finish_sketch(sketch);
  const Fields parameters{"&" + sketch, kSamples[parse_index(fields[0], kSamples.size())]};
  const Result merged =
      db.execute("SELECT merge_sketches(column1) FROM (VALUES (?1), (?2), (?1))", parameters);
  if (merged) db.query("SELECT merge_sketches(?1)", *merged);
  return {merged, db.execute("SELECT estimate_percentile(?1, 50)", parameters),
          db.execute("SELECT estimate_distinct(?1)", parameters)};
}

Results fuzz_stream_storage(std::string_view input) {
  static const Connection kIntact(R"(
      CREATE VIRTUAL TABLE plain USING hopping_stream(6, 2, lateness=1, rejects=keep);
      CREATE VIRTUAL TABLE events USING hopping_stream(6, 2, group_by(key), median(value),
        count(DISTINCT value) AS n, mode(value), watermark_scope=key);
      CREATE VIRTUAL TABLE partials USING cumulative_stream(12, 2, group_by(key), count(*),
        stddev(value), last(value), kurtosis(value), corr(value, other) AS r,
        arg_max(other, value) AS top, distinct_sketch(value), percentile_sketch(value));
      CREATE VIRTUAL TABLE sessions USING session_stream(9, group_by(key), sum(value));
      CREATE VIRTUAL TABLE months USING tumbling_stream(1 month, 'timezone=Asia/Gaza');
      CREATE VIEW source(time, value, key) AS VALUES (1, 1, 'a'), (4, 2.5, 7), (9, 3, 'a');
      INSERT INTO plain(time, value, key) SELECT * FROM source;
      INSERT INTO events(time, value, key) SELECT * FROM source;
      INSERT INTO partials(time, value, key, other) SELECT *, time FROM source;
      INSERT INTO sessions(time, value, key) SELECT * FROM source;
      INSERT INTO months(time, value) VALUES ('2024-01-05', 1), ('2024-02-05', 2))");
  static const Fields kStreams{"events", "months", "partials", "plain", "sessions"};

  const Fields fields = split_fields(input, kMaxFieldCount);
  const std::string& stream = fields[0];
  if (!std::ranges::contains(kStreams, stream)) return {};
  Connection db(kIntact);
  if (!corrupt_cell(db, stream, std::span(fields).subspan(1))) return {};

  const Fields times =
      stream == "months" ? Fields{"2024-02-06", "2024-09-01"} : Fields{"#10", "#40"};
  const Result opened =
      db.execute(std::format("CREATE VIRTUAL TABLE temp.open USING open_windows(main.{})", stream));
  return {opened ? db.execute("SELECT * FROM open") : opened, db.execute("SELECT * FROM " + stream),
          db.execute(std::format("INSERT INTO {}(time, value) VALUES (?1, 1)", stream), times),
          db.execute(std::format("INSERT INTO {}(heartbeat) VALUES (?2)", stream), times)};
}

Results fuzz_columnstore(std::string_view input) {
  static const Connection kIntact(R"(
      CREATE TABLE t(id INTEGER PRIMARY KEY, time, key, value, label);
      WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 24)
      INSERT INTO t SELECT i, i * 3, i % 3, nullif(i, 5) / 10.0, 'x' || (i % 5) FROM n;
      CREATE VIRTUAL TABLE v USING tumbling_view(t, time, 20, group_by(key), median(value),
        sum(value / 7) AS total, count(DISTINCT label) AS labels, columnstore=on))");
  static const Fields kExpectedRows = Connection(kIntact).query("SELECT * FROM v");

  Connection db(kIntact);
  const std::optional<CellChange> change =
      corrupt_cell(db, "v", split_fields(input, kMaxFieldCount));
  if (!change) return {};
  const Result rows = db.execute("SELECT * FROM v");
  if (rows && *rows != kExpectedRows) report_finding("a corrupt columnstore changed the rows");
  if (change->old_value.starts_with('&') && change->new_value.starts_with('&')) {
    repair_checksums(db, *change);
  }
  // Other rows are legitimate now, and prove that the edited bytes were decoded.
  const Result repaired_rows = Connection(db).execute("SELECT * FROM v");
  const bool has_other_rows = repaired_rows && *repaired_rows != kExpectedRows;
  return {rows, has_other_rows ? std::unexpected("other rows") : repaired_rows};
}

}  // namespace hopper::fuzz
