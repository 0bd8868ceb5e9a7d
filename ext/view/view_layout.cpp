#include "view/view_layout.h"

#include <algorithm>
#include <utility>

#include "measure/registry.h"
#include "support/text.h"

namespace hopper {
namespace {

class LayoutBuilder {
 public:
  LayoutBuilder(const ViewDefinition& definition, const SourceView* source)
      : definition_(definition), source_(source), expression_columns_(definition) {}

  ViewLayout build() {
    report_.signature = definition_.signature;
    query_.time = get_column(definition_.time);
    query_.time_label = definition_.time.sql;
    if (source_ != nullptr) {
      query_.table_sql = source_->get_name().sql();
      query_.rowid_sql = source_->format_rowid();
      query_.order_clause = source_->format_order_clause();
    }
    for (const KeyDeclaration& key : definition_.report.keys) {
      query_.keys.push_back(get_column(key.expression));
      report_.keys.push_back({key.name, query_.keys.back().type, query_.keys.back().collation});
    }
    add_columns();

    std::vector<std::string> names;
    names.reserve(report_.columns.size());
    for (const ReportColumn& column : report_.columns) names.push_back(column.declaration.name);
    require_unique_names(names);
    return {std::move(report_), std::move(query_)};
  }

 private:
  [[nodiscard]] SourceColumn get_column(const Expression& expression) const {
    const std::string& name = expression_columns_.get_name(expression);
    return source_ != nullptr ? source_->get_column(name) : SourceColumn{name, ""};
  }

  void add_columns() {
    const bool is_rolling = definition_.signature.kind == WindowKind::kRolling;
    if (is_rolling && source_ != nullptr) {
      for (const SourceColumn& column : source_->get_source_columns()) add_source_column(column);
    }
    for (std::size_t i = 0; i < report_.keys.size(); ++i) {
      const KeyDeclaration& key = definition_.report.keys[i];
      const bool is_listed =
          equals_ignoring_case(key.name, key.expression.column_name.value_or("")) &&
          std::ranges::find(report_.columns, i, &ReportColumn::key_column) != report_.columns.end();
      if (!is_listed) report_.add_key_column(i);
    }
    if (!is_rolling) report_.add_bound_columns();
    for (std::size_t i = 0; i < definition_.report.measures.size(); ++i) add_measure(i);
    report_.add_argument_columns(0);
    if (!is_rolling) report_.add_epoch_columns();
    report_.columns.push_back(
        {{std::string(kCommandColumn), ""}, ReportColumn::Role::kCommand, 0, true});
  }

  void add_source_column(const SourceColumn& declaration) {
    ReportColumn column{.declaration = declaration,
                        .role = ReportColumn::Role::kKey,
                        .is_time_source = source_->is_copy_of(query_.time.name, declaration)};
    for (std::size_t i = query_.keys.size(); i-- > 0;) {
      if (source_->is_copy_of(query_.keys[i].name, declaration)) column.key_column = i;
    }
    // In such a column of a table, equal values are identical, so the key has the row's value.
    const bool has_one_representation = !query_.order_clause.empty() && !declaration.type.empty() &&
                                        equals_ignoring_case(declaration.collation, "BINARY");
    if (column.key_column && has_one_representation) {
      column.index = *column.key_column;
    } else {
      column.role = ReportColumn::Role::kInput;
      column.index =
          add_input({EventQuery::format_column(declaration), InputType::kValue, "", "", true});
    }
    report_.columns.push_back(std::move(column));
  }

  void add_measure(std::size_t index) {
    const MeasureDeclaration& measure = definition_.report.measures[index];
    BoundMeasure bound{measure.call, {}, definition_.override_indexes[index]};
    // A row that FILTER rejects has NULL inputs, which are not evaluated.
    const auto apply_filter = [&](const std::string& sql) {
      if (!measure.filter) return sql;
      return std::format("CASE WHEN {} THEN {} END",
                         EventQuery::format_column(get_column(*measure.filter)), sql);
    };
    for (std::size_t i = 0; i < measure.inputs.size(); ++i) {
      const SourceColumn column = get_column(measure.inputs[i]);
      bound.input_indexes[i] = add_input({apply_filter(EventQuery::format_column(column)),
                                          measure.call.definition->input_types[i], column.collation,
                                          std::format("in {}: value", measure.inputs[i].sql)});
    }
    if (measure.inputs.empty() && measure.filter) {
      bound.call.definition = find_measure("count");
      bound.input_indexes[0] = add_input({apply_filter("1"), InputType::kPresence, "", ""});
    }
    report_.add_measure_column(measure.name, bound, false);
  }

  std::size_t add_input(ScanInput input) {
    const auto found = std::ranges::find(query_.inputs, input);
    if (found != query_.inputs.end())
      return static_cast<std::size_t>(found - query_.inputs.begin());
    query_.inputs.push_back(std::move(input));
    return query_.inputs.size() - 1;
  }

  const ViewDefinition& definition_;
  const SourceView* source_;
  ExpressionColumns expression_columns_;
  ReportLayout report_;
  EventQuery query_;
};

}  // namespace

ViewLayout make_view_layout(const ViewDefinition& definition, const SourceView* source) {
  return LayoutBuilder(definition, source).build();
}

}  // namespace hopper
