#include "scan/schema_graph.h"

#include <algorithm>
#include <utility>

#include "sqlite/names.h"
#include "sqlite/statement.h"
#include "support/text.h"

namespace hopper {
namespace {

std::vector<const StatementSummary*> select_summaries(
    const std::multimap<std::string, StatementSummary>& summaries, const NameSet& names) {
  std::vector<const StatementSummary*> selected;
  for (const auto& [name, summary] : summaries) {
    if (names.contains(name)) selected.push_back(&summary);
  }
  return selected;
}

}  // namespace

void SchemaGraph::load_schema(sqlite3* db, const std::string& schema) {
  Statement objects(db, std::format("SELECT name, tbl_name, sql FROM {} WHERE type <> 'index'",
                                    TableName{schema, "sqlite_master"}.sql()));
  objects.query({}, [this](const Statement& row) {
    if (!row[0].is_text() || !row[1].is_text() || !row[2].is_text()) return;
    const std::vector<Token> tokens = tokenize_sql(row[2].bytes());
    if (tokens.size() < 2) return;
    if (tokens[1].matches("TRIGGER")) return add_trigger(lowercase(row[1].bytes()), tokens);
    add_table(lowercase(row[0].bytes()), tokens);
  });
}

void SchemaGraph::add_table(const std::string& name, Tokens tokens) {
  objects_.insert(name);
  if (tokens[1].matches("TABLE")) {
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
      if (!tokens[i].matches("REFERENCES")) continue;
      const Tokens clause = tokens.subspan(i).first(find_top_level(tokens.subspan(i), ","));
      const auto is_action = [](const Token& t) {
        return t.matches("CASCADE") || t.matches("SET");
      };
      if (std::ranges::any_of(clause, is_action)) writes_[fold_name(tokens[i + 1])].insert(name);
    }
    return;
  }
  StatementSummary summary(tokens);
  if (tokens[1].matches("VIEW")) views_.emplace(name, summary);
  if (tokens[1].matches("VIRTUAL")) {
    virtual_tables_.insert(name);
    // A string argument may hold a quoted or qualified name.
    for (const Token& token : tokens) {
      if (token.kind != Token::Kind::kString) continue;
      summary.names.merge(StatementSummary(tokenize_sql(unquote(token.text))).names);
    }
  }
  reads_[name].merge(summary.names);
}

void SchemaGraph::add_trigger(const std::string& table, Tokens tokens) {
  while (!tokens.empty()) {
    // BEGIN may also be the name of a column, so only the one before a statement ends the header.
    std::size_t end = 0;
    while (end < tokens.size() && !tokens[end].matches(";") &&
           !(tokens[end].matches("BEGIN") && starts_statement(tokens.subspan(end + 1)))) {
      ++end;
    }
    StatementSummary step(tokens.first(end));
    writes_[table].insert(step.targets.begin(), step.targets.end());
    trigger_steps_.emplace(table, std::move(step));
    tokens = tokens.subspan(std::min(end + 1, tokens.size()));
  }
}

NameSet SchemaGraph::expand(NameSet names, const Edges& edges) const {
  std::vector<std::string> pending(names.begin(), names.end());
  const auto add = [&](const std::string& name) {
    if (names.insert(name).second) pending.push_back(name);
  };
  while (!pending.empty()) {
    const std::string name = std::move(pending.back());
    pending.pop_back();
    if (const auto found = edges.find(name); found != edges.end()) {
      std::ranges::for_each(found->second, add);
    }
    if (!virtual_tables_.contains(name)) continue;
    // A virtual table NAME reads and writes the objects NAME_suffix.
    const std::string prefix = name + '_';
    for (auto object = objects_.lower_bound(prefix);
         object != objects_.end() && object->starts_with(prefix); ++object) {
      add(*object);
    }
  }
  return names;
}

NameSet SchemaGraph::expand_reads(NameSet names) const { return expand(std::move(names), reads_); }

NameSet SchemaGraph::expand_writes(NameSet names) const {
  return expand(std::move(names), writes_);
}

std::vector<const StatementSummary*> SchemaGraph::list_trigger_steps(const NameSet& tables) const {
  return select_summaries(trigger_steps_, tables);
}

std::vector<const StatementSummary*> SchemaGraph::list_views(const NameSet& names) const {
  return select_summaries(views_, names);
}

}  // namespace hopper
