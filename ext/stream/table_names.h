#pragma once

#include <format>
#include <string_view>

#include "sqlite/names.h"

namespace hopper {

// The shadow tables of a stream NAME are NAME_state and NAME_buffer.
constexpr std::string_view kStateSuffix = "state";
constexpr std::string_view kBufferSuffix = "buffer";
// These two belong to the user, and outlive the stream.
constexpr std::string_view kWindowsSuffix = "windows";
constexpr std::string_view kRejectsSuffix = "rejects";

inline TableName get_stream_table_name(const TableName& stream, std::string_view suffix) {
  return {stream.schema, std::format("{}_{}", stream.name, suffix)};
}

}  // namespace hopper
