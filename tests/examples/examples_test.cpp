// Runs the SQL of the README, docs/ and sql/ in the sqlite3 shell.
//
// A page's `sql` blocks run in order in one session. What a block prints must match the `text`
// block that directly follows it; without one, it must print nothing. What sql/NAME.sql prints
// must match expected/NAME.txt.

#include <algorithm>
#include <filesystem>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "support/catch.h"
#include "support/files.h"

namespace hopper::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> list_files(const std::string& directory, const std::string& extension) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(source_path(directory))) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// Removes what differs between versions of the shell: padding, rules, and how errors start.
std::string normalize_output(const std::string& output) {
  static const std::regex kRule(R"([-|:]*)");
  static const std::regex kPadding(R"( *\| *)");
  static const std::regex kErrorStart(R"(^(Runtime error|Parse error|Error:?) near line \d+:)");
  std::string result;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (std::regex_match(line, kRule)) continue;
    result += std::regex_replace(std::regex_replace(line, kPadding, "|"), kErrorStart, "Error:");
    result += '\n';
  }
  return result;
}

struct Example {
  std::string sql;
  std::string output;
};

std::vector<Example> extract_examples(const fs::path& page) {
  std::vector<Example> examples;
  std::string ignored;
  std::string* block = nullptr;
  bool follows_sql = false;
  std::istringstream lines(read_file(page));
  for (std::string line; std::getline(lines, line);) {
    if (block != nullptr) {
      if (line != "```") *block += line + '\n';
      if (line == "```") block = nullptr;
    } else if (!line.empty()) {
      if (line.starts_with("```")) block = &ignored;
      if (line == "```text" && follows_sql) block = &examples.back().output;
      follows_sql = line == "```sql";
      if (follows_sql) block = &examples.emplace_back().sql;
    }
  }
  return examples;
}

TEST_CASE("the manual's examples print what it shows") {
  std::vector<fs::path> pages = list_files("docs", ".md");
  pages.emplace_back(source_path("README.md"));
  const std::string end_marker = "end-of-example";
  for (const fs::path& page : pages) {
    const std::vector<Example> examples = extract_examples(page);
    std::string script = ".load build/hopper\n.mode markdown\n";
    for (const Example& example : examples) script += example.sql + ".print " + end_marker + "\n";
    const std::string printed = normalize_output(run_shell(TemporaryDirectory(), script));

    std::size_t begin = 0;
    for (const Example& example : examples) {
      INFO(page << '\n' << example.sql);
      const std::size_t end = printed.find(end_marker, begin);
      REQUIRE(end != std::string::npos);
      const std::string output = printed.substr(begin, end - begin);
      CHECK(output == normalize_output(example.output));
      begin = end + end_marker.size() + 1;
    }
  }
}

TEST_CASE("each recipe prints what is expected of it") {
  const fs::path recipe = GENERATE(from_range(list_files("sql", ".sql")));
  INFO(recipe);
  const std::string expected = "tests/examples/expected/" + recipe.stem().string() + ".txt";
  CHECK(normalize_output(run_shell(TemporaryDirectory(), read_file(recipe))) ==
        normalize_output(read_file(source_path(expected))));
}

}  // namespace
}  // namespace hopper::test
