#include "partition/layout.h"

#include <algorithm>
#include <set>
#include <utility>

#include "measure/registry.h"
#include "support/error.h"
#include "support/text.h"

namespace hopper {
namespace {

using Role = Layout::Column::Role;

bool has_column(const std::vector<SourceColumn>& columns, std::string_view name) {
  return std::ranges::any_of(
      columns, [name](const SourceColumn& c) { return equals_ignoring_case(c.name, name); });
}

std::size_t find_column(const std::vector<SourceColumn>& columns, const std::string& written) {
  const std::string name = unquote(written);
  // An imported header may have spaces around its names.
  for (const bool is_trimmed : {false, true}) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (equals_ignoring_case(is_trimmed ? trim(columns[i].name) : columns[i].name, name))
        return i;
    }
  }
  fail("the source has no column {}; use one of {}", quote_text(name),
       join(columns, ", ", [](const SourceColumn& c) { return quote_text(c.name); }));
}

void add_source_columns(Layout& layout) {
  const std::vector<SourceColumn>& source = layout.source_columns;
  for (std::size_t i = 0; i < source.size(); ++i) {
    layout.columns.push_back({Role::kCopy, i, source[i]});
  }
  for (std::size_t i = 0; i < source.size(); ++i) {
    Layout::Column copy{Role::kCopy, i, source[i]};
    copy.declared.name += "_new";
    if (std::ranges::count(layout.fields, i) > 0 && layout.request.reads_numbers()) {
      copy = {Role::kAsReal, i, {copy.declared.name, "REAL"}};
    }
    layout.columns.push_back(copy);
  }
}

void add_result_columns(Layout& layout) {
  const std::vector<SourceColumn>& source = layout.source_columns;
  layout.columns.push_back(
      {Role::kSummary, 0, {has_column(source, "value") ? "value_results" : "value", "TEXT"}});
  std::size_t result_index = 0;
  for (std::size_t i = 0; i < layout.fields.size(); ++i) {
    const std::string_view field = source[layout.fields[i]].name;
    const bool keeps_spaces = equals_ignoring_case(field, unquote(layout.request.fields[i]));
    for (const PartitionRequest::Operation& operation : layout.request.operations) {
      const std::string name =
          std::format("{}_{}", keeps_spaces ? field : trim(field), operation.name);
      const std::string_view type = get_sql_type(operation.call.definition->result_type);
      if (!has_column(source, name)) {
        layout.columns.push_back({Role::kResult, result_index, {name, type == "BLOB" ? "" : type}});
      }
      ++result_index;
    }
  }
}

}  // namespace

Layout::Layout(PartitionRequest arguments, std::vector<SourceColumn> columns_of_source)
    : request(std::move(arguments)), source_columns(std::move(columns_of_source)) {
  for (const auto& name : request.groups) groups.push_back(find_column(source_columns, name));
  for (const auto& name : request.fields) fields.push_back(find_column(source_columns, name));
  add_source_columns(*this);
  add_result_columns(*this);
  std::set<std::string> names;
  for (const Column& column : columns) {
    if (names.insert(lowercase(column.declared.name)).second) continue;
    fail(
        "two columns would be named {}; rename the source's in a view, and list each field and "
        "operation once",
        quote_text(column.declared.name));
  }
}

std::string Layout::format_declarations() const {
  return join(columns, ", ", [](const Column& column) {
    // A type of only HIDDEN would give NUMERIC affinity.
    const bool is_hidden = column.role == Role::kResult;
    const std::string_view type = column.declared.type;
    return std::format("{} {}{} COLLATE {}", quote_name(column.declared.name),
                       is_hidden && type.empty() ? "BLOB" : type, is_hidden ? " HIDDEN" : "",
                       quote_name(column.declared.collation));
  });
}

std::vector<SourceColumn> list_implied_columns(const PartitionRequest& request) {
  std::vector<SourceColumn> columns;
  for (const auto* names : {&request.groups, &request.fields}) {
    for (const std::string& written : *names) {
      if (!has_column(columns, unquote(written))) columns.push_back({unquote(written), ""});
    }
  }
  return columns;
}

}  // namespace hopper
