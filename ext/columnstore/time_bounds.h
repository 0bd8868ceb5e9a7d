#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/byte_writer.h"
#include "time/axis.h"
#include "window/window.h"

namespace hopper {

/// The earliest and latest of some times, for each way of writing them. Which instants they are
/// depends on the options of a query.
///
///   count (varint), and for each: kind (1 byte), the bits of both times (signed varints)
class TimeBounds {
 public:
  TimeBounds() = default;
  explicit TimeBounds(ByteReader& in);

  void add(RawTime time);
  void serialize(std::string& bytes) const;

  /// Whether no time is of the other type than those of the axis.
  [[nodiscard]] bool matches_type(const Axis& axis) const;

  /// The smallest window that contains the times, unless that takes reading all of them.
  [[nodiscard]] std::optional<Window> get_exact_extent(const Axis& axis) const;

  /// False only if no time is in `times`.
  [[nodiscard]] bool may_overlap(const Axis& axis, Window times) const;

 private:
  struct Limits {
    RawTime min;
    RawTime max;
  };

  std::vector<Limits> limits_;
};

}  // namespace hopper
