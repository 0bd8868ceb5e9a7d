#pragma once

#include <string_view>

namespace hopper {

/// Whether `word` is a currency's sign, such as `€`, `R$` or `kr`.
bool is_currency_symbol(std::string_view word);

/// Whether `word` is an ISO 4217 code. One that is also an English word or a unit, such as `TRY`
/// or `KGS`, must be in upper case.
bool is_currency_code(std::string_view word);

}  // namespace hopper
