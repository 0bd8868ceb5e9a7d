// Values as the shell's .import leaves them, and to_number.

#include <cmath>
#include <regex>
#include <string>

#include "support/catch.h"
#include "support/database.h"

namespace hopper::test {
namespace {

TEST_CASE("numeric text is a number") {
  Database db;
  const auto read_value = [&db](const std::string& text) {
    return db.query_value("SELECT median(?)", {text});
  };
  CHECK(read_value(" 12.5\t\r") == Cell(12.5));
  CHECK(read_value("\xC2\xA0+1e3\xC2\xA0") == Cell(1000.0));
  CHECK(read_value("−5") == Cell(-5.0));
  CHECK(read_value(".5") == Cell(0.5));
  CHECK(read_value("007") == Cell(7.0));
  CHECK(read_value("-0.0") == Cell(0.0));
  CHECK(read_value("-Infinity") == Cell(-HUGE_VAL));
  CHECK(read_value("inf") == Cell(HUGE_VAL));
  CHECK(read_value("-1e999") == Cell(-HUGE_VAL));
  CHECK(read_value("1e-999") == Cell(0.0));
  CHECK(read_value("0." + std::string(400, '0') + "1") == Cell(0.0));
  for (const char* missing :
       {"", "  ", "NA", "n/a", "nAn", "Null", "None", "#N/A", " NaT", "\\N", "<NA>"})
    CHECK(read_value(missing).is_null());
}

TEST_CASE("any other value is an error that points to to_number") {
  Database db;
  for (const Cell& value : Row{"12 ms", "0x10", "1,5", "1,234", "+-1", "nil", "-nan", Blob{"1"}}) {
    CAPTURE(value);
    CHECK_THAT(db.query_error_message("SELECT stddev(?)", {value}),
               contains_substring("stddev: value") && contains_substring("to_number"));
  }
}

TEST_CASE("a long value is shortened between characters") {
  std::string text = "x";
  for (int i = 0; i < 100; ++i) text += "é";
  CHECK_THAT(Database().query_error_message("SELECT median(?)", {text}),
             contains_substring("é...'"));
}

TEST_CASE("to_number makes NULL of what is no number") {
  Database db;
  CHECK(
      db.query_text("SELECT to_number(' 12 '), to_number('12.0'), to_number(3), to_number(2.5)") ==
      "12|12.0|3|2.5");
  CHECK(db.query_text(
            "SELECT to_number('slow'), to_number('a, b'), to_number(x'31'), to_number(NULL)") ==
        "NULL|NULL|NULL|NULL");
  CHECK_THAT(db.query_error_message("SELECT to_number('1.234,5')"),
             contains_substring("name its decimal mark"));
  CHECK_THAT(db.query_error_message("SELECT to_number('1', ';')"),
             contains_substring("use '.' or ','"));
}

TEST_CASE("to_number reads thousands separators once it knows the decimal mark") {
  Database db;
  const auto read_value = [&db](const char* text, const char* mark) {
    return db.query_text("SELECT to_number(?, ?)", {text, mark});
  };
  CHECK(read_value("-1.234.567,5", ",") == "-1234567.5");
  CHECK(read_value("−1 234,5", ",") == "-1234.5");
  CHECK(read_value("1\xE2\x80\xAF"
                   "234",
                   ",") == "1234");
  CHECK(read_value("1,5e3", ",") == "1500.0");
  CHECK(read_value("1'234.5", ".") == "1234.5");
  CHECK(read_value("1’234", ".") == "1234");
  CHECK(read_value("+12,34,567", ".") == "1234567");
  CHECK(read_value("n/a", ".") == "NULL");
  for (const char* text : {"1.5", "1.2345", ".234", "1.2.345", "1,2,3", "1,234.5", "0.375",
                           "2048.125", "012.345", "1 234.567"}) {
    CHECK(read_value(text, ",") == "NULL");
  }
}

TEST_CASE("to_number reads money and percentages") {
  const auto [text, mark, expected] = GENERATE(table<std::string, std::string, Cell>({
      {"$1,200.50", ".", 1200.5},
      {"-$5", "", -5},
      {"$-5", "", -5},
      {"$.50", "", 0.5},
      {"£5", "", 5},
      {"－３８．６", "", -38.6},
      {"￥１，２００", ".", 1200},
      {"\u20135.5", "", -5.5},
      {"12,50\u00A0€", ",", 12.5},
      {"75.50 NOK", "", 75.5},
      {"75.50 nok", "", 75.5},
      {"CHF 1'020.-", ".", 1020.0},
      {"R$ 1.200,50", ",", 1200.5},
      {"$5 USD", "", 5},
      {"Rs.50", "", 50},
      {"₹12,34,567", ".", 1234567},
      {"1 200,50 zł", ",", 1200.5},
      {"($40.25)", "", -40.25},
      {"$ (1,040.25)", ".", -1040.25},
      {"(12.5)", "", -12.5},
      {"49.25-", "", -49.25},
      {"49,25\u2212 EUR", ",", -49.25},
      {"12%", "", 0.12},
      {"1.1%", "", 0.011},
      {"-12,5 %", ",", -0.125},
      {"1e2%", "", 1.0},
      {"(0.0)", "", 0.0},
  }));
  CAPTURE(text);
  Database db;
  const Cell result = mark.empty() ? db.query_value("SELECT to_number(?)", {text})
                                   : db.query_value("SELECT to_number(?, ?)", {text, mark});
  CHECK(result == expected);
}

TEST_CASE("to_number does not take other affixes for a currency or a sign") {
  Database db;
  for (const char* text : {"12 RPM", "ERR 500", "10 kgs", "top 10", "$5k", "$", "$$5", "$5%", "5%%",
                           "(5", "5)", "(-5)", "-5-", "5+", "1-2", "<5", "5 USD EUR", "1,2,3"}) {
    CAPTURE(text);
    CHECK(db.query_text("SELECT to_number(?1), to_number(?1, '.')", {text}) == "NULL|NULL");
  }
}

TEST_CASE("the error for a formatted number offers exactly the calls that read it") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"1 240.50", "1240.5; "},
      {"1.234.567", "1234567; "},
      {"1,5", "1.5; "},
      {"1,234", "1234; 1.234; "},
      {"$1,200.50", "1200.5; "},
      {"$5", "5; "},
      {"12%", "0.12; "},
  }));
  Database db;
  const std::string message = db.query_error_message("SELECT median(?)", {text});
  CAPTURE(message);
  static const std::regex kCall(R"(to_number\(x(, '.')?\))");
  std::string results;
  for (std::sregex_iterator call(message.begin(), message.end(), kCall), end; call != end; ++call) {
    results += db.query_text("SELECT " + call->str() + " FROM (SELECT ? AS x)", {text}) + "; ";
  }
  CHECK(results == expected);
}

TEST_CASE("to_number without a decimal mark is an error for text that needs one") {
  for (const char* text : {"$1,200.50", "1 240.50", "1'240", "12,5%"}) {
    CHECK_THAT(Database().query_error_message("SELECT to_number(?)", {text}),
               contains_substring("name its decimal mark"));
  }
}

TEST_CASE("a time in place of a number is an error that offers epoch, first and last") {
  CHECK_THAT(Database().query_error_message("SELECT median('2024-05-01')"),
             contains_substring("epoch(x)") && contains_substring("last(x, time)"));
}

TEST_CASE("options may be in any order and letter case, and a wrong one lists the right ones") {
  Database db;
  CHECK(db.query_text("SELECT * FROM tumbling(1500, '1s', ' Origin = 200 ', 'UNIT=Ms')") ==
        "1200|2200");
  const auto get_error = [&db](const std::string& options) {
    return db.query_error_message("SELECT * FROM tumbling(1, 5, " + options + ")");
  };
  const auto lists_options =
      contains_substring("unit=, input_timezone=, ambiguous=, origin=, timezone=, from=, to=");
  CHECK_THAT(get_error("'zone=UTC'"), contains_substring("unknown option 'zone'") && lists_options);
  CHECK_THAT(get_error("'to=1', 'TO=2'"), contains_substring("repeated") && lists_options);
  CHECK_THAT(get_error("NULL"), contains_substring("option NULL") && lists_options);
  CHECK_THAT(get_error("2"), contains_substring("option 2 is not 'name=value'"));
  CHECK_THAT(get_error("'unit=days'"), contains_substring("unit=julianday"));
  CHECK_THAT(get_error("'from='"), contains_substring("from='' is not a fixed time"));
}

}  // namespace
}  // namespace hopper::test
