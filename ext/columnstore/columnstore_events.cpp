#include "columnstore/columnstore_events.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace hopper {
namespace {

// Bounds the memory of the loaded blocks, in which a cell takes at most eight bytes.
constexpr std::size_t kMaxLoadedCellCount = 12'000'000;
// In rows of a full scan of the source.
constexpr std::uint64_t kCostPerRowGroup = 200;
constexpr std::uint64_t kCostPerBlock = 200;

/// Calls `visit(block, rows within the block)` for the blocks that have some of `rows`.
template <class Visit>
void split_into_blocks(Frame rows, Visit visit) {
  while (!rows.empty()) {
    const std::size_t block = rows.begin / kRowsPerBlock;
    const std::size_t start = block * kRowsPerBlock;
    const std::size_t end = std::min(rows.end, start + kRowsPerBlock);
    visit(block, Frame{rows.begin - start, end - start});
    rows.begin = end;
  }
}

}  // namespace

ColumnstoreEvents::ColumnstoreEvents(EventRequest request, std::vector<RowGroupEntry> groups,
                                     CopyStorage& storage, EventScanner& scanner,
                                     InterruptChecker& interrupt, std::shared_ptr<void> owner)
    : ScannedEvents(scanner.get_prepared_query(), request.input_indexes, interrupt),
      owner_(std::move(owner)),
      request_(std::move(request)),
      storage_(storage),
      scanner_(scanner),
      key_filter_(scanner.get_query().keys, request_.key_conditions) {
  const std::vector<RowidRange> gaps = list_gaps(groups);
  auto gap = gaps.begin();
  const auto scan_gaps_before = [&](std::int64_t rowid) {
    for (; gap != gaps.end() && gap->first <= rowid; ++gap) {
      Segment segment;
      segment.group.rowids = *gap;
      segment.log = scanner_.scan_rows(request_, *gap, *this);
      add_scanned_segment(std::move(segment));
    }
  };
  for (RowGroupEntry& group : groups) {
    scan_gaps_before(group.rowids.first);
    if (!request_.needs_empty_keys &&
        !group.time_bounds.may_overlap(*request_.axis, request_.times)) {
      continue;
    }
    Segment segment;
    segment.group = std::move(group);
    add_row_group(std::move(segment));
    interrupt.record_work(8 * directory_keys_.size());
  }
  scan_gaps_before(INT64_MAX);
  sort_keys();
  index_runs(interrupt);
}

template <class Read>
void ColumnstoreEvents::read_or_scan(Segment& segment, Read read) {
  try {
    read();
    return;
  } catch (const std::runtime_error& error) {
    if (!is_corruption_error(error)) throw;
  }
  segment.log = scanner_.scan_rows(request_, segment.group.rowids, *this);
}

void ColumnstoreEvents::add_scanned_segment(Segment segment) {
  const EventLog& log = segment.log.value();
  for (std::uint32_t group = 0; group < log.get_key_id_limit(); ++group) {
    if (log.has_key(group))
      runs_.push_back({group, static_cast<std::uint32_t>(segments_.size()), 0, 0});
  }
  segments_.push_back(std::move(segment));
}

void ColumnstoreEvents::add_row_group(Segment segment) {
  const std::size_t run_count = runs_.size();
  scanner_.add_cost(kCostPerRowGroup);
  read_or_scan(segment, [&] {
    read_directory(segment, static_cast<std::uint32_t>(segments_.size()));
    if (runs_.size() > run_count) read_dictionaries(segment);
  });
  if (!segment.log) return segments_.push_back(std::move(segment));
  runs_.resize(run_count);
  add_scanned_segment(std::move(segment));
}

void ColumnstoreEvents::read_directory(Segment& segment, std::uint32_t segment_index) {
  const EventQuery& query = scanner_.get_query();
  storage_.read_blob(segment.group, {}, segment.group.checksum, [&](std::string_view bytes) {
    segment.directory = RowGroupDirectory(bytes, query, directory_keys_);
    std::vector<bool> is_block_requested(segment.directory.get_block_count());
    for (std::size_t block = 0; block < is_block_requested.size(); ++block) {
      is_block_requested[block] =
          segment.directory.get_block_bounds(block).may_overlap(*request_.axis, request_.times);
    }
    get_grouping().reserve_more(directory_keys_.size());
    for (const auto& [encoded_key, rows] : directory_keys_) {
      const auto get_value = [&](std::size_t key_column) {
        return Grouping::decode_key(encoded_key, query.keys.size(), key_column);
      };
      if ((rows.empty() && !request_.needs_empty_keys) || !key_filter_.matches(get_value)) continue;
      const std::uint32_t key_group = get_grouping().find_group(PackedKey(encoded_key));
      split_into_blocks(rows, [&](std::size_t block, Frame block_rows) {
        if (!is_block_requested[block]) return;
        const auto start = static_cast<std::uint32_t>(block * kRowsPerBlock);
        runs_.push_back({key_group, segment_index,
                         start + static_cast<std::uint32_t>(block_rows.begin),
                         start + static_cast<std::uint32_t>(block_rows.end)});
      });
    }
  });
}

void ColumnstoreEvents::read_dictionaries(Segment& segment) {
  for (const std::size_t input : request_.input_indexes) {
    Buffer<double>& cells = segment.dictionaries.emplace_back();
    const BlobAddress address{BlobAddress::kFirstInputColumn + input,
                              BlobAddress::kDictionaryIndex};
    const std::uint64_t checksum = segment.directory.get_checksum(address);
    if (checksum == 0) continue;
    storage_.read_blob(segment.group, address, checksum, [&](std::string_view bytes) {
      for (ByteReader in(bytes, kCorruptCopyMessage); !in.done();) {
        cells.push_back(read_cell({scanner_.get_query(), request_, input}, in.value()));
      }
    });
    scanner_.add_cost(cells.size() / 4);
  }
}

// A counting sort, which keeps the order of the segments.
void ColumnstoreEvents::index_runs(InterruptChecker& interrupt) {
  run_offsets_.assign(get_grouping().get_key_table().size() + 2, 0);
  interrupt.for_each(0, runs_.size(),
                     [this](std::size_t i) { ++run_offsets_[runs_[i].key_group + 2]; });
  std::partial_sum(run_offsets_.begin(), run_offsets_.end(), run_offsets_.begin());
  Buffer<Run> sorted(runs_.size());
  interrupt.for_each_scattered(0, runs_.size(), [&](std::size_t i) {
    sorted[run_offsets_[runs_[i].key_group + 1]++] = runs_[i];
  });
  runs_ = std::move(sorted);
}

std::span<const ColumnstoreEvents::Run> ColumnstoreEvents::get_runs(std::size_t key) const {
  const std::uint32_t group = get_group(key);
  return std::span(runs_).subspan(run_offsets_[group],
                                  run_offsets_[group + 1] - run_offsets_[group]);
}

ColumnBlock ColumnstoreEvents::read_block(const Segment& segment, BlobAddress address) {
  ColumnBlock block;
  storage_.read_blob(
      segment.group, address, segment.directory.get_checksum(address), [&](std::string_view bytes) {
        char* copy = block_bytes_.allocate(bytes.size());
        std::ranges::copy(bytes, copy);
        block =
            ColumnBlock({copy, bytes.size()}, segment.directory.get_block_row_count(address.index));
      });
  return block;
}

void ColumnstoreEvents::load_blocks(Segment& segment, const Run& run) {
  const std::size_t index = run.begin / kRowsPerBlock;
  segment.loaded_blocks.resize(segment.directory.get_block_count());
  std::vector<ColumnBlock>& blocks = segment.loaded_blocks[index];
  if (!blocks.empty()) return;
  scanner_.add_cost(kCostPerBlock);
  read_or_scan(segment, [&] {
    blocks.push_back(read_block(segment, {BlobAddress::kTimeColumn, index}));
    for (const std::size_t input : request_.input_indexes) {
      blocks.push_back(read_block(segment, {BlobAddress::kFirstInputColumn + input, index}));
    }
  });
}

std::size_t ColumnstoreEvents::load_keys(std::size_t first_key, InterruptChecker& interrupt) {
  for (Segment& segment : segments_) segment.loaded_blocks.clear();
  block_bytes_ = Arena();
  std::size_t key = first_key;
  for (std::size_t cell_count = 0; key < get_key_count() && cell_count < kMaxLoadedCellCount;
       ++key) {
    for (const Run& run : get_runs(key)) {
      if (Segment& segment = segments_[run.segment]; !segment.log) load_blocks(segment, run);
      cell_count += (run.end - run.begin) * (1 + request_.input_indexes.size());
      interrupt.record_work((run.end - run.begin) / 8 + 1);
    }
  }
  return key;
}

std::size_t ColumnstoreEvents::get_max_event_count(std::size_t key) const {
  std::size_t event_count = 0;
  for (const Run& run : get_runs(key)) {
    const std::optional<EventLog>& log = segments_[run.segment].log;
    event_count += log ? log->get_event_count(run.key_group) : run.end - run.begin;
  }
  return event_count;
}

void ColumnstoreEvents::decode_events(std::size_t key, KeyEvents& events,
                                      InterruptChecker& interrupt) const {
  const std::vector<ScanInput>& inputs = scanner_.get_query().inputs;
  const Segment* previous_segment = nullptr;
  for (const Run& run : get_runs(key)) {
    const Segment& segment = segments_[run.segment];
    const bool is_new_segment = std::exchange(previous_segment, &segment) != &segment;
    if (segment.log) {
      // A scan that replaced a row group has the events of all of that group's runs.
      if (is_new_segment) decode_log(*segment.log, run.key_group, events, interrupt);
      continue;
    }
    split_into_blocks({run.begin, run.end}, [&](std::size_t block, Frame rows) {
      const std::vector<ColumnBlock>& blocks = segment.loaded_blocks[block];
      const std::size_t first_event = events.append(rows.size());
      blocks[0].decode_times(rows, events, first_event);
      for (std::size_t i = 0; i < request_.input_indexes.size(); ++i) {
        const std::size_t input = request_.input_indexes[i];
        blocks[1 + i].decode_cells(rows, segment.dictionaries[i],
                                   inputs[input].type == InputType::kNumber,
                                   events.get_cells(input) + first_event);
      }
      interrupt.record_work(rows.size());
    });
  }
}

Window ColumnstoreEvents::decode_time_extent(const Segment& segment, const Axis& axis) {
  Window extent = kNoTimes;
  for (std::size_t index = 0; index < segment.directory.get_block_count(); ++index) {
    const ColumnBlock block = read_block(segment, {BlobAddress::kTimeColumn, index});
    for (std::size_t row = 0; row < segment.directory.get_block_row_count(index); ++row) {
      const Ticks time = axis.read(block.get_time(row, axis.is_text()));
      extent = extent.unite({time, time + 1});
    }
  }
  block_bytes_ = Arena();
  return extent;
}

Window ColumnstoreEvents::get_time_extent(const Axis& axis, InterruptChecker& interrupt) {
  Window extent = kNoTimes;
  for (Segment& segment : segments_) {
    if (!segment.log) {
      read_or_scan(segment, [&] {
        const std::optional<Window> exact = segment.group.time_bounds.get_exact_extent(axis);
        extent = extent.unite(exact ? *exact : decode_time_extent(segment, axis));
        interrupt.record_work(exact ? 1 : kRowsPerGroup);
      });
    }
    if (segment.log) extent = extent.unite(get_log_extent(*segment.log, axis, interrupt));
  }
  return extent;
}

}  // namespace hopper
