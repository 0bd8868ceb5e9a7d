// Stored sketches: those of each format version, corrupt ones, and those of the wrong kind.

#ifndef XXH_INLINE_ALL
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include <cmath>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

using namespace std::string_literals;

Blob append_checksum(std::string bytes) {
  const std::uint64_t checksum = XXH3_64bits(bytes.data(), bytes.size());
  for (int i = 0; i < 4; ++i) bytes += static_cast<char>(checksum >> (8 * i));
  return {bytes};
}

TEST_CASE("sketches of format 1 are read, and the same values give the same bytes") {
  Database db(source_path("tests/measure/formats/sketches-1.db"), SQLITE_OPEN_READONLY);
  const Rows rows = db.run(R"(
      SELECT name, percentiles = new_percentiles, distinct_values IS new_distinct_values,
             estimate_percentile(percentiles, 90), p90,
             ifnull(estimate_distinct(distinct_values), 0), distinct_count
      FROM (SELECT name, percentile_sketch(x) AS new_percentiles, percentile_disc(x, 0.9) AS p90,
                   distinct_sketch(any_value) AS new_distinct_values,
                   count(DISTINCT any_value) AS distinct_count
            FROM samples GROUP BY name) JOIN sketches USING (name))");
  REQUIRE(rows.size() == 4);
  for (const Row& row : rows) {
    CAPTURE(row[0]);
    CHECK(row[1] == 1);
    CHECK(row[2] == 1);
    CHECK(std::abs(row[3].real() / row[4].real() - 1) < (row[0] == "coarse" ? 0.024 : 0.008));
    CHECK(std::abs(row[5].integer() - row[6].integer()) <= row[6].integer() / 40);
  }
  CHECK(db.query_text(R"(SELECT hex(substr(percentiles, 4, 1)), hex(substr(distinct_values, 4, 1))
                         FROM sketches ORDER BY name)") == "01|; 00|02; 00|01; 00|00");
}

TEST_CASE("a sketch has the bytes that the manual specifies") {
  Database db;
  // The index of 1.0 is 68,737, which is 330,881 buckets after that of -Inf.
  CHECK(db.query_value("SELECT percentile_sketch(column1) FROM (VALUES (1), (1), (1.015625))") ==
        append_checksum("hP\1\0\5\x81\x99\x14\2"s));
  const std::uint64_t hash = XXH3_64bits_withSeed("a", 1, 3);
  CHECK(db.query_value("SELECT distinct_sketch('a')") ==
        append_checksum("hD\1\0"s + std::string(reinterpret_cast<const char*>(&hash), 8)));
}

TEST_CASE("each flipped bit and each truncation of a sketch is an error") {
  Database db;
  const std::string function = GENERATE("percentile_sketch", "distinct_sketch");
  const std::string bytes =
      db.query_value("SELECT " + function + "(column1) FROM (VALUES (-3), (0), (70))").blob().bytes;
  const auto check_rejected = [&](const std::string& corrupt) {
    CHECK_THAT(db.query_error_message("SELECT merge_sketches(?)", {Blob{corrupt}}),
               contains_substring("corrupt") || contains_substring("is not a sketch"));
  };
  for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    std::string corrupt = bytes;
    corrupt[bit / 8] = static_cast<char>(corrupt[bit / 8] ^ (1 << bit % 8));
    check_rejected(corrupt);
  }
  for (std::size_t size = 0; size < bytes.size(); ++size) check_rejected(bytes.substr(0, size));
}

TEST_CASE("an invalid payload is an error even with a valid checksum") {
  const std::string bytes = GENERATE(
      "hP\1\0"s, "hP\1\10\2"s, "hP\1\0\0"s, "hP\1\0\3"s, "hP\1\0\3\1"s, "hP\1\0\3\x81\x80\x20"s,
      "hP\1\0\3\x80\x80\x20\2"s, "hP\1\0\x80\x80\x80\x80\x80\x80\x80\x80\x80\2"s, "hD\1\0"s,
      "hD\1\0short"s, "hD\1\0"s + std::string(std::size_t{129} * 8, 'x'), "hD\1\1\0"s,
      "hD\1\1\x34"s, "hD\1\1\x81\x80\x40"s, "hD\1\2\1"s, "hD\1\2"s + std::string(12'288, '\xFF'),
      "hD\1\2"s + std::string(12'289, '\1'), "hD\1\3\1"s);
  CAPTURE(bytes.substr(0, 20));
  CHECK_THAT(Database().query_error_message("SELECT merge_sketches(?)", {append_checksum(bytes)}),
             contains_substring("merge_sketches: the sketch is corrupt"));
}

TEST_CASE("sketch errors name the cause and the remedy") {
  const auto [call, message] = GENERATE(table<std::string, std::string>({
      {"estimate_distinct(percentile_sketch(1))",
       "is a percentile_sketch; read it with estimate_percentile(sketch, percent)"},
      {"estimate_percentile(distinct_sketch(1), 50)",
       "is a distinct_sketch; read it with estimate_distinct(sketch)"},
      {"estimate_percentile(12.5, 50)", "12.5 is not a sketch; pass the BLOB"},
      {"estimate_percentile(percentile_sketch(1), 101)", "percent 101 is out of range"},
      {"estimate_percentile(percentile_sketch(1), NULL)", "percent NULL is out of range"},
      {"estimate_distinct(x'684402000000000000')", "format version 2"},
      {"percentile_sketch('abc')", "'abc'"},
      {"merge_sketches(s) FROM (SELECT percentile_sketch(1) AS s UNION SELECT distinct_sketch(1))",
       "merge each kind separately"},
  }));
  CHECK_THAT(Database().query_error_message("SELECT " + call), contains_substring(message));
}

}  // namespace
}  // namespace hopper::test
