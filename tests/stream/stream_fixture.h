#pragma once

#include <string>

#include "support/database.h"

namespace hopper::test {

/// A database with the stream `s`.
inline Database create_stream(const std::string& definition) {
  Database db;
  db.run("CREATE VIRTUAL TABLE s USING " + definition);
  return db;
}

/// The buffered count and the watermark of `s`.
inline std::string query_state(Database& db) {
  return db.query_text(
      "SELECT value FROM s_state WHERE name IN ('buffered', 'watermark') ORDER BY name");
}

}  // namespace hopper::test
