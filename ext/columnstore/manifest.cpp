#include "columnstore/manifest.h"

#include "columnstore/column_block.h"
#include "support/hash.h"

namespace hopper {
namespace {

constexpr std::uint8_t kColumnstoreVersion = 1;
constexpr std::int64_t kMaxGroupId = std::int64_t{1} << 38;

RowGroupEntry parse_group_entry(ByteReader& in) {
  const auto read_integer = [&in] { return static_cast<std::int64_t>(in.signed_varint()); };
  RowGroupEntry group;
  group.id = read_integer();
  group.rowids.first = read_integer();
  group.rowids.last = read_integer();
  group.row_count = read_integer();
  group.is_copied = in.fixed<std::uint8_t>() != 0;
  group.checksum = in.fixed<std::uint64_t>();
  group.time_bounds = TimeBounds(in);
  in.require(group.id >= 0 && group.id < kMaxGroupId && group.rowids.first <= group.rowids.last &&
             group.row_count >= 0 && group.row_count <= INT32_MAX);
  return group;
}

}  // namespace

std::optional<Manifest> Manifest::parse(std::string_view bytes) {
  if (bytes.size() <= sizeof(std::uint64_t) || bytes.front() != kColumnstoreVersion) {
    return std::nullopt;
  }
  const std::string_view content = bytes.substr(0, bytes.size() - sizeof(std::uint64_t));
  if (hash_bytes(content) != load<std::uint64_t>(&bytes[content.size()])) return std::nullopt;
  try {
    ByteReader in(content.substr(1), kCorruptCopyMessage);
    Manifest manifest;
    manifest.schema.definition_hash = in.fixed<std::uint64_t>();
    manifest.schema.object_hash = in.fixed<std::uint64_t>();
    if (const Value count = in.value(); count.is_integer()) {
      manifest.schema.change_count = count.as_integer();
    }
    manifest.needs_count_check = in.fixed<std::uint8_t>() != 0;
    for (UInt128 count = in.varint(); count > 0; --count) {
      RowGroupEntry group = parse_group_entry(in);
      in.require(manifest.groups.empty() ||
                 manifest.groups.back().rowids.last < group.rowids.first);
      manifest.groups.push_back(std::move(group));
    }
    return manifest;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string Manifest::serialize() const {
  std::string bytes(1, static_cast<char>(kColumnstoreVersion));
  append_fixed(bytes, schema.definition_hash);
  append_fixed(bytes, schema.object_hash);
  append_value(bytes, schema.change_count ? Value::integer(*schema.change_count) : Value());
  append_fixed(bytes, needs_count_check);
  append_varint(bytes, groups.size());
  for (const RowGroupEntry& group : groups) {
    for (const std::int64_t n :
         {group.id, group.rowids.first, group.rowids.last, group.row_count}) {
      append_signed_varint(bytes, n);
    }
    append_fixed(bytes, group.is_copied);
    append_fixed(bytes, group.checksum);
    group.time_bounds.serialize(bytes);
  }
  append_fixed(bytes, hash_bytes(bytes));
  return bytes;
}

std::vector<RowidRange> list_gaps(const std::vector<RowGroupEntry>& groups) {
  std::vector<RowidRange> gaps;
  std::int64_t next_rowid = INT64_MIN;
  for (const RowGroupEntry& group : groups) {
    if (next_rowid < group.rowids.first) gaps.push_back({next_rowid, group.rowids.first - 1});
    if (group.rowids.last == INT64_MAX) return gaps;
    next_rowid = group.rowids.last + 1;
  }
  gaps.push_back({next_rowid, INT64_MAX});
  return gaps;
}

}  // namespace hopper
