#include "query/row_identity.h"

#include <array>
#include <string>

#include "events/key.h"
#include "support/bytes.h"
#include "support/hash.h"
#include "support/text.h"

namespace hopper {

std::int64_t compute_rowid(std::uint64_t call_hash, std::span<const SourceColumn> keys,
                           const EventSource& source, const ResultBatch::Row& row) {
  std::array<char, 2 * sizeof(Ticks) + sizeof row.tie_index> position{};
  put_fixed(put_fixed(put_fixed(position.data(), row.start), row.end), row.tie_index);
  std::string bytes(position.data(), position.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    // Which of its equal values represents a key depends on the rows that were read.
    const Value value = canonicalize_key(source.get_key_value(row.key, i));
    const std::string_view text = value.is_text() ? value.bytes() : "";
    if (value.is_text() && equals_ignoring_case(keys[i].collation, "NOCASE")) {
      append_value(bytes, Value::text(lowercase(text)));
    } else if (value.is_text() && equals_ignoring_case(keys[i].collation, "RTRIM")) {
      append_value(bytes, Value::text(text.substr(0, text.find_last_not_of(' ') + 1)));
    } else {
      append_value(bytes, value);
    }
  }
  return static_cast<std::int64_t>(hash_bytes(bytes, call_hash));
}

}  // namespace hopper
