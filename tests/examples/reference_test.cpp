// The manual lists all that hopper registers, each name in the table for its kind.

#include <algorithm>
#include <regex>
#include <sstream>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

namespace hopper::test {
namespace {

/// The table rows of a page, or of its section with this heading.
std::string read_table_rows(const std::string& page, const std::string& heading = "") {
  std::string rows;
  bool is_selected = heading.empty();
  std::istringstream lines(read_file(source_path("docs/" + page)));
  for (std::string line; std::getline(lines, line);) {
    if (!heading.empty() && line.starts_with("## ")) is_selected = line == "## " + heading;
    if (is_selected && line.starts_with('|')) rows += line + '\n';
  }
  return rows;
}

std::string get_first_cells(const std::string& rows) {
  return std::regex_replace(rows, std::regex(R"(\|([^|]*)\|.*)"), "$1");
}

/// The results of `sql` that a connection without hopper lacks.
Rows list_added_names(const std::string& sql) {
  const Rows others = Database::bare().run(sql);
  Rows names = Database().run(sql + " AND name NOT GLOB 'hopper_internal_*'");
  std::erase_if(names, [&others](const Row& name) { return std::ranges::contains(others, name); });
  return names;
}

TEST_CASE("the manual lists every function") {
  const std::string listed =
      get_first_cells(read_table_rows("reference.md", "Functions") +
                      read_table_rows("measures.md") + read_table_rows("sketches.md"));
  const Rows names =
      list_added_names("SELECT DISTINCT name FROM pragma_function_list WHERE NOT builtin");
  CHECK(names.size() > 50);
  for (const Row& name : names) CHECK_THAT(listed, contains_substring("`" + name[0].text() + "("));
}

TEST_CASE("the reference lists every table") {
  const std::string listed = get_first_cells(read_table_rows("reference.md", "Tables"));
  const Rows names =
      list_added_names("SELECT name FROM pragma_module_list WHERE name NOT GLOB 'pragma_*'");
  CHECK(names.size() == 20);
  for (const Row& name : names) CHECK_THAT(listed, contains_substring("`" + name[0].text() + "("));
}

TEST_CASE("the reference lists every column") {
  Database db;
  db.run(
      "CREATE VIRTUAL TABLE s USING tumbling_stream(1, rejects=keep); CREATE TABLE t(ts);"
      "CREATE VIRTUAL TABLE v USING tumbling_view(t, ts, 1)");
  const std::string listed = read_table_rows("reference.md", "Tables") +
                             get_first_cells(read_table_rows("reference.md", "Columns"));
  const Rows columns =
      db.run(R"(SELECT name FROM pragma_table_xinfo(?)
                                 WHERE name NOT LIKE 'hopper argument%' AND name NOT GLOB 'p[0-9]*')",
             {GENERATE("hopping", "hopping_stats", "rolling_stats", "s", "s_rejects", "v")});
  CHECK(columns.size() >= 4);
  for (const Row& column : columns)
    CHECK_THAT(listed, contains_substring("`" + column[0].text() + "`"));
}

TEST_CASE("the reference lists every option") {
  const std::string message = Database().query_error_message(
      GENERATE("SELECT epoch(1, 'x')", "SELECT * FROM hopping_stats(NULL, 1, 1, 'x')",
               "CREATE TABLE t(ts); CREATE VIRTUAL TABLE v USING rolling_view(t, ts, 1, x=1)",
               "CREATE VIRTUAL TABLE s USING tumbling_stream(1, x=1)"));
  const std::string listed = get_first_cells(read_table_rows("reference.md", "Options"));
  const std::string names = message.substr(message.find("the options are"));
  const std::regex option(R"(\w+=)");
  for (std::sregex_iterator it(names.begin(), names.end(), option), end; it != end; ++it) {
    CHECK_THAT(listed, contains_substring("`" + it->str() + "`"));
  }
}

}  // namespace
}  // namespace hopper::test
