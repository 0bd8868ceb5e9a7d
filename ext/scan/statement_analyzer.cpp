#include "scan/statement_analyzer.h"

#include <algorithm>
#include <map>
#include <utility>

#include "scan/schema_graph.h"
#include "scan/source.h"
#include "sqlite/statement.h"
#include "support/text.h"

namespace hopper {
namespace {

/// What one statement and its triggers do with the reader.
struct Effects {
  NameSet written_while_reading;
  /// The part of it that is written by steps whose conditions on the reader may vary.
  NameSet written_between_lookups;
  bool has_reading_trigger = false;
  bool has_collated_list = false;
  bool has_in_subquery = false;
  bool may_read_rowid = false;
  bool has_row_value_in_subquery = false;
};

bool is_writing(sqlite3_stmt* statement) { return sqlite3_stmt_readonly(statement) == 0; }

}  // namespace

/// The schema's graph and the effects of recent statements, valid until the schema changes.
class StatementAnalyzer::Analysis {
 public:
  Analysis(sqlite3* db, const TableName& reader) : db_(db), reader_(lowercase(reader.name)) {
    load_schema("temp");
    // Only the objects in temp can refer to another schema.
    if (!graph_.has_triggers() && !equals_ignoring_case(reader.schema, "temp")) {
      load_schema(reader.schema);
      return;
    }
    load_schema("main");
    attached_schemas_ = list_attached_schemas(db);
    for (const std::string& schema : *attached_schemas_) load_schema(schema);
  }

  /// Replaces `analysis` if the schema has changed, and tests the effects of each running statement
  /// that `is_relevant` selects.
  template <class IsRelevant, class Predicate>
  static bool any_statement(StatementAnalyzer& owner, IsRelevant is_relevant, Predicate predicate) {
    std::vector<const char*> statements;
    visit_running_statements(owner.db_, [&](sqlite3_stmt* statement) {
      if (is_relevant(statement)) statements.push_back(sqlite3_sql(statement));
    });
    if (statements.empty()) return false;
    // An analysis that throws is discarded, because it may have missed a schema change.
    std::unique_ptr<Analysis> analysis = std::move(owner.analysis_);
    if (!analysis || analysis->is_stale()) {
      analysis = std::make_unique<Analysis>(owner.db_, owner.reader_);
    }
    const bool result = std::ranges::any_of(statements, [&](const char* sql) {
      return sql == nullptr || predicate(*analysis, analysis->get_effects(sql));
    });
    owner.analysis_ = std::move(analysis);
    return result;
  }

  const NameSet& get_tables_under(const TableName& source) {
    auto found = tables_by_source_.find(source.name);
    if (found == tables_by_source_.end()) {
      found = tables_by_source_.emplace(source.name, graph_.expand_reads({lowercase(source.name)}))
                  .first;
    }
    return found->second;
  }

 private:
  static constexpr std::size_t kMaxCachedStatementCount = 16;

  void load_schema(const std::string& schema) {
    monitors_.emplace_back(db_, schema);
    graph_.load_schema(db_, schema);
  }

  bool is_stale() {
    return std::ranges::any_of(monitors_, &SchemaMonitor::poll_change) ||
           (attached_schemas_ && *attached_schemas_ != list_attached_schemas(db_));
  }

  const Effects& get_effects(std::string_view sql) {
    if (const auto found = effects_by_sql_.find(sql); found != effects_by_sql_.end()) {
      return found->second;
    }
    if (effects_by_sql_.size() == kMaxCachedStatementCount) effects_by_sql_.clear();
    Effects effects;
    const StatementSummary statement(tokenize_sql(sql));
    add_step(statement, effects);
    for (const auto* step : graph_.list_trigger_steps(graph_.expand_writes(statement.targets))) {
      if (add_step(*step, effects)) effects.has_reading_trigger = true;
    }
    return effects_by_sql_.emplace(sql, std::move(effects)).first->second;
  }

  /// False if the step does not read the reader.
  bool add_step(const StatementSummary& step, Effects& effects) const {
    const NameSet read = graph_.expand_reads(step.names);
    if (!read.contains(reader_)) return false;
    std::vector<const StatementSummary*> queries = graph_.list_views(read);
    queries.push_back(&step);
    for (const StatementSummary* query : queries) {
      effects.has_collated_list |= query->has_collated_list;
      effects.has_in_subquery |= query->has_in_subquery;
      effects.has_row_value_in_subquery |= query->has_row_value_in_subquery;
    }
    effects.may_read_rowid |=
        has_common_name({"rowid", "oid", "_rowid_", "or", "right", "full"}, read);
    const NameSet written = graph_.expand_writes(step.targets);
    effects.written_while_reading.insert(written.begin(), written.end());
    NameSet other_names = step.names;
    other_names.erase(reader_);
    if (step.constantly_filtered_table != reader_ ||
        graph_.expand_reads(std::move(other_names)).contains(reader_)) {
      effects.written_between_lookups.insert(written.begin(), written.end());
    }
    return true;
  }

  sqlite3* db_;
  std::string reader_;
  SchemaGraph graph_;
  std::vector<SchemaMonitor> monitors_;
  std::optional<std::vector<std::string>> attached_schemas_;  // If the graph includes them.
  std::map<std::string, Effects, std::less<>> effects_by_sql_;
  std::map<std::string, NameSet> tables_by_source_;
};

StatementAnalyzer::StatementAnalyzer(sqlite3* db, TableName reader)
    : db_(db), reader_(std::move(reader)) {}

StatementAnalyzer::~StatementAnalyzer() = default;

bool StatementAnalyzer::may_write_source(const TableName& source) {
  return Analysis::any_statement(
      *this, is_writing, [&](Analysis& analysis, const Effects& effects) {
        return has_common_name(effects.written_while_reading, analysis.get_tables_under(source));
      });
}

bool StatementAnalyzer::has_constant_conditions(const TableName& source) {
  return !Analysis::any_statement(
      *this, is_writing, [&](Analysis& analysis, const Effects& effects) {
        return has_common_name(effects.written_between_lookups, analysis.get_tables_under(source));
      });
}

bool StatementAnalyzer::may_trigger_read() {
  return Analysis::any_statement(*this, is_writing, [](Analysis&, const Effects& effects) {
    return effects.has_reading_trigger;
  });
}

bool StatementAnalyzer::may_have_in_subquery(bool is_row_value_only) {
  return Analysis::any_statement(
      *this, [](sqlite3_stmt*) { return true; },
      [is_row_value_only](Analysis&, const Effects& effects) {
        return is_row_value_only ? effects.has_row_value_in_subquery : effects.has_in_subquery;
      });
}

bool StatementAnalyzer::may_read_rowid() {
  return Analysis::any_statement(
      *this, [](sqlite3_stmt*) { return true; },
      [](Analysis&, const Effects& effects) { return effects.may_read_rowid; });
}

bool StatementAnalyzer::may_collate_subquery() {
  return Analysis::any_statement(
      *this, [](sqlite3_stmt*) { return true; },
      [](Analysis&, const Effects& effects) { return effects.has_collated_list; });
}

}  // namespace hopper
