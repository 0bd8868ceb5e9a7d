#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace hopper {

/// Formats times as ISO 8601 text. A result is valid until the next call.
class TimeFormatter {
 public:
  /// `2024-10-27`, for microseconds since 1970 in the years 0000 to 9999.
  std::string_view format_date(std::int64_t microseconds);

  /// `2024-10-27 02:00:00`, with three or six decimals where there is a fraction.
  std::string_view format_date_time(std::int64_t microseconds);

  /// `2024-10-27 02:00:00+01:00`, for a local time and its offset in seconds.
  std::string_view format_with_offset(std::int64_t microseconds, int offset);

 private:
  void append_pair(char separator, std::int64_t pair);
  void append_pair(std::int64_t pair);
  [[nodiscard]] std::string_view get_text() const { return {characters_.data(), size_}; }

  std::array<char, 40> characters_{};
  std::size_t size_ = 0;
  // The day that the first ten characters show; consecutive results mostly share it.
  std::int64_t day_ = INT64_MIN;
};

}  // namespace hopper
