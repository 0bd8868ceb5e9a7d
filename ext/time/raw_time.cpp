#include "time/raw_time.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "support/error.h"
#include "support/text.h"
#include "time/calendar.h"
#include "time/time_formatter.h"

namespace hopper {
namespace {

// The alphabetic abbreviations of the IANA database, except UTC and GMT, which are offsets. The
// index is stored as part of `RawTime::kind`, so only append.
// clang-format off
constexpr auto kAbbreviations = std::to_array<std::string_view>({
    "ACDT", "ACST", "ADDT", "ADMT", "ADT", "AEDT", "AEST", "AHDT", "AHST", "AKDT", "AKST", "AMT",
    "APT", "AST", "AWDT", "AWST", "AWT", "BDST", "BDT", "BMT", "BST", "CAST", "CAT", "CDT", "CEMT",
    "CEST", "CET", "ChST", "CMT", "CPT", "CST", "CWT", "DMT", "EAST", "EAT", "EDT", "EEST", "EET",
    "EMT", "EPT", "EST", "EWT", "FFMT", "FMT", "GDT", "GST", "HDT", "HKST", "HKT", "HKWT", "HMT",
    "HPT", "HST", "HWT", "IDDT", "IDT", "IMT", "IST", "JDT", "JMT", "JST", "KDT", "KMT", "KST",
    "LMT", "LST", "MDST", "MDT", "MEST", "MET", "MMT", "MPT", "MSD", "MSK", "MST", "MWT", "NDDT",
    "NDT", "NPT", "NST", "NWT", "NZDT", "NZMT", "NZST", "PDT", "PKST", "PKT", "PLMT", "PMT", "PPMT",
    "PPT", "PST", "PWT", "QMT", "RMT", "SAST", "SDMT", "SJMT", "SMT", "SST", "TBMT", "TMT", "WAST",
    "WAT", "WEMT", "WEST", "WET", "WIB", "WIT", "WITA", "WMT", "YDDT", "YDT", "YPT", "YST", "YWT",
    "ZMT"});
// clang-format on

constexpr std::size_t kFirstKind = std::to_underlying(RawTime::Kind::kFirstAbbreviation);

}  // namespace

bool RawTime::is_valid_kind(std::uint8_t byte) {
  return byte <= std::to_underlying(Kind::kInstant) ||
         (byte >= kFirstKind && byte < kFirstKind + kAbbreviations.size());
}

std::optional<RawTime::Kind> RawTime::find_abbreviation_kind(std::string_view abbreviation) {
  if (abbreviation.empty()) return std::nullopt;
  const char initial = to_lower(abbreviation.front());
  for (std::size_t i = 0; i < kAbbreviations.size(); ++i) {
    if (to_lower(kAbbreviations[i].front()) == initial &&
        equals_ignoring_case(kAbbreviations[i], abbreviation)) {
      return static_cast<Kind>(kFirstKind + i);
    }
  }
  return std::nullopt;
}

std::string_view RawTime::get_abbreviation() const {
  return kAbbreviations.at(std::to_underlying(kind) - kFirstKind);
}

std::string describe(RawTime time) {
  if (!time.is_text()) return describe(time.get_number());
  TimeFormatter formatter;
  // An offset can move a time out of the years that the formatter supports.
  const std::int64_t bits =
      std::clamp(time.bits, kFirstSecond * kMillion, kEndSecond * kMillion - 1);
  if (time.kind == RawTime::Kind::kDate) return quote_text(formatter.format_date(bits));
  const std::string_view text = formatter.format_date_time(bits);
  return time.has_abbreviation() ? std::format("'{} {}'", text, time.get_abbreviation())
                                 : quote_text(text);
}

void fail_mixed_times(RawTime time) {
  fail("time {}{}; convert them all with epoch(time)", describe(time),
       time.is_text() ? " is text, but earlier times are numbers"
                      : " is a number, but earlier times are text");
}

RawTime get_current_time() {
  const auto since_epoch = std::chrono::system_clock::now().time_since_epoch();
  return {RawTime::Kind::kInstant,
          std::chrono::duration_cast<std::chrono::microseconds>(since_epoch).count()};
}

}  // namespace hopper
