#include "partition/snapshot.h"

#include <algorithm>
#include <ranges>
#include <string>

#include "events/key_batch.h"

namespace hopper {

/// Encodes the rows of one query into their groups.
class Snapshot::Writer {
 public:
  explicit Writer(Snapshot& snapshot)
      : snapshot_(snapshot),
        key_count_(snapshot.order_.get_key_count()),
        // Under other collations, equal text has several representations, as numbers always do.
        flagged_key_count_(snapshot.order_.is_binary() ? std::min(key_count_, kMaxFlaggedKeys) : 0),
        first_new_group_(get_key_table().size()),
        values_(snapshot.width_) {}

  template <class Row>
  void add_row(const Row& row) {
    unsigned key_flags = 0;
    std::size_t size = 1;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      values_[i] = row[i];
      if (i < flagged_key_count_ && values_[i].has_bytes()) {
        key_flags |= 1U << i;
      } else {
        size += get_encoded_size(values_[i]);
      }
    }
    EncodedRow& encoded = batch_.get_next_row();
    if (encoded.bytes.size() < size) encoded.bytes.resize(size);
    encoded.size = size;
    char* out = put_fixed(encoded.bytes.data(), static_cast<std::uint8_t>(key_flags));
    for (std::size_t i = 0; i < values_.size(); ++i) {
      if (i >= flagged_key_count_ || (key_flags >> i & 1) == 0) out = put_value(out, values_[i]);
    }
    batch_.submit(snapshot_.grouping_.encode_key({values_.data(), key_count_}), *this);
  }

  void flush() { batch_.flush(*this); }

 private:
  struct EncodedRow {
    std::string bytes;
    std::size_t size = 0;
  };
  friend class KeyBatch<EncodedRow>;

  [[nodiscard]] const KeyTable& get_key_table() const {
    return snapshot_.grouping_.get_key_table();
  }
  std::uint32_t find_key(const PackedKey& key) { return snapshot_.grouping_.find_group(key); }
  void prefetch(std::uint32_t group) { snapshot_.store_.get_log(group).prefetch(); }

  void reserve_more(std::size_t key_count) {
    snapshot_.grouping_.reserve_more(key_count);
    snapshot_.store_.reserve_more(key_count, snapshot_.interrupt_);
  }

  void append_row(std::uint32_t group, const EncodedRow& row) {
    // An earlier query has added all rows of such a group.
    if (group < first_new_group_) return;
    ++snapshot_.row_count_;
    row.bytes.copy(snapshot_.store_.append(group, row.size, snapshot_.interrupt_), row.size);
  }

  Snapshot& snapshot_;
  std::size_t key_count_;
  std::size_t flagged_key_count_;
  std::size_t first_new_group_;
  std::vector<Value> values_;
  KeyBatch<EncodedRow> batch_;
};

std::size_t Snapshot::add_groups(Statement& query, std::span<const Value> parameters) {
  Writer writer(*this);
  std::size_t row_count = 0;
  query.query(parameters, [&](const Statement& row) {
    writer.add_row(row);
    ++row_count;
  });
  writer.flush();
  return row_count;
}

void Snapshot::add_groups(RowReader& reader) {
  Writer writer(*this);
  reader.read_rows({}, [&writer](Arguments row) { writer.add_row(row); });
  writer.flush();
}

std::size_t Snapshot::get_group_offset(std::uint32_t rank) {
  if (group_offsets_.empty()) {
    Buffer<std::size_t> offsets(get_group_count());
    std::size_t offset = 0;
    Rows rows;
    for (std::uint32_t i = 0; i < offsets.size(); ++i) {
      offsets[i] = offset;
      for (rows.start_group(*this, i); rows.next(); ++offset) interrupt_.record_work(1);
    }
    group_offsets_ = std::move(offsets);
  }
  return group_offsets_[rank];
}

std::optional<std::uint32_t> Snapshot::find_group(const Snapshot& other,
                                                  std::uint32_t other_rank) const {
  const auto compare_group = [&](std::uint32_t rank) {
    std::weak_ordering result = std::weak_ordering::equivalent;
    for (std::size_t i = 0; i < order_.get_key_count() && std::is_eq(result); ++i) {
      result = order_.compare(i, get_key(rank, i), other.get_key(other_rank, i));
    }
    return result;
  };
  const auto ranks = std::views::iota(0U, static_cast<std::uint32_t>(get_group_count()));
  const auto found = std::ranges::partition_point(
      ranks, [&](std::uint32_t rank) { return std::is_lt(compare_group(rank)); });
  if (found == ranks.end() || std::is_neq(compare_group(*found))) return std::nullopt;
  return *found;
}

Buffer<std::int64_t> Snapshot::match_row_numbers(Snapshot& whole) {
  Buffer<std::int64_t> row_numbers;
  Rows rows;
  for (std::uint32_t rank = 0; rank < get_group_count(); ++rank) {
    KeyTable contents;
    Buffer<std::vector<std::int64_t>> numbers_by_content;
    const auto get_numbers = [&]() -> std::vector<std::int64_t>& {
      interrupt_.record_work(8);
      const std::uint32_t content = contents.intern(PackedKey(Value::blob(rows.get_encoded_row())));
      numbers_by_content.resize(contents.size());
      return numbers_by_content[content];
    };
    if (const std::optional<std::uint32_t> whole_rank = whole.find_group(*this, rank)) {
      auto number = static_cast<std::int64_t>(whole.get_group_offset(*whole_rank));
      for (rows.start_group(whole, *whole_rank); rows.next();) get_numbers().push_back(++number);
      for (std::vector<std::int64_t>& numbers : numbers_by_content) std::ranges::reverse(numbers);
    }
    for (rows.start_group(*this, rank); rows.next();) {
      std::vector<std::int64_t>& numbers = get_numbers();
      row_numbers.push_back(numbers.empty() ? 0 : numbers.back());
      if (!numbers.empty()) numbers.pop_back();
    }
  }
  return row_numbers;
}

void Snapshot::Rows::start_group(Snapshot& snapshot, std::uint32_t rank) {
  chunks_ = RowStore::Reader(snapshot.store_, snapshot.sorted_groups_[rank]);
  bytes_ = {};
  values_.resize(snapshot.width_);
  keys_.resize(snapshot.order_.get_key_count());
  for (std::size_t i = 0; i < keys_.size(); ++i) keys_[i] = snapshot.get_key(rank, i);
}

bool Snapshot::Rows::read_chunk(std::string_view chunk) {
  chunk_ = chunk;
  bytes_ = ByteReader(chunk, "the temporary file of rows is corrupt; run the query again");
  return !chunk.empty();
}

}  // namespace hopper
