#include "numeric/exact_accumulator.h"

#include <algorithm>
#include <span>

namespace hopper {

void ExactAccumulator::clear() {
  // The next frame is likely to touch the same range, unless an outlier has widened it.
  if (digits_.size() > 16) digits_.clear();
  std::ranges::fill(digits_, Digit{});
}

ExactAccumulator::Digit* ExactAccumulator::extend_range(int limb_index, std::size_t count) {
  if (digits_.empty()) first_limb_index_ = limb_index;
  if (limb_index < first_limb_index_) {
    digits_.insert(digits_.begin(), static_cast<std::size_t>(first_limb_index_ - limb_index),
                   Digit{});
    first_limb_index_ = limb_index;
  }
  const auto offset = static_cast<std::size_t>(limb_index - first_limb_index_);
  digits_.resize(std::max(digits_.size(), offset + count));
  return digits_.data() + offset;
}

void ExactAccumulator::merge(const ExactAccumulator& other) {
  if (other.digits_.empty()) return;
  const std::size_t count = other.digits_.size();
  const std::span digits(get_digits(other.first_limb_index_, count), count);
  for (std::size_t i = 0; i < count; ++i)
    apply_limbs<Change::kAdd>(digits[i].data(), other.digits_[i]);
}

ExactNumber ExactAccumulator::get_sum() const {
  // Removing a term restores its digits, so an outlier that has left adds only zeros.
  const Digit* begin = digits_.data();
  const Digit* end = begin + digits_.size();
  while (begin < end && is_zero_digit(end[-1])) --end;
  while (begin < end && is_zero_digit(*begin)) ++begin;
  return ExactNumber::from_signed_digits(
      {begin, end}, first_limb_index_ + static_cast<int>(begin - digits_.data()));
}

void ExactAccumulator::deserialize(ByteReader& reader) {
  const ExactNumber sum = ExactNumber::deserialize(reader);
  digits_.clear();
  first_limb_index_ = sum.get_first_limb_index();
  for (const std::uint64_t limb : sum.get_limbs()) {
    digits_.push_back(apply_sign(Digit{limb, 0}, sum.is_negative() ? UINT64_MAX : 0));
  }
}

}  // namespace hopper
