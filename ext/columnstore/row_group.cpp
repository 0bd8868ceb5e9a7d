#include "columnstore/row_group.h"

#include <algorithm>
#include <utility>

#include "support/hash.h"

namespace hopper {
namespace {

/// Renumbers the dictionary codes in `cells` from 0, and returns the values in that order.
std::string extract_dictionary(std::span<double> cells, const ValueDictionary& dictionary) {
  constexpr std::uint32_t kUnused = UINT32_MAX;
  std::vector<std::uint32_t> new_codes(dictionary.size(), kUnused);
  std::uint32_t code_count = 0;
  std::string bytes;
  for (double& cell : cells) {
    const PackedValue value(cell);
    if (!value.has_tag(PackedValue::Tag::kDictionaryCode)) continue;
    std::uint32_t& code = new_codes[static_cast<std::size_t>(value.get_payload())];
    if (code == kUnused) {
      code = code_count++;
      append_value(bytes, dictionary.unpack(value));
    }
    cell = PackedValue(PackedValue::Tag::kDictionaryCode, code).to_cell();
  }
  return bytes;
}

class RowGroupEncoder {
 public:
  RowGroupEncoder(const LiveEvents& events, InterruptChecker& interrupt)
      : events_(events), interrupt_(interrupt), columns_(events.get_input_indexes().size()) {}

  EncodedRowGroup encode() {
    gather_events();
    for_each_block(times_, [this](std::size_t /*index*/, std::span<const RawTime> times) {
      TimeBounds bounds;
      for (const RawTime time : times) {
        bounds.add(time);
        result_.time_bounds.add(time);
      }
      bounds.serialize(directory_);
    });
    for_each_block(times_, [this](std::size_t index, std::span<const RawTime> times) {
      add_blob({BlobAddress::kTimeColumn, index}, encode_time_block(times));
    });
    add_blob({BlobAddress::kTimeColumn, BlobAddress::kDictionaryIndex}, "");
    for (std::size_t input = 0; input < columns_.size(); ++input) encode_input(input);

    result_.directory_checksum = hash_bytes(directory_);
    result_.blobs.insert(result_.blobs.begin(), {{}, std::move(directory_)});
    return std::move(result_);
  }

 private:
  void gather_events() {
    const EventLog& log = events_.get_log();
    append_varint(directory_, events_.get_key_count());
    for (std::size_t key = 0; key < events_.get_key_count(); ++key) {
      const std::uint32_t group = events_.get_group(key);
      append_value(directory_, events_.get_grouping().get_encoded_key(group));
      append_varint(directory_, log.get_event_count(group));
      log.for_each_event(group, interrupt_, [this](RawTime time, const char* cells) {
        times_.push_back(time);
        for (Buffer<double>& column : columns_) {
          column.push_back(load<double>(cells));
          cells += sizeof(double);
        }
      });
    }
  }

  template <class T, class Visit>
  void for_each_block(const Buffer<T>& items, Visit visit) {
    for (std::size_t begin = 0; begin < items.size(); begin += kRowsPerBlock) {
      visit(begin / kRowsPerBlock,
            std::span(items).subspan(begin, std::min(kRowsPerBlock, items.size() - begin)));
      interrupt_.record_work(kRowsPerBlock);
    }
  }

  void encode_input(std::size_t input) {
    const std::size_t column = BlobAddress::kFirstInputColumn + input;
    std::string dictionary = extract_dictionary(columns_[input], events_.get_dictionary());
    for_each_block(columns_[input], [&](std::size_t index, std::span<const double> cells) {
      add_blob({column, index}, encode_cell_block(cells));
    });
    add_blob({column, BlobAddress::kDictionaryIndex}, std::move(dictionary));
  }

  void add_blob(BlobAddress address, std::string bytes) {
    append_fixed(directory_, bytes.empty() ? 0 : hash_bytes(bytes));
    if (!bytes.empty()) result_.blobs.push_back({address, std::move(bytes)});
  }

  const LiveEvents& events_;
  InterruptChecker& interrupt_;
  Buffer<RawTime> times_;
  std::vector<Buffer<double>> columns_;
  std::string directory_;
  EncodedRowGroup result_;
};

void validate_encoded_key(Value key, std::size_t key_column_count, const ByteReader& in) {
  if (key_column_count == 1) return;
  in.require(key.type() == Value::Type::kBlob);
  ByteReader values(key.bytes(), kCorruptCopyMessage);
  for (std::size_t i = 0; i < key_column_count; ++i) values.value();
  in.require(values.done());
}

}  // namespace

EncodedRowGroup encode_row_group(const LiveEvents& events, InterruptChecker& interrupt) {
  return RowGroupEncoder(events, interrupt).encode();
}

RowGroupDirectory::RowGroupDirectory(std::string_view bytes, const EventQuery& query,
                                     std::vector<Key>& keys) {
  ByteReader in(bytes, kCorruptCopyMessage);
  keys.clear();
  for (UInt128 key_count = in.varint(); key_count > 0; --key_count) {
    const Value key = in.value();
    validate_encoded_key(key, query.keys.size(), in);
    const UInt128 event_count = in.varint();
    in.require(event_count <= kRowsPerGroup - row_count_);
    keys.push_back({key, {row_count_, row_count_ + static_cast<std::size_t>(event_count)}});
    row_count_ = keys.back().rows.end;
  }
  for (std::size_t row = 0; row < row_count_; row += kRowsPerBlock) block_bounds_.emplace_back(in);
  const std::size_t checksums_size =
      (1 + query.inputs.size()) * (get_block_count() + 1) * sizeof(std::uint64_t);
  checksums_ = in.bytes(checksums_size);
  in.require(in.done());
}

std::uint64_t RowGroupDirectory::get_checksum(BlobAddress address) const {
  const std::size_t position =
      (address.column - BlobAddress::kTimeColumn) * (get_block_count() + 1) +
      std::min(address.index, get_block_count());
  return load<std::uint64_t>(&checksums_[position * sizeof(std::uint64_t)]);
}

}  // namespace hopper
