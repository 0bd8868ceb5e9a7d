#include "events/key.h"

namespace hopper {
namespace {

Value::Type get_sort_class(Value key) { return key.is_real() ? Value::Type::kInteger : key.type(); }

std::weak_ordering compare_numbers(Value a, Value b) {
  a = canonicalize_key(a);
  b = canonicalize_key(b);
  if (a.is_integer() && b.is_integer()) return a.as_integer() <=> b.as_integer();
  const double x = a.nearest_real();
  const double y = b.nearest_real();
  if (x != y) return x < y ? std::weak_ordering::less : std::weak_ordering::greater;
  // A REAL that equals no INTEGER ties with one only at 2^63, above them all.
  return a.type() <=> b.type();
}

}  // namespace

std::weak_ordering compare_keys(Value a, Value b) {
  if (get_sort_class(a) != get_sort_class(b)) return get_sort_class(a) <=> get_sort_class(b);
  if (a.has_bytes()) return a.bytes() <=> b.bytes();
  return a.is_null() ? std::weak_ordering::equivalent : compare_numbers(a, b);
}

}  // namespace hopper
