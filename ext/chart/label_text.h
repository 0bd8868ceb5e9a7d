// Users' text as SVG labels: sanitized, measured, truncated and escaped.
#pragma once

#include <string>
#include <string_view>

namespace hopper {

constexpr double kLabelFontSize = 12;

/// Replaces each control character with its visible symbol, and invalid UTF-8 and whatever else XML
/// forbids with U+FFFD.
std::string sanitize_text(std::string_view text);

/// An upper estimate in pixels for common sans-serif fonts, since the viewer selects the font.
/// `text` is sanitized.
double estimate_text_width(std::string_view text, double font_size = kLabelFontSize);

/// `text`, with an ellipsis for as much of its middle as exceeds `max_width`. Long names often
/// differ only at their end. `text` is sanitized.
std::string truncate_text(std::string_view text, double max_width,
                          double font_size = kLabelFontSize);

std::string escape_xml(std::string_view text);

}  // namespace hopper
