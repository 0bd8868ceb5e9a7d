#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

TEST_CASE("locf gives the last value of the frame that is not NULL, in its own type") {
  const auto query_filled_values = [](const std::string& frame) {
    return Database().query_text(
        "WITH t(i, x) AS (VALUES (1, NULL), (2, 'a'), (3, NULL), (4, NULL), (5, 2.5), (6, x'01'))"
        "SELECT quote(locf(x) OVER (ORDER BY i " +
        frame + ")) FROM t");
  };
  CHECK(query_filled_values("") == "NULL; 'a'; 'a'; 'a'; 2.5; X'01'");
  CHECK(query_filled_values("ROWS 1 PRECEDING") == "NULL; 'a'; 'a'; NULL; 2.5; X'01'");
  CHECK(query_filled_values("ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING") ==
        "NULL; NULL; 'a'; 'a'; NULL; 2.5");
}

}  // namespace
}  // namespace hopper::test
