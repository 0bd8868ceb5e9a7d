#include "scan/equality.h"

#include <array>
#include <bit>
#include <charconv>
#include <functional>

#include "arguments/number.h"
#include "events/packed_key.h"
#include "sqlite/statement.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

// SQLite converts a REAL to text with 15 digits, which tell all smaller integers apart.
constexpr double kMaxExactlyFormatted = 1e15;

// `sqlite3_vtab_in` recognizes only this many constraints.
constexpr int kMaxListConstraintCount = 32;

#if SQLITE_VERSION_NUMBER >= 3038000
bool supports_value_lists() { return sqlite3_libversion_number() >= 3'038'000; }

bool mark_value_list(sqlite3_index_info& info, int index, int is_handled) {
  return supports_value_lists() && sqlite3_vtab_in(&info, index, is_handled) != 0;
}

void read_value_list(sqlite3_value* list, std::vector<OwnedValue>& values) {
  sqlite3_value* value = nullptr;
  int code = sqlite3_vtab_in_first(list, &value);
  for (; code == SQLITE_OK && value != nullptr; code = sqlite3_vtab_in_next(list, &value)) {
    values.emplace_back(read_value(value));
  }
  if (code != SQLITE_OK && code != SQLITE_DONE) throw SqliteError(code, sqlite3_errstr(code));
}
#else
bool supports_value_lists() { return false; }
bool mark_value_list(sqlite3_index_info& /*info*/, int /*index*/, int /*is_handled*/) {
  return false;
}
void read_value_list(sqlite3_value* /*list*/, std::vector<OwnedValue>& /*values*/) {}
#endif

std::uint64_t hash_number(Value number) {
  number = canonicalize_key(number);
  if (number.is_real() && std::abs(number.as_real()) < kMaxExactlyFormatted) {
    std::array<char, 32> digits{};
    const auto written = std::to_chars(digits.data(), digits.data() + digits.size(),
                                       number.as_real(), std::chars_format::scientific, 14);
    number = parse_number({digits.data(), written.ptr}).value_or(number);
  }
  return PackedKey(number).hash();
}

}  // namespace

bool is_redefined_nocase(sqlite3* db, std::string_view collation) {
  if (!equals_ignoring_case(collation, "NOCASE")) return false;
  bool folds_unicode = false;
  Statement(db, "SELECT 'Ä' = 'ä' COLLATE NOCASE").query({}, [&](const Statement& row) {
    folds_unicode = row[0].as_integer() != 0;
  });
  return folds_unicode;
}

std::optional<Equality> find_equality(sqlite3_index_info& info, int index) {
  const auto& constraint = info.aConstraint[index];
  const bool matches_null = constraint.op == SQLITE_INDEX_CONSTRAINT_IS;
  if (constraint.usable == 0 || index >= kMaxListConstraintCount ||
      (constraint.op != SQLITE_INDEX_CONSTRAINT_EQ && !matches_null)) {
    return std::nullopt;
  }
  return Equality{sqlite3_vtab_collation(&info, index), mark_value_list(info, index, -1),
                  matches_null};
}

void request_equality_argument(sqlite3_index_info& info, int index, const Equality& equality,
                               std::size_t position) {
  info.aConstraintUsage[index].argvIndex = static_cast<int>(position) + 1;
  // If SQLite loops over the list itself, it compares without the subquery's affinity.
  if (equality.is_list) mark_value_list(info, index, 1);
}

std::optional<std::vector<OwnedValue>> read_equality_values(sqlite3_value* argument,
                                                            const Equality& equality,
                                                            StatementAnalyzer& analyzer) {
  std::vector<OwnedValue> values;
  if (equality.is_list) {
    read_value_list(argument, values);
    // `sqlite3_vtab_collation` ignores a COLLATE clause in the subquery.
    const auto is_text = [](const OwnedValue& value) { return value.view().is_text(); };
    if (std::ranges::any_of(values, is_text) && analyzer.may_collate_subquery())
      return std::nullopt;
  } else {
    values.emplace_back(read_value(argument));
  }
  if (!equality.matches_null) {
    std::erase_if(values, [](const OwnedValue& value) { return value.view().is_null(); });
  }
  return values;
}

bool may_lose_subquery_affinity(StatementAnalyzer& analyzer) {
  return analyzer.may_have_in_subquery(supports_value_lists());
}

void require_unambiguous_match(const SourceColumn& column, Value stored, Value number) {
  if (!stored.is_text()) return;
  const Value converted = parse_number(stored.bytes()).value_or(Value());
  if (!converted.is_number() || std::is_neq(compare_keys(converted, number))) return;
  if (column.type == "TEXT" && stored.bytes() == describe(number)) return;
  fail(
      "SQLite cannot compare the text {0} in column {1} with the number {2} of an IN (SELECT …) on "
      "a virtual table; write +{1} on the left of the IN",
      describe(stored), quote_name(column.name), describe(number));
}

EqualityHasher::EqualityHasher(const SourceColumn& column, std::string_view collation)
    : collation_(equals_ignoring_case(collation, "BINARY")   ? Collation::kBinary
                 : equals_ignoring_case(collation, "NOCASE") ? Collation::kNocase
                 : equals_ignoring_case(collation, "RTRIM")  ? Collation::kRtrim
                                                             : Collation::kCustom),
      has_text_affinity_(column.type == "TEXT") {}

std::uint64_t EqualityHasher::hash_stored_value(Value value) const {
  if (value.is_number()) return hash_number(value);
  if (!value.is_text()) return PackedKey(value).hash();
  std::string_view text = value.bytes();
  if (const Value number = parse_number(text).value_or(Value()); number.is_number()) {
    return hash_number(number);
  }
  if (collation_ == Collation::kCustom) return 0;
  if (collation_ == Collation::kNocase) {
    // NOCASE stops comparing at a NUL character.
    return PackedKey(Value::text(lowercase(text.substr(0, text.find('\0'))))).hash();
  }
  if (collation_ == Collation::kRtrim) text = text.substr(0, text.find_last_not_of(' ') + 1);
  return PackedKey(Value::text(text)).hash();
}

bool EqualityHasher::can_hash_lookup_value(Value value) const {
  const bool may_compare_as_text = value.is_text() || (value.is_number() && has_text_affinity_);
  if (may_compare_as_text && has_custom_collation()) return false;
  if (!value.is_real()) return true;
  return has_text_affinity_ ? std::abs(value.as_real()) < kMaxExactlyFormatted
                            : std::isfinite(value.as_real());
}

std::optional<std::uint64_t> EqualityHasher::hash_lookup_value(Value value) const {
  return can_hash_lookup_value(value) ? std::optional(hash_stored_value(value)) : std::nullopt;
}

std::string format_equality_condition(std::string_view column_sql, const SourceColumn& column,
                                      std::size_t parameter_index, Value value) {
  if (value.is_null()) return std::format("{} IS ?{}", column_sql, parameter_index);
  if (column.is_numeric() || !value.is_number()) {
    return std::format("{} = ?{}", column_sql, parameter_index);
  }
  // A number from a numeric column equals all text that converts to it, such as '02'.
  return std::format("({0} = ?{1} OR {0} >= '' AND {0} = CAST(?{1} AS NUMERIC))", column_sql,
                     parameter_index);
}

}  // namespace hopper
