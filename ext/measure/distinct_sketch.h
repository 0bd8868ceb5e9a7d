// HyperLogLog, with an exact form for few values and the estimator of Ertl (2017).
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "support/bytes.h"
#include "support/value.h"

namespace hopper {

class DistinctSketch {
 public:
  /// `value` is not NULL. Values that are equal under BINARY collation count once.
  void add_value(Value value);

  void merge(const DistinctSketch& other);
  /// Merges an encoded sketch. An error changes nothing.
  void merge_payload(ByteReader payload);

  void clear();
  [[nodiscard]] bool empty() const { return hashes_.empty() && registers_.empty(); }

  /// Replaces `bytes` with the whole sketch, which is not empty.
  void encode(std::string& bytes) const;

  static std::int64_t estimate_count(ByteReader payload);

 private:
  static DistinctSketch decode_payload(ByteReader payload);

  void add_hash(std::uint64_t hash);
  void update_register(std::uint64_t hash);
  void convert_to_registers();

  // At most one of the two has elements.
  boost::unordered_flat_set<std::uint64_t> hashes_;
  std::vector<std::uint8_t> registers_;
};

}  // namespace hopper
