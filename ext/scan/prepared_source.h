#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scan/source.h"

namespace hopper {

/// A source's description and its prepared queries, kept between statements. A trigger that reads
/// a table for each row would otherwise spend its time in preparing them.
class PreparedSource {
 public:
  /// The parameters are those of `Source`.
  PreparedSource(sqlite3* db, const std::string& home_schema, std::string_view written);

  [[nodiscard]] sqlite3* get_db() const { return db_; }
  [[nodiscard]] const Source& get_source() const { return source_; }

  /// Whether the schema may have changed. Once this is true or has thrown, discard the object.
  bool is_stale();

  /// Calls `use(Statement&)` with the statement for `sql`, which is kept unless `use` throws.
  template <class Use>
  void use_statement(const std::string& sql, Use use) {
    auto node = statements_.extract(sql);
    if (!node) node = statements_.extract(statements_.try_emplace(sql, db_, sql).first);
    use(node.mapped());
    if (statements_.size() == kMaxStatementCount) statements_.clear();
    statements_.insert(std::move(node));
  }

 private:
  static constexpr std::size_t kMaxStatementCount = 32;

  sqlite3* db_;
  Source source_;
  std::vector<SchemaMonitor> monitors_;
  std::map<std::string, Statement> statements_;
};

}  // namespace hopper
