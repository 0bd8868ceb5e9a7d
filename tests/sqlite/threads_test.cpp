#include <future>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/database.h"
#include "support/features.h"

namespace hopper::test {
namespace {

Rows use_every_feature() {
  Database db;
  db.run(kFeatureTables);
  std::string script = "PRAGMA threads = 2;";
  for (const auto& [sql, state_query] : kFeatureWrites) {
    script.append(sql).append(";").append(state_query).append(";");
  }
  for (const std::string_view query : kFeatureQueries) script.append(query).append(";");
  return db.run(script);
}

TEST_CASE("connections on several threads do not disturb each other") {
  // The threads come first, so that they also race to be the first to load hopper and a zone.
  REQUIRE(sqlite3_initialize() == SQLITE_OK);
  std::vector<std::future<Rows>> threads(8);
  for (auto& thread : threads) thread = std::async(std::launch::async, use_every_feature);
  for (auto& thread : threads) thread.wait();
  const Rows expected = use_every_feature();
  for (auto& thread : threads) CHECK(thread.get() == expected);
}

}  // namespace
}  // namespace hopper::test
