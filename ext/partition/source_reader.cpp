#include "partition/source_reader.h"

#include <algorithm>
#include <utility>

#include "support/error.h"

namespace hopper {
namespace {

// A lookup costs about as much as copying this many rows in a full scan.
constexpr std::int64_t kLookupOverhead = 32;

std::vector<std::string> list_key_collations(const Source& source, const Layout& layout) {
  if (source.columns != layout.source_columns) {
    const Layout current(layout.request, source.columns);  // Fails first if a field is gone.
    fail(
        "the source {} is circular, or its columns have changed since this table was opened; "
        "correct it, and drop this table and create it again",
        quote_text(source.table.name));
  }
  std::vector<std::string> collations;
  collations.reserve(layout.groups.size());
  for (const std::size_t column : layout.groups) {
    collations.push_back(source.columns[column].collation);
  }
  return collations;
}

}  // namespace

PartitionSource::PartitionSource(sqlite3* db, const std::string& home_schema, const Layout& layout)
    : prepared(db, home_schema, layout.request.source),
      key_order(db, list_key_collations(prepared.get_source(), layout)) {}

SourceReader::SourceReader(std::shared_ptr<PartitionSource> source, const Layout& layout,
                           ColumnUsage usage, bool allows_lookups, InterruptChecker& interrupt)
    : source_(std::move(source)),
      layout_(layout),
      projection_(layout, source_->prepared.get_source(), usage),
      allows_lookups_(allows_lookups),
      interrupt_(interrupt) {}

std::shared_ptr<Partitions> SourceReader::create_partitions() {
  return std::make_shared<Partitions>(projection_.get_width(), source_->key_order, interrupt_);
}

const std::shared_ptr<Partitions>& SourceReader::read_whole_source() {
  if (whole_source_) return whole_source_;
  lookups_.clear();
  std::shared_ptr<Partitions> partitions = create_partitions();
  if (std::optional<RowReader> reader = projection_.create_row_reader(source_->prepared.get_db())) {
    partitions->snapshot.add_groups(*reader);
  } else {
    source_->prepared.use_statement(projection_.format_query(""), [&](Statement& query) {
      partitions->snapshot.add_groups(query, {});
    });
  }
  partitions->snapshot.finish();
  return whole_source_ = std::move(partitions);
}

std::shared_ptr<Partitions> SourceReader::look_up_groups(std::span<const BoundTerm* const> terms) {
  if (whole_source_ || terms.empty()) return nullptr;
  lookup_key_.clear();
  for (const BoundTerm* bound : terms) {
    append_value(lookup_key_, Value::integer(static_cast<int>(bound->term->key_index.value_or(0))));
    append_value(lookup_key_, Value::integer(std::ssize(bound->values)));
    for (const OwnedValue& value : bound->values) append_value(lookup_key_, value.view());
  }
  if (const auto found = lookups_.find(lookup_key_); found != lookups_.end()) return found->second;
  if (lookups_.size() == kMaxCachedLookupCount) {
    lookups_.clear();
    if (is_whole_source_cheaper()) allows_lookups_ = false;
  }
  std::shared_ptr<Partitions> partitions = run_lookup(terms);
  if (partitions) lookups_.emplace(lookup_key_, partitions);
  return partitions;
}

std::shared_ptr<Partitions> SourceReader::run_lookup(std::span<const BoundTerm* const> terms) {
  std::shared_ptr<Partitions> partitions = allows_lookups_ ? create_partitions() : nullptr;
  visit_combinations(terms, [&](std::span<const Value> values) {
    if (!allows_lookups_) {
      partitions.reset();
      return false;
    }
    add_matching_groups(partitions->snapshot, terms, values);
    return true;
  });
  if (partitions) partitions->snapshot.finish();
  return partitions;
}

void SourceReader::add_matching_groups(Snapshot& snapshot, std::span<const BoundTerm* const> terms,
                                       std::span<const Value> values) {
  std::string where_clause;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const SourceColumn& column =
        layout_.source_columns[layout_.groups[terms[i]->term->key_index.value_or(0)]];
    where_clause += i == 0 ? " WHERE " : " AND ";
    where_clause +=
        format_equality_condition("src." + quote_name(column.name), column, i + 1, values[i]);
  }
  source_->prepared.use_statement(projection_.format_query(where_clause), [&](Statement& query) {
    const std::size_t row_count = snapshot.add_groups(query, values);
    lookup_cost_ += static_cast<std::int64_t>(row_count) + kLookupOverhead;
    // Instructions far beyond the rows found mean that no index served.
    const auto step_count = static_cast<std::uint32_t>(
        sqlite3_stmt_status(query.handle(), SQLITE_STMTSTATUS_VM_STEP, 1));
    if (step_count > (row_count + 8) * (4 * layout_.source_columns.size() + 40)) {
      allows_lookups_ = false;
    }
  });
  interrupt_.record_work(kLookupOverhead);
}

/// Skips through twice as many rows as the lookups have cost, so all calls together are linear.
bool SourceReader::is_whole_source_cheaper() {
  if (lookup_cost_ <= min_source_size_) return false;
  min_source_size_ = 2 * lookup_cost_;
  bool is_smaller = true;
  source_->prepared.use_statement(
      std::format("SELECT 1 FROM {} LIMIT 1 OFFSET ?1", source_->prepared.get_source().table.sql()),
      [&](Statement& query) {
        query.query({Value::integer(min_source_size_)},
                    [&](const Statement& /*row*/) { is_smaller = false; });
      });
  return is_smaller;
}

std::int64_t SourceReader::convert_rowid(Partitions& partitions, std::int64_t rowid) {
  if (projection_.get_rowid_position() || &partitions == whole_source_.get()) return rowid;
  if (partitions.rowids.empty()) {
    partitions.rowids = partitions.snapshot.match_row_numbers(read_whole_source()->snapshot);
    // The application has deleted these rows since the lookup.
    for (std::int64_t& match : partitions.rowids) {
      if (match == 0) match = --last_unmatched_rowid_;
    }
  }
  return partitions.rowids[static_cast<std::size_t>(rowid - 1)];
}

}  // namespace hopper
