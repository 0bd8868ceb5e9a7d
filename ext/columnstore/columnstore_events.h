#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "columnstore/copy_storage.h"
#include "scan/event_scanner.h"
#include "scan/key_filter.h"
#include "support/arena.h"

namespace hopper {

/// The events of a source as a sequence of segments by rowid: row groups of the copy, and scans of
/// the rows between them. A row group that turns out to be corrupt is replaced by a scan.
///
/// Only the blocks of the requested keys, times and inputs are read, for some keys at a time.
class ColumnstoreEvents final : public ScannedEvents {
 public:
  ColumnstoreEvents(EventRequest request, std::vector<RowGroupEntry> groups, CopyStorage& storage,
                    EventScanner& scanner, InterruptChecker& interrupt,
                    std::shared_ptr<void> owner);

  Window get_time_extent(const Axis& axis, InterruptChecker& interrupt) override;
  std::size_t load_keys(std::size_t first_key, InterruptChecker& interrupt) override;
  [[nodiscard]] std::size_t get_max_event_count(std::size_t key) const override;
  void decode_events(std::size_t key, KeyEvents& events,
                     InterruptChecker& interrupt) const override;

 private:
  struct Segment {
    RowGroupEntry group;          ///< Of a scan, only the rowids are set.
    std::optional<EventLog> log;  ///< Of a scan.
    RowGroupDirectory directory;
    std::vector<Buffer<double>> dictionaries;  ///< For each requested input.
    /// For each block, empty or the times and then each requested input.
    std::vector<std::vector<ColumnBlock>> loaded_blocks;
  };

  /// Consecutive rows of one key in one segment. A scan has at most one run for a key.
  struct Run {
    std::uint32_t key_group;
    std::uint32_t segment;
    std::uint32_t begin;
    std::uint32_t end;
  };

  void add_scanned_segment(Segment segment);
  void add_row_group(Segment segment);
  void read_directory(Segment& segment, std::uint32_t segment_index);
  void read_dictionaries(Segment& segment);
  void index_runs(InterruptChecker& interrupt);
  [[nodiscard]] std::span<const Run> get_runs(std::size_t key) const;

  /// Runs `read`, or replaces the segment by a scan if that finds it corrupt.
  template <class Read>
  void read_or_scan(Segment& segment, Read read);
  ColumnBlock read_block(const Segment& segment, BlobAddress address);
  void load_blocks(Segment& segment, const Run& run);
  Window decode_time_extent(const Segment& segment, const Axis& axis);

  std::shared_ptr<void> owner_;
  EventRequest request_;
  CopyStorage& storage_;
  EventScanner& scanner_;
  KeyFilter key_filter_;
  std::vector<Segment> segments_;
  Buffer<Run> runs_;  // By key group, and then in the order of the segments.
  Buffer<std::size_t> run_offsets_;
  std::vector<RowGroupDirectory::Key> directory_keys_;
  Arena block_bytes_;
};

}  // namespace hopper
