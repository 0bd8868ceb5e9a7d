// Narrows a scan by `column = value` and `column IN (…)`.
//
// Whether '02' equals 2 depends on the affinity of an expression that a virtual table cannot see.
// So all of this selects a superset, and SQLite must check the rows again: never set `omit`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scan/source.h"
#include "scan/statement_analyzer.h"
#include "sqlite/values.h"

namespace hopper {

/// A usable `=`, `IS` or `IN` constraint.
struct Equality {
  std::string collation;  ///< Of the comparison, which need not be the column's.
  bool is_list = false;   ///< An IN whose values all arrive in one xFilter argument.
  bool matches_null = false;

  bool operator==(const Equality&) const = default;
};

/// Whether `collation` is NOCASE and the application has replaced that, as some do for Unicode.
/// `EqualityHasher` must not be used for it then.
bool is_redefined_nocase(sqlite3* db, std::string_view collation);

/// For xBestIndex: describes the constraint at `index`, if it can narrow a scan.
std::optional<Equality> find_equality(sqlite3_index_info& info, int index);

/// For xBestIndex: has that constraint's value passed to xFilter as argument `position`, from 0.
void request_equality_argument(sqlite3_index_info& info, int index, const Equality& equality,
                               std::size_t position);

/// For xFilter: the values in that argument, or nothing if the scan must not be narrowed by them.
std::optional<std::vector<OwnedValue>> read_equality_values(sqlite3_value* argument,
                                                            const Equality& equality,
                                                            StatementAnalyzer& analyzer);

/// Whether SQLite may be looping over the values of an `IN (SELECT …)` itself, as it does for a row
/// value and before 3.38. They then arrive as an `=`, which it checks without the subquery's
/// affinity.
bool may_lose_subquery_affinity(StatementAnalyzer& analyzer);

/// For such an `=` between a column that is not numeric and `number`: an error if SQLite would drop
/// a row with the value `stored`, although the IN may hold for it.
void require_unambiguous_match(const SourceColumn& column, Value stored, Value number);

/// Gives one hash to all values that `=` may call equal, under one collation and any affinity.
class EqualityHasher {
 public:
  EqualityHasher(const SourceColumn& column, std::string_view collation);

  /// For a value of the column.
  [[nodiscard]] std::uint64_t hash_stored_value(Value value) const;

  /// Whether `hash_lookup_value` has a result, which is then that of `hash_stored_value`.
  [[nodiscard]] bool can_hash_lookup_value(Value value) const;

  /// For the other operand. Nothing if stored values with different hashes may equal it, as any
  /// text may under an application's collation.
  [[nodiscard]] std::optional<std::uint64_t> hash_lookup_value(Value value) const;

  [[nodiscard]] bool has_custom_collation() const { return collation_ == Collation::kCustom; }

 private:
  enum class Collation : std::uint8_t { kBinary, kNocase, kRtrim, kCustom };

  Collation collation_;
  bool has_text_affinity_;
};

/// A condition that can use an index, and holds wherever `column_sql`, which has the affinity and
/// collation of `column`, may equal `value`. Bind `value` to `?parameter_index`. The text depends
/// only on the type of `value`.
std::string format_equality_condition(std::string_view column_sql, const SourceColumn& column,
                                      std::size_t parameter_index, Value value);

}  // namespace hopper
