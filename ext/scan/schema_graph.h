#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "scan/statement_summary.h"
#include "sqlite/api.h"

namespace hopper {

/// Which tables the views, virtual tables, triggers and foreign keys of some schemas read and
/// write. Objects are identified by their lowercase name alone, so each result is a superset.
class SchemaGraph {
 public:
  void load_schema(sqlite3* db, const std::string& schema);

  [[nodiscard]] bool has_triggers() const { return !trigger_steps_.empty(); }

  /// `names`, and all names that reading them reads in turn.
  [[nodiscard]] NameSet expand_reads(NameSet names) const;

  /// `names`, and all tables that writing them writes in turn.
  [[nodiscard]] NameSet expand_writes(NameSet names) const;

  /// The steps of the triggers on these tables. A WHEN clause counts as a step.
  [[nodiscard]] std::vector<const StatementSummary*> list_trigger_steps(
      const NameSet& tables) const;

  /// The definitions of the views among these names.
  [[nodiscard]] std::vector<const StatementSummary*> list_views(const NameSet& names) const;

 private:
  using Edges = std::map<std::string, NameSet>;

  void add_table(const std::string& name, Tokens tokens);
  void add_trigger(const std::string& table, Tokens tokens);
  [[nodiscard]] NameSet expand(NameSet names, const Edges& edges) const;

  Edges reads_;
  Edges writes_;
  NameSet objects_;
  NameSet virtual_tables_;
  std::multimap<std::string, StatementSummary> views_;
  std::multimap<std::string, StatementSummary> trigger_steps_;  // By table.
};

}  // namespace hopper
