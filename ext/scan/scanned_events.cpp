#include "scan/scanned_events.h"

#include <algorithm>
#include <utility>

#include "support/text.h"

namespace hopper {
namespace {

std::vector<std::string> list_key_collations(const EventQuery& query) {
  std::vector<std::string> collations;
  collations.reserve(query.keys.size());
  for (const SourceColumn& key : query.keys) collations.push_back(key.collation);
  return collations;
}

}  // namespace

PreparedEventQuery::PreparedEventQuery(sqlite3* db, EventQuery definition)
    : query(std::move(definition)),
      key_order(db, list_key_collations(query)),
      distinct_orders(query.inputs.size()) {
  for (std::size_t i = 0; i < query.inputs.size(); ++i) {
    const ScanInput& input = query.inputs[i];
    if (input.type == InputType::kDistinctValue &&
        !equals_ignoring_case(input.collation, "BINARY")) {
      distinct_orders[i] = std::make_unique<KeyOrder>(db, std::span(&input.collation, 1));
    }
  }
}

ScannedEvents::ScannedEvents(std::shared_ptr<PreparedEventQuery> prepared,
                             std::vector<std::size_t> input_indexes, InterruptChecker& interrupt)
    : prepared_(std::move(prepared)),
      input_indexes_(std::move(input_indexes)),
      interrupt_(interrupt),
      grouping_(prepared_->key_order, interrupt),
      distinct_groupings_(prepared_->query.inputs.size()) {
  for (const std::size_t input : input_indexes_) {
    if (const std::unique_ptr<KeyOrder>& order = prepared_->distinct_orders[input]) {
      distinct_groupings_[input] = std::make_unique<Grouping>(*order, interrupt);
    }
  }
  // Without key columns, the one key exists even without rows, so that empty=keep has windows.
  if (prepared_->query.keys.empty()) grouping_.find_group(PackedKey(grouping_.encode_key({})));
}

Value ScannedEvents::get_representative(Grouping& grouping, Value text) {
  // Under RTRIM, empty text would represent spaces, which are not missing.
  if (text.bytes().empty()) return text;
  grouping.reserve_more(1);
  return grouping.get_encoded_key(grouping.find_group(PackedKey(text)));
}

void ScannedEvents::decode_log(const EventLog& log, std::uint32_t group, KeyEvents& events,
                               InterruptChecker& interrupt) const {
  struct Column {
    std::size_t offset;
    double* cells;
  };
  // A snapshot has more inputs than a query reads.
  std::vector<Column> columns;
  columns.reserve(events.get_input_indexes().size());
  for (const std::size_t input : events.get_input_indexes()) {
    const auto position = std::ranges::lower_bound(input_indexes_, input) - input_indexes_.begin();
    columns.push_back(
        {static_cast<std::size_t>(position) * sizeof(double), events.get_cells(input)});
  }
  std::size_t index = events.append(log.get_event_count(group));
  log.for_each_event(group, interrupt, [&](RawTime time, const char* cells) {
    events.set_time(index, time);
    for (const Column& column : columns) column.cells[index] = load<double>(cells + column.offset);
    ++index;
  });
}

Window ScannedEvents::get_log_extent(const EventLog& log, const Axis& axis,
                                     InterruptChecker& interrupt) {
  Window extent = kNoTimes;
  for (std::uint32_t group = 0; group < log.get_key_id_limit(); ++group) {
    log.for_each_event(group, interrupt, [&](RawTime raw_time, const char* /*cells*/) {
      const Ticks time = axis.read(raw_time);
      extent = extent.unite({time, time + 1});
    });
  }
  return extent;
}

void LiveEvents::visit_times(const std::function<bool(RawTime)>& visit,
                             InterruptChecker& interrupt) const {
  bool continues = true;
  for (std::uint32_t group = 0; continues && group < log_.get_key_id_limit(); ++group) {
    log_.for_each_event(group, interrupt, [&](RawTime time, const char* /*cells*/) {
      continues = continues && visit(time);
    });
  }
}

}  // namespace hopper
