#include "arguments/currency.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace hopper {
namespace {

constexpr std::string_view kCodes =
    "AED AFN ANG AOA ARS AUD AWG AZN BBD BDT BGN BHD BIF BMD BND BRL BSD BTN BWP BYN BZD CAD CDF "
    "CHF CLF CLP CNY CRC CUC CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GHS GIP GMD GNF "
    "GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KHR KMF KPW KRW KWD KYD "
    "KZT LAK LBP LKR LRD LSL LYD MDL MGA MKD MMK MNT MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK "
    "NPR NZD OMR PAB PGK PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SLL SRD "
    "SSP STN SYP SZL THB TJS TMT TND TTD TWD TZS UAH UGX USD UYU UZS VED VES VND VUV WST XAF XCD "
    "XCG XOF XPF YER ZAR ZMW ZWG ZWL ";
constexpr std::string_view kUpperCaseOnlyCodes =
    "ALL AMD BAM BOB COP CUP GEL KGS MAD MOP PEN PHP SOS SVC TOP TRY ";

constexpr auto kSymbols =
    std::to_array<std::string_view>({"£", "¥", "￥", "฿", "円", "元", "kr", "kr.", "zł", "Kč", "Ft",
                                     "Fr.", "Rs", "Rs.", "Rp", "lei"});

constexpr bool is_upper_case(char c) { return c >= 'A' && c <= 'Z'; }

}  // namespace

bool is_currency_symbol(std::string_view word) {
  // A country's prefix, as in US$ and R$.
  if (word.ends_with('$')) {
    return word.size() <= 3 && std::all_of(word.begin(), word.end() - 1, is_upper_case);
  }
  // Unicode's block of currency symbols, from U+20A0.
  if (word.size() == 3 && word >= "\xE2\x82\xA0" && word <= "\xE2\x83\x8F") return true;
  return std::ranges::any_of(
      kSymbols, [word](std::string_view symbol) { return equals_ignoring_case(word, symbol); });
}

bool is_currency_code(std::string_view word) {
  if (word.size() != 3 || !std::ranges::all_of(word, is_letter)) return false;
  for (std::size_t i = 0; i < kCodes.size(); i += 4) {
    if (equals_ignoring_case(kCodes.substr(i, 3), word)) return true;
  }
  return kUpperCaseOnlyCodes.contains(word);
}

}  // namespace hopper
