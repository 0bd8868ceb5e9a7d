// Draws charts through SQL, and parses the elements that tests check.
#pragma once

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/database.h"

namespace hopper::test {

/// The chart of `VALUES rows`, which are (time, value). `arguments` follow those two.
inline std::string draw_chart(const std::string& rows, const std::string& arguments = "") {
  return Database().query_text("SELECT line_chart(column1, column2" +
                               (arguments.empty() ? "" : ", " + arguments) + ") FROM (VALUES " +
                               rows + ")");
}

/// The lines of `svg` that start with `prefix` and contain `marker`. Each element has its own line.
inline std::vector<std::string> find_elements(const std::string& svg, std::string_view prefix,
                                              std::string_view marker = "") {
  std::vector<std::string> elements;
  std::istringstream lines(svg);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(prefix) && line.contains(marker)) elements.push_back(line);
  }
  return elements;
}

inline std::string get_attribute(const std::string& element, const std::string& name) {
  const std::size_t begin = element.find(" " + name + "=\"") + name.size() + 3;
  return element.substr(begin, element.find('"', begin) - begin);
}

/// The labels with this anchor, joined by `|`: `end` for the value axis, `middle` for the time axis
/// and `start` for the legend.
inline std::string get_labels(const std::string& svg, const std::string& anchor) {
  std::string labels;
  for (const std::string& element : find_elements(svg, "<text", "text-anchor=\"" + anchor)) {
    const std::size_t begin = element.find('>') + 1;
    labels += (labels.empty() ? "" : "|") + element.substr(begin, element.rfind('<') - begin);
  }
  return labels;
}

struct Pixel {
  double x = 0;
  double y = 0;
};

/// The connected runs of all lines, and then their dots, which have one pixel each.
inline std::vector<std::vector<Pixel>> parse_runs(const std::string& svg) {
  std::vector<std::vector<Pixel>> runs;
  for (const std::string& element : find_elements(svg, "<path", "stroke-width")) {
    std::istringstream path(get_attribute(element, "d"));
    Pixel pixel;
    for (char command = 0, comma = 0; path >> command >> pixel.x;) {
      if (command == 'h') continue;
      path >> comma >> pixel.y;
      if (command == 'M') runs.emplace_back();
      runs.back().push_back(pixel);
    }
  }
  return runs;
}

}  // namespace hopper::test
