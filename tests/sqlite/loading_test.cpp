#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "support/catch.h"
#include "support/database.h"
#include "support/files.h"

// The table of routines, without the macros that send every call through it.
#define SQLITE_CORE
#include <sqlite3ext.h>

namespace hopper::test {
namespace {

const std::string kLoad = "SELECT load_extension('" HOPPER_MODULE "')";

// SQLite's own median refuses text that stands for a missing value, and the other's is 7.
const std::string kMedian = "SELECT median(column1) FROM (VALUES (' 1'), ('NA'), (2))";

void define_another_median(Database& db) {
  const auto step = [](sqlite3_context*, int, sqlite3_value**) {};
  const auto final = [](sqlite3_context* context) { sqlite3_result_int(context, 7); };
  REQUIRE(sqlite3_create_function(db.handle(), "median", 1, SQLITE_UTF8, nullptr, nullptr, step,
                                  final) == SQLITE_OK);
}

/// The entry point's message for a SQLite that has just enough routines to be rejected.
std::string get_load_error(int (*version_number)()) {
  sqlite3_api_routines routines{};
  routines.libversion_number = version_number;
  routines.libversion = [] { return "3.30.1"; };
  routines.mprintf = sqlite3_mprintf;
  const Database db;
  const auto entry = reinterpret_cast<sqlite3_loadext_entry>(
      dlsym(dlopen(HOPPER_MODULE, RTLD_NOW), "sqlite3_hopper_init"));
  REQUIRE(entry(db.handle(), nullptr, nullptr) == SQLITE_MISUSE);
  char* message = nullptr;
  REQUIRE(entry(db.handle(), &message, &routines) == SQLITE_ERROR);
  std::string text = message;
  sqlite3_free(message);
  return text;
}

TEST_CASE("hopper's own helpers do nothing for other callers") {
  Database db;
  CHECK(db.query_text("SELECT hopper_internal_write(1)") == "NULL");
  CHECK(db.run("SELECT * FROM hopper_internal_collation").empty());
}

TEST_CASE("hopper loads twice, by SQL and by the C API") {
  Database db = Database::bare();
  for (const char method : std::string(GENERATE("ss", "sc", "cs", "cc"))) {
    if (method == 's') db.run(kLoad);
    if (method == 'c') db.load_hopper();
    CHECK(db.query_value(kMedian) == 1.5);
    CHECK(db.query_text("SELECT * FROM tumbling(5, 2)") == "4|6");
    CHECK_THAT(db.query_error_message("SELECT median(1, 2)"),
               contains_substring("wrong number of arguments"));
  }
}

TEST_CASE("a call with the wrong number of arguments shows the signature") {
  const auto [call, signature] = GENERATE(table<std::string, std::string>({
      {"percentile(1)", "percentile(x, percent)"},
      {"median() WHERE 0", "median(x)"},
      {"corr(1) OVER (ROWS 1 PRECEDING)", "corr(y, x)"},
      {"to_number()", "to_number("},
      {"estimate_distinct(1, 2)", "estimate_distinct(sketch)"},
  }));
  CHECK_THAT(Database().query_error_message("SELECT " + call),
             contains_substring("wrong number of arguments; call " + signature));
}

TEST_CASE("loading again leaves a stream's open transaction intact") {
  const TemporaryDirectory directory;
  const std::string copy = directory.path("hopper.so");
  std::filesystem::copy_file(HOPPER_MODULE, copy);
  Database db;
  db.run(R"(CREATE VIRTUAL TABLE s USING tumbling_stream(10);
            BEGIN; INSERT INTO s(time, value) VALUES (1, 1))");
  const std::string method = GENERATE("C API", "SQL", "another file");
  CAPTURE(method);
  if (method == "C API") {
    db.load_hopper();
  } else {
    db.run("SELECT load_extension(?1)", {method == "SQL" ? HOPPER_MODULE : copy});
  }
  // A failed ATTACH resets the schema, which disconnects each table whose module was replaced.
  CHECK(db.query_error_message("ATTACH ?1 AS broken", {copy}) != "no error");
  CHECK(db.query_text(R"(INSERT INTO s(time, value) VALUES (2, 2), (10, 4); COMMIT;
                         SELECT count, sum FROM s_windows)") == "2|3.0");
}

TEST_CASE("hopper takes a name from another extension where SQLite lets it") {
  Database db = Database::bare();
  define_another_median(db);
  CHECK_THAT(db.query_error_message(kLoad),
             contains_substring("another extension defines median()") &&
                 contains_substring("load hopper first"));
  CHECK(db.query_value(kMedian) == 7);
  db.load_hopper();
  CHECK(db.query_value(kMedian) == 1.5);
}

TEST_CASE("a renamed file loads in the shell") {
  const TemporaryDirectory directory;
  std::filesystem::copy_file(HOPPER_MODULE, directory.path("statistics-2.so"));
  CHECK(run_shell(directory, ".load ./statistics-2\nSELECT hopper_version() GLOB '[0-9]*.*.*';") ==
        "1\n");
}

TEST_CASE("an unsupported SQLite gets an error with the reason") {
  CHECK_THAT(get_load_error([] { return 3'030'001; }),
             contains_substring("3.30.1 is too old; use 3.31 or later"));
  CHECK_THAT(get_load_error([] { return 3'031'000; }),
             contains_substring("another copy of SQLite"));
}

}  // namespace
}  // namespace hopper::test
