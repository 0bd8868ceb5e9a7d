#include "chart/label_text.h"

#include <absl/strings/str_replace.h>

#include <array>
#include <bit>
#include <cstdint>

namespace hopper {
namespace {

constexpr std::string_view kEllipsis = "…";
constexpr char32_t kReplacementCharacter = 0xFFFD;

struct CodePoint {
  char32_t value;
  std::size_t byte_count;
};

bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }

/// An invalid sequence decodes as one byte of `kReplacementCharacter`. `text` is not empty.
CodePoint decode_first_code_point(std::string_view text) {
  constexpr CodePoint kInvalid{kReplacementCharacter, 1};
  constexpr std::array<char32_t, 5> kMinValueByByteCount{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto byte_count = static_cast<std::size_t>(std::countl_one(lead));
  if (byte_count < 2 || byte_count > 4 || byte_count > text.size()) return kInvalid;
  char32_t value = lead & (0x7FU >> byte_count);
  for (const char byte : text.substr(1, byte_count - 1)) {
    if (!is_continuation_byte(byte)) return kInvalid;
    value = value << 6 | static_cast<char32_t>(byte & 0x3F);
  }
  const bool is_surrogate = value >= 0xD800 && value < 0xE000;
  if (value < kMinValueByByteCount[byte_count] || value > 0x10FFFF || is_surrogate) return kInvalid;
  return {value, byte_count};
}

/// In em. The classes are upper bounds for Arial and DejaVu Sans.
double estimate_glyph_width(char32_t code_point) {
  if (code_point >= 0x1F000) return 1.35;  // Emoji.
  if (code_point >= 0x400) return 1.05;    // Up to full-width scripts.
  if (code_point >= 0x80) return 0.8;
  const auto character = static_cast<char>(code_point);
  if (std::string_view(" ',./:;Iijl|").contains(character)) return 0.34;
  if (std::string_view("!()-[]frt").contains(character)) return 0.42;
  if (std::string_view("%@MWmw").contains(character)) return 1.02;
  const bool is_wide =
      (character >= 'A' && character <= 'Z') || std::string_view("#&+<=>^~").contains(character);
  return is_wide ? 0.82 : 0.64;
}

}  // namespace

std::string sanitize_text(std::string_view text) {
  std::string sanitized;
  while (!text.empty()) {
    const auto [value, byte_count] = decode_first_code_point(text);
    if (value < 0x20) {
      sanitized += {'\xE2', '\x90', static_cast<char>(0x80 + value)};  // U+2400 + value.
    } else if ((value >= 0x7F && value < 0xA0) ||
               (value >= kReplacementCharacter && value <= 0xFFFF)) {
      sanitized += "\uFFFD";
    } else {
      sanitized += text.substr(0, byte_count);
    }
    text.remove_prefix(byte_count);
  }
  return sanitized;
}

double estimate_text_width(std::string_view text, double font_size) {
  double width = 0;
  while (!text.empty()) {
    const auto [value, byte_count] = decode_first_code_point(text);
    width += estimate_glyph_width(value);
    text.remove_prefix(byte_count);
  }
  return width * font_size;
}

std::string truncate_text(std::string_view text, double max_width, double font_size) {
  if (estimate_text_width(text, font_size) <= max_width) return std::string(text);
  double remaining_width = max_width - estimate_text_width(kEllipsis, font_size);
  std::size_t prefix_end = 0;
  std::size_t suffix_begin = text.size();
  for (bool extends_prefix = true;; extends_prefix = !extends_prefix) {
    std::size_t begin = extends_prefix ? prefix_end : suffix_begin - 1;
    while (is_continuation_byte(text[begin])) --begin;
    const auto [value, byte_count] = decode_first_code_point(text.substr(begin));
    remaining_width -= estimate_glyph_width(value) * font_size;
    if (remaining_width < 0) break;
    if (extends_prefix) {
      prefix_end += byte_count;
    } else {
      suffix_begin = begin;
    }
  }
  return std::string(text.substr(0, prefix_end)).append(kEllipsis).append(text, suffix_begin);
}

std::string escape_xml(std::string_view text) {
  return absl::StrReplaceAll(std::string(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

}  // namespace hopper
