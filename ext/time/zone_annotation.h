#pragma once

#include <string_view>

namespace hopper {

/// Whether `text`, which follows the UTC offset `offset` in a timestamp, adds nothing to it: `CEST`
/// or `-03` and `m=+0.01` (Go), `[Europe/Paris]` (RFC 9557), or `(Central European Summer Time)`
/// (JavaScript, e-mail).
bool is_zone_annotation(std::string_view text, int offset);

}  // namespace hopper
