#include "fuzz/edits.h"

#include <cstdint>
#include <cstdlib>
#include <format>

namespace hopper::fuzz {

std::size_t parse_index(const std::string& field, std::size_t count) {
  return std::strtoull(field.c_str(), nullptr, 10) % count;
}

std::string apply_edits(std::string bytes, std::span<const std::string> edits) {
  for (; edits.size() >= 3; edits = edits.subspan(3)) {
    const std::size_t offset = parse_index(edits[0], bytes.size() + 1);
    bytes.replace(offset, parse_index(edits[1], SIZE_MAX), edits[2]);
  }
  return bytes;
}

std::optional<CellChange> corrupt_cell(Connection& db, const std::string& owner,
                                       std::span<const std::string> fields) {
  if (fields.size() < 4) return std::nullopt;
  const Fields names = db.query(
      "SELECT m.name, c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c "
      "WHERE m.name = ?1 AND c.name = ?2",
      {owner + "_" + fields[0], fields[1]});
  if (names.empty()) return std::nullopt;
  const Fields cells = db.query(std::format(R"(SELECT "{1}" FROM "{0}")", names[0], names[1]));
  if (cells.empty()) return std::nullopt;

  CellChange change{cells[parse_index(fields[2], cells.size())], fields[3]};
  if (fields.size() > 4 && change.old_value.starts_with('&')) {
    change.new_value = "&" + apply_edits(change.old_value.substr(1), fields.subspan(3));
  }
  const std::string update = std::format(
      R"(UPDATE "{0}" SET "{1}" = ?2 WHERE ifnull("{1}", '') = ?1)", names[0], names[1]);
  if (!db.execute(update, {change.old_value, change.new_value})) return std::nullopt;
  return change;
}

}  // namespace hopper::fuzz
